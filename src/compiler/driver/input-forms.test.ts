// Fragments, other versions' spellings and other languages, as they turn up in reports.
import { describe, expect, test } from 'vitest';
import { compile, llc } from '../index.ts';

const run = (source: string, passes = 'none', cpu = 'gfx900') => llc([`-mcpu=${cpu}`, `-run-pass=${passes}`], source);
const file = (body: string, header = '') => `---\nname: f\n${header}body: |\n  bb.0:\n    ${body}\n...\n`;
const outcomes = (source: string) => compile({ source }).result.stages.map(({ outcome }) => outcome.kind);

describe('excerpts', () => {
  test('sources get stand-ins, and results stay alive', () => {
    const { stdout } = llc([], '%5:vgpr(s16) = G_TRUNC %4:vgpr(s32)\n%6:vgpr(s32) = G_SEXT %5:vgpr(s16)');
    expect(stdout).toMatch(
      /%4:vgpr_32 = COPY \$vgpr0\n.*%6:vgpr_32 = V_BFE_I32_e64 %4, 0, 16.*\n.*S_NOP 0, implicit %6/,
    );
  });

  test('a stand-in takes no register that the code names', () => {
    const { stdout } = run('%1:_(s32) = COPY $vgpr2\n%2:_(s16) = G_TRUNC %1\n%3:_(s16) = G_ADD %2, %0:_');
    expect(stdout).toMatch(/%4:_\(s32\) = COPY \$vgpr3\n *%0:_\(s16\) = G_TRUNC %4/);
  });

  test('a whole body gets no stand-ins', () => {
    expect(run('bb.0:\n  S_BRANCH %bb.7').stderr).toContain('error: there is no block bb.7');
    expect(run('bb.0:\n  %1:_(s32) = G_ADD %0:_(s32), %0\n  S_ENDPGM 0').stdout).not.toMatch(/COPY|S_NOP/);
  });

  const PHI = '  %44:sreg_32 = PHI %40:sreg_32, %bb.5, %43:sreg_32, %bb.20\n';
  test.each([
    [
      `S_CMP_EQ_U32 %40:sreg_32, 3, implicit-def $scc\nS_CBRANCH_SCC1 %bb.21, implicit $scc\nS_BRANCH %bb.6\nbb.6:\n${PHI}`,
      [5, 6, 21, 20],
    ],
    [`bb.6:\n${PHI}`, [5, 6, 20]],
    [PHI, [5, 0, 20]],
  ])('missing blocks get stand-ins (%#)', (code, numbers) => {
    const source = `${code}  S_ENDPGM 0, implicit %44`;
    expect(outcomes(source)).toEqual(['done', 'done', 'done']);
    expect(
      compile({ source })
        .view('input')
        .after.blocks.map(({ number }) => number),
    ).toEqual(numbers);
  });

  test("llc's error line gives its instruction, and the same failure", () => {
    const line =
      'LLVM ERROR: unable to legalize instruction: %6:_(p8) = G_PTRMASK %4:_, %5:_(s128) (in function: clip)';
    expect(outcomes(line)).toEqual(['done', 'rejected']);
    expect(llc([], line).stderr).toContain(":1:45: error: LLVM's legalizer fails");
  });

  test('a remark after <<< is set aside', () => {
    const code = '%1:vgpr_32 = COPY $vgpr0';
    for (const wrap of [String, file]) expect(run(wrap(`${code} <<< look here`)).stdout).toBe(run(wrap(code)).stdout);
  });
});

describe('spellings of LLVM after 22', () => {
  const constant = (bits: number, text: string) => `%0:_(s${bits}) = G_FCONSTANT ${text}`;
  const assembly = (effects: string, kind: string) => `INLINEASM &"; $0", ${effects}, ${kind}, $vgpr1`;

  // The counters' values are llvm-mc-22's.
  test.each([
    [constant(32, 'float 1.230000e+00'), constant(32, 'float 0x3FF3AE1480000000')],
    [constant(32, 'float f0x3F9D70A4'), constant(32, 'float 0x3FF3AE1480000000')],
    [constant(16, 'half 1.000000e-01'), constant(16, 'half 0xH2E66')],
    [constant(16, 'half 1.00048828125000000001'), constant(16, 'half 0xH3C01')],
    [constant(16, 'half 1.00048828125'), constant(16, 'half 0xH3C00')],
    [constant(16, 'half -inf'), constant(16, 'half 0xHFC00')],
    [constant(64, 'double -qnan'), constant(64, 'double 0xFFF8000000000000')],
    ['%0:_(s32) = G_CTLZ_ZERO_POISON %1:_(s32)', '%0:_(s32) = G_CTLZ_ZERO_UNDEF %1:_(s32)'],
    ['S_WAITCNT .Vmcnt_1_Lgkmcnt_0', 'S_WAITCNT 113'],
    ['S_WAITCNT .Vmcnt_17', 'S_WAITCNT 20337'],
    ['S_WAITCNT .Vmcnt_0', 'S_WAITCNT 3952', 'fiji'],
    ['S_WAITCNT .Vmcnt_0', 'S_WAITCNT 16240', 'gfx1030'],
    ['S_WAITCNT .Vmcnt_1_Lgkmcnt_0', 'S_WAITCNT 1031', 'gfx1100'],
    ['S_WAITCNT_DEPCTR .VaVdst_0', 'S_WAITCNT_DEPCTR 3871', 'gfx1010'],
    ['S_WAITCNT_DEPCTR .VaVdst_0', 'S_WAITCNT_DEPCTR 3999', 'gfx1100'],
    [assembly('sideeffect attdialect', 'reguse:VGPR_32'), assembly('1', '1245193')],
  ])('%s is %s', (later, ours, cpu = 'gfx900') => {
    const { stdout, stderr, status } = run(file(later), 'none', cpu);
    expect([status, stdout]).toEqual([0, run(file(ours), 'none', cpu).stdout]);
    expect(stderr).toContain('note: ');
  });

  test.each(['S_WAITCNT .Vmcnt_64', 'S_WAITCNT .VaVdst_0', constant(16, 'half 1.0e9'), constant(32, 'float f0x3C00')])(
    '%s is an error',
    (text) => expect(run(file(text)).status).toBe(1),
  );

  const KEYS =
    "machineFunctionInfo:\n  minNumAGPRs: 4\nregisters:\n  - { id: 0, class: vgpr_32, assigned-phys: '$vgpr7' }\n";
  test('unknown header keys get a note, and stay out of exports', () => {
    const compilation = compile({ source: file('%0:vgpr_32 = COPY $vgpr0', KEYS) });
    expect(compilation.result.diagnostics.map(({ severity, span }) => `${severity} ${span.line}`).sort()).toEqual([
      'note 4',
      'note 6',
    ]);
    expect(compilation.mir('input')).not.toMatch(/minNumAGPRs|assigned-phys/);
  });

  test.each(['tracksLiveness: true\n', 'ldsSize: 4\n'])('the key in %s is a mistake', (header) => {
    expect(run(file('S_ENDPGM 0', header)).stderr).toContain('error: unknown key');
  });
});

test.each([
  ['$vgpr3 = GLOBAL_LOAD_DWORD $vgpr4_vgpr5, 16, 0, 0, 0, implicit $exec', 'separate glc, slc and dlc operands'],
  [
    'Selecting:\n  %3:vgpr_32(s32) = G_XOR %1:vgpr, %2:vgpr\nInto:\n  %3:vgpr_32(s32) = COPY %1',
    "a trace from llc's -debug",
  ],
  ['#include "hip.h"\n__global__ void k(float* p) {\n  SYNC_ALL ();\n  p[0] = 1;\n}', 'this is source code in C'],
  ['kernel void k(global int *p) {\n  *p = 1;\n}\n\nkernel void l() {\n}', 'this is source code in C'],
  ['static int twice(int x)\n{\n  return x %2;\n}', 'this is source code in C'],
])('the message names the form (%#)', (text, words) => {
  expect(run(text)).toMatchObject({ status: 1, stderr: expect.stringContaining(words) });
});

test('C beside MIR is set aside', () => {
  const code = '%0:vgpr_32 = COPY $vgpr0';
  expect(run(`\`\`\`c\nkernel void k() {\n}\n\`\`\`\n\`\`\`\n${code}\n\`\`\``).stdout).toBe(run(code).stdout);
});

test.each([
  '$ llc -mcpu=fiji -run-pass=none f.mir\n%0:vgpr_32 = COPY $vgpr0',
  '# Machine code for function f: IsSSA\nbb.0:\n  S_ENDPGM 0\n# End machine code for function f.',
  'define amdgpu_ps float @f(float %x) {\n  ret float %x\n}',
])("a terminal's colour codes change nothing (%#)", (text) => {
  const coloured = text.replace(/\S+/g, '\x1b[1;32m$&\x1b[0m');
  expect(compile({ source: coloured }).result.settings).toEqual(compile({ source: text }).result.settings);
  expect(llc([], coloured).stdout.split('body:')[1]).toBe(llc([], text).stdout.split('body:')[1]);
});

describe('the name of a pass', () => {
  const source = file('%0:_(s32) = COPY $vgpr0\n    $vgpr0 = COPY %0', 'legalized: true\n');

  test.each([
    ['reg-bank-select', 'regbankselect'],
    ['amdgpu-reg-bank-select,amdgpu-reg-bank-legalize', 'amdgpu-regbankselect,amdgpu-regbanklegalize'],
  ])('%s is read as %s', (later, ours) => {
    expect(run(source, later).stdout).toContain('%0:vgpr(s32)');
    expect(run(source, later)).toEqual(run(source, ours));
  });

  test('that only llc has comes with a way forward', () => {
    expect(run(source, 'register-coalescer').stderr).toMatch(/-run-pass=none reads.*run llc/);
  });
});
