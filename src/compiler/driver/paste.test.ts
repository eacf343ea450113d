import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findRunLines } from './run-lines.ts';
import { llc } from '../index.ts';
import { readSource } from './source.ts';
import { BODY, CODE, DUMP, FILE, FORMS, paste, recipe, SAVES, WRAPPERS } from '../testing/pastes.ts';

const run = (source: string, passes = 'none') => llc(['-mcpu=gfx900', `-run-pass=${passes}`], source);
const bodyOf = (source: string) => run(source).stdout.split('body:')[1];
const read = (source: string) => readSource(source, { unknown: [] });

const SLOW = { timeout: 60_000 };

test('any mixture of forms reads as the clean file does', SLOW, () => {
  const clean = bodyOf(FILE);
  expect(clean).toContain('G_ADD');
  const property = fc.property(recipe, (how) => void expect(bodyOf(paste(how, FORMS[how.form]))).toBe(clean));
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('an error and its fix point at the text as pasted', SLOW, () => {
  const property = fc.property(recipe, (how) => {
    const text = paste(how, FORMS[how.form].replace('G_LOAD', 'G_LAOD'));
    const { span, fix } = read(text).diagnostics.find(({ severity }) => severity === 'error')!;
    expect(text.split('\n')[span.line - 1].slice(span.column - 1, span.endColumn - 1)).toBe('G_LAOD');
    expect(fix?.span).toEqual(span);
  });
  fc.assert(property, { seed: 2, numRuns: 200 });
});

test('a clean file gets no notes, and a paste says what is set aside', () => {
  expect(read(FILE).diagnostics).toEqual([]);
  expect(read(WRAPPERS.fence(FILE)).diagnostics.map(({ message, span }) => [span.line, message])).toEqual([
    [1, 'the text around the code is set aside'],
    [2, 'Markdown fences are set aside'],
  ]);
});

test('a stray line among instructions is an error, and cuts nothing short', () => {
  for (const text of [FILE, BODY]) {
    expect(run(text.replace('    G_STORE', 'oops, wrong window\n    G_STORE')).stderr).toContain(
      "error: unknown opcode 'oops'",
    );
  }
});

test.each([
  ['lost all its indentation', FILE.replace(/^ +/gm, '')],
  ['been indented', FILE.replace(/^/gm, '    ')],
  ['been indented after its first line', FORMS.unmarked.replaceAll('\n', '\n    ')],
  [
    'been changed by a diff',
    `@@ -1,9 +1,9 @@\n${FILE.replace(/^/gm, ' ').replace(/ (.*G_ADD.*)/, '-    KILL %1\n+$1')}`,
  ],
])('a file that has %s', (_, text) => expect(bodyOf(text)).toBe(bodyOf(FILE)));

test('no part of a header is lost', () => {
  const odd = FILE.replace('name: f', "liveins:\n  - { reg: '$vgpr0' }\nname: two words");
  expect(run(SAVES.windows(odd)).stdout).toBe(run(odd).stdout);
  expect(run(FILE.replace('body:', 'stray words\nbody:')).stderr).toMatch(/:4:1: error/);
});

test('bare instructions are a function called snippet, with the flags that its first pass needs', () => {
  const { stdout } = run(CODE.slice(2).join('\n'), 'regbankselect');
  expect(stdout).toMatch(/name: +snippet\nlegalized: +true\nregBankSelected: true/);
});

test('banks imply the flags before them, unless llc has an answer of its own', () => {
  const banked = FILE.replaceAll(':_', ':vgpr');
  expect(read(banked).functions[0].code.fn.properties).toMatchObject({ legalized: true, regBankSelected: true });
  expect(run(banked, 'regbankselect').stdout).toMatch(/legalized: +false/);
});

test('a cast between the integer and float types of later LLVM is a copy', () => {
  expect(bodyOf('%0:_(i32) = COPY $vgpr0\n%1:_(f32) = G_BITCAST %0(i32)')).toContain('%1:_(s32) = COPY %0(s32)');
});

describe('dumps', () => {
  test('each is a function of its own', () => {
    const later = DUMP.replace('Before', 'After').replace('TracksLiveness', 'TracksLiveness, Legalized');
    const { functions } = read([DUMP, later, later].join('\n\n'));
    expect(functions.map(({ name, code }) => [name, code.fn.properties.legalized])).toEqual([
      ['f', false],
      ['f.after-legalizer', true],
      ['f.after-legalizer.2', true],
    ]);
  });

  test("the verifier's report is set aside, and its fault is found again", () => {
    const report =
      '*** Bad machine code: Using an undefined physical register ***\n- function:    f\n- operand 1:   $vgpr0_vgpr1';
    expect(run(`${DUMP.replace(/.*liveins.*\n/, '')}\n\n${report}`).stderr).toMatch(
      /:6:7: error: \$vgpr0_vgpr1 is read/,
    );
  });

  test('frame objects, calls and debug information', () => {
    const { stdout, status } = run(`# Machine code for function g: NoPHIs, TracksLiveness, NoVRegs
Frame Objects:
  fi#-1: size=4, align=16, fixed, at location [SP]
  fi#0: size=8, align=4, at location [SP+4]

bb.0.if then:
  DBG_VALUE $vgpr0, $noreg, !"x", !DIExpression(), debug-location !4; g.cl:1:1
  $vgpr0 = V_MOV_B32_e32 %stack.0.buffer, implicit $exec, debug-location !4; g.cl:1:1
  $sgpr30_sgpr31 = SI_CALL undef $sgpr4_sgpr5, @h, <regmask $sgpr30 and 9 more...>, implicit $sgpr32
`);
    expect(status).toBe(0);
    for (const part of [
      '{ id: 0, name: buffer, offset: 4, size: 8, alignment: 4 }',
      '@h, csr_amdgpu, implicit $sgpr32',
    ]) {
      expect(stdout).toContain(part);
    }
    expect(stdout).not.toMatch(/DBG_|debug-location/);
  });
});

describe('commands', () => {
  const flagsOf = (command: string) => findRunLines(`${command}\n${FILE}`)[0]?.flags;

  test.each([
    '$ llc -march=amdgcn -mcpu=fiji -run-pass=legalizer f.mir -o -',
    'me@box:~/llvm$ ./build/bin/llc-22 -mcpu=fiji \\\n    -run-pass=legalizer f.mir 2>&1 | head',
    '> $ llc --mcpu fiji --run-pass legalizer f.mir',
    'Running `llc -mcpu=fiji -run-pass=legalizer f.mir` fails:',
    '0.\tProgram arguments: /usr/bin/llc -mcpu=fiji -passes=legalizer f.mir',
    '+# RUN: llc -mcpu=fiji -run-pass=legalizer %s -o - | FileCheck %s',
  ])('%s', (command) => expect(flagsOf(command)).toMatchObject({ cpu: 'fiji', runPasses: ['legalizer'] }));

  test.each(['# llc -mcpu=fiji once failed on this', 'llc crashes on this', '-# RUN: llc -mcpu=fiji %s'])(
    '%s is no command',
    (text) => expect(flagsOf(text)).toBeUndefined(),
  );

  test('one that made the MIR gives only its target', () => {
    const flags = flagsOf('$ llc -mcpu=fiji -global-isel -stop-before=legalizer -print-after-all k.ll -o -');
    expect(flags).toEqual({ cpu: 'fiji', input: 'k.ll', unknown: [] });
  });

  test('amdgpu-regbankselect alone gets a note and a fix', () => {
    const [{ note }] = findRunLines('# RUN: llc -mcpu=fiji \\\n# RUN: -run-pass=amdgpu-regbankselect %s');
    expect(note?.fix).toMatchObject({ text: 'regbankselect', span: { line: 2, column: 18, endColumn: 38 } });
    expect(findRunLines('# RUN: llc -run-pass=amdgpu-regbankselect,amdgpu-regbanklegalize %s')[0].note).toBeUndefined();
  });

  test('a triple may carry the GPU', () => {
    const { triple, target } = readSource(FILE, {
      triple: 'amdgpu9.0a-amd-amdhsa',
      fallbackCpu: 'gfx900',
      unknown: [],
    });
    expect([triple, target.name, target.os]).toEqual(['amdgcn-amd-amdhsa', 'gfx90a', 'amdhsa']);
  });
});

test('LLVM IR comes out of its wrappers too', () => {
  const ir = 'define amdgpu_ps float @f(float %x) {\n  ret float %x\n}';
  expect(run(WRAPPERS.quote(WRAPPERS.fence(ir))).stdout.split('body:')[1]).toBe(bodyOf(ir));
  expect(bodyOf(ir)).toContain('SI_RETURN_TO_EPILOG');
});

test.each([
  ['bb.0:\n  %0:gr32 = COPY $edi\n  RET64 implicit $eax', 'this is MIR for X86'],
  ['name: f\nbody: |\n  bb.0:\n    %0:_(s32) = COPY $w0\n    RET_ReallyLR', 'this is MIR for AArch64'],
  ['f:\n\ts_load_dword s0, s[4:5], 0x0\n\tv_mov_b32_e32 v0, s0\n\ts_endpgm', 'this is AMD GPU assembly'],
  ['Dear reader,', 'there is no MIR or LLVM IR here'],
])('other text is named (%#)', (text, words) => {
  expect(run(text)).toMatchObject({ status: 1, stderr: expect.stringContaining(`error: ${words}`) });
});

test.each(['\n', '\r\n'])('a module whose bar is on a line of its own is still read (%#)', (lineEnd) => {
  const source = `---\n|\n  define amdgpu_kernel void @f() { ret void }\n...\n${FILE}`.replaceAll('\n', lineEnd);
  expect(read(source).functions[0].code.fn.ir.callingConvention).toBe('amdgpu_kernel');
});
