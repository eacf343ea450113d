import { describe, expect, test } from 'vitest';
import { createSubtarget } from '../../target/subtarget.ts';
import { LIMITS } from '../limits.ts';
import { printBody, printMir } from './print.ts';
import { readMir } from './read.ts';

const gfx900 = createSubtarget({ cpu: 'gfx900' });
const mir = (body: string, header = '') => `---\nname: f\n${header}body: |\n${body.replace(/^/gm, '  ')}\n...\n`;
const block = (...lines: string[]) => mir(['bb.0:', ...lines].join('\n'));

function reprinted(text: string, target = gfx900) {
  const { functions, diagnostics } = readMir(text, target);
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  return printBody(functions[0].fn!)
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}

function firstError(text: string) {
  return readMir(text, gfx900).diagnostics.find(({ severity }) => severity === 'error')!;
}

function mended(text: string) {
  const { span, text: replacement } = readMir(text, gfx900).diagnostics[0].fix!;
  const lines = text.split('\n');
  const line = lines[span.line - 1];
  lines[span.line - 1] = line.slice(0, span.column - 1) + replacement + line.slice(span.endColumn - 1);
  return lines.join('\n');
}

describe('an instruction is printed as llc prints it', () => {
  test.each([
    ['%0:_(s32) = G_CONSTANT i32 4294967295', '%0:_(s32) = G_CONSTANT i32 -1'],
    ['%0:_(s1) = G_CONSTANT i1 1', '%0:_(s1) = G_CONSTANT i1 true'],
    ['%0:_(s32) = G_FCONSTANT float 0x3FF8000000000000', '%0:_(s32) = G_FCONSTANT float 1.500000e+00'],
    ['%0:_(s32) = G_FCONSTANT float -0.0', '%0:_(s32) = G_FCONSTANT float -0.000000e+00'],
    ['%0:_(s32) = G_FCONSTANT float 16777216.0', '%0:_(s32) = G_FCONSTANT float 0x4170000000000000'],
    ['%0:_(s32) = G_FCONSTANT float 0x7FF4000000000000', '%0:_(s32) = G_FCONSTANT float 0x7FF4000000000000'],
    ['%0:_(s16) = G_FCONSTANT half 1.0', '%0:_(s16) = G_FCONSTANT half 0xH3C00'],
    ['%0:_(s32) = nsw nuw G_ADD %1:_(s32), %1(s32) ; sum', '%0:_(s32) = nuw nsw G_ADD %1:_, %1:_'],
    [
      '%v:vreg_64 = REG_SEQUENCE $vgpr0, 3, $vgpr1, 11',
      '%v:vreg_64 = REG_SEQUENCE $vgpr0, %subreg.sub0, $vgpr1, %subreg.sub1',
    ],
    ['$sgpr0 = S_MOV_B32 %subreg.sub0', '$sgpr0 = S_MOV_B32 3'],
    ['S_NOP implicit $exec, 0', 'S_NOP 0, implicit $exec'],
    ['S_DELAY_ALU 145', 'S_DELAY_ALU .id0_VALU_DEP_1_skip_NEXT_id1_VALU_DEP_1'],
    [
      'renamable $vgpr0 = V_MOV_B32_e32 killed renamable $vgpr1, implicit $exec',
      'renamable $vgpr0 = V_MOV_B32_e32 killed $vgpr1, implicit $exec',
    ],
    [
      'INLINEASM &"", 1, 12, implicit-def early-clobber $vcc',
      'INLINEASM &"", 1 /* sideeffect attdialect */, 12 /* clobber */, implicit-def early-clobber $vcc',
    ],
  ])('%s', (written, printed) => {
    expect(reprinted(block(written))).toEqual(['bb.0:', printed]);
    expect(reprinted(block(printed))).toEqual(['bb.0:', printed]);
  });

  test.each([
    ['(load 4, align 4, addrspace 1)', '(load (s32), addrspace 1)'],
    ['(load (s96))', '(load (s96), align 16)'],
    [
      '(invariant volatile load (s32) from got + 4, basealign 16)',
      '(volatile invariant load (s32) from got + 4, basealign 16, addrspace 4)',
    ],
    ['(load (s8) from `i8 addrspace(3)* undef`)', '(load (s8) from `ptr addrspace(3) undef`, addrspace 3)'],
    ['(load syncscope("agent") acquire unknown-size)', '(load syncscope("agent") acquire unknown-size, align 1)'],
  ])('%s', (written, printed) => {
    expect(reprinted(block(`%0:_(s96) = G_LOAD %1:_(p1) :: ${written}`))[1].split(' :: ')[1]).toBe(printed);
  });
});

test('blocks are numbered afresh, and get the successors that they imply', () => {
  const body =
    'bb.5:\nS_CBRANCH_SCC0 %bb.2, implicit $scc\nbb.9:\nsuccessors: %bb.2(1), %bb.9(3)\nbb.2:\nsuccessors:\nbb.3:';
  expect(reprinted(mir(body))).toEqual([
    'bb.0:',
    'successors: %bb.2(0x40000000), %bb.1(0x40000000)',
    'S_CBRANCH_SCC0 %bb.2, implicit $scc',
    'bb.1:',
    'successors: %bb.2(0x20000000), %bb.1(0x60000000)',
    'bb.2:',
    'successors:',
    'bb.3:',
  ]);
});

test('bundles keep their braces', () => {
  const lines = ['BUNDLE implicit-def $sgpr0 {', '$sgpr0 = S_MOV_B32 1', 'S_NOP 0, implicit internal $sgpr0', '}'];
  expect(reprinted(block(...lines))).toEqual(['bb.0:', ...lines]);
});

test('in wave32, an implicit $vcc is $vcc_lo, and either reads', () => {
  const compare = (vcc: string) => `V_CMP_EQ_U32_e32 0, $vgpr0, implicit-def ${vcc}, implicit $exec`;
  for (const vcc of ['$vcc', '$vcc_lo']) {
    expect(reprinted(block(compare(vcc)), createSubtarget({ cpu: 'gfx1030' }))[1]).toBe(compare('$vcc_lo'));
  }
});

test('registers keep their numbers, unless that would take too much room', () => {
  expect(reprinted(block('%x:vgpr_32 = COPY $vgpr0', '%40:vgpr_32 = COPY %x'))[2]).toBe('%40:vgpr_32 = COPY %x');
  expect(reprinted(block('%4000000000:vgpr_32 = COPY $vgpr0'))[1]).toBe('%0:vgpr_32 = COPY $vgpr0');
});

test('isSSA, noPhis and noVRegs come from the body unless the header turns them off', () => {
  const properties = (text: string) => readMir(text, gfx900).functions[0].fn!.properties;
  expect(properties(block())).toMatchObject({ isSSA: true, noPhis: true, noVRegs: true });
  expect(properties(mir('bb.0:', 'noPhis: false\n'))).toMatchObject({ noPhis: false });
  expect(properties(block('undef %0.sub0:vreg_64 = IMPLICIT_DEF'))).toMatchObject({ isSSA: false, noVRegs: false });
});

const WITH_MODULE = `--- |
  @table = addrspace(3) global i32 poison
  define amdgpu_ps void @f(ptr addrspace(4) inreg %p, i32) #0 {
  start:
    %q = getelementptr i32, ptr addrspace(4) %p, i32 %0, !amdgpu.uniform !0
    ret void
  }
  attributes #0 = { nounwind "target-cpu"="gfx900" }
  !0 = !{}
...
${mir(
  'bb.0.start:\n%0:_(s32) = G_LOAD %1:_(p4) :: (load (s32) from %ir.q)\nS_NOP 0, implicit-def %2\n%3:_(p5) = G_FRAME_INDEX %stack.7',
  `registers:\n  - { id: 2, class: vgpr_32 }\nliveins:\n  - { reg: '$sgpr0', virtual-reg: '%2' }\nstack:\n  - { id: 7, size: 4 }
machineFunctionInfo:\n  occupancy: 4\n  stackPtrOffsetReg: '$sgpr32'\n  mode:\n    ieee: false\n`,
)}`;

test('the module and the header describe the function', () => {
  const fn = readMir(WITH_MODULE, gfx900).functions[0].fn!;
  expect(fn.ir.callingConvention).toBe('amdgpu_ps');
  expect(Object.fromEntries(fn.ir.attributes)).toEqual({ nounwind: '', 'target-cpu': 'gfx900' });
  expect(fn.ir.values.get('%ir.p')).toMatchObject({ kind: 'argument', isInRegister: true, addressSpace: 4 });
  expect(fn.ir.values.get('%ir.0')).toMatchObject({ kind: 'argument', isInRegister: false });
  expect(fn.ir.values.get('%ir.q')).toMatchObject({ kind: 'instruction', isMarkedUniform: true });
  expect(fn.instructions[0].memory[0].addressSpace).toBe(4);
  expect(fn.info).toMatchObject({ mode: { ieee: false, dx10Clamp: true }, stackPtrOffsetReg: { name: '$sgpr32' } });
});

test('a printed file keeps what the header said, and reads back the same', () => {
  const print = (text: string) => {
    const { functions, module } = readMir(text, gfx900);
    return printMir([functions[0].fn!], module, gfx900);
  };
  const printed = print(WITH_MODULE);
  for (const part of [
    '{ id: 2, class: vgpr_32 }',
    "virtual-reg: '%2'",
    '{ id: 0, size: 4 }',
    'occupancy: 4',
    'ieee: false',
    '%stack.0',
  ]) {
    expect(printed).toContain(part);
  }
  expect(print(printed)).toBe(printed);
});

test('names from a missing module get a warning, and a stand-in module on printing', () => {
  const { functions, diagnostics } = readMir(
    mir('bb.0.loop:\n%0:_(s8) = G_LOAD %1:_(p0) :: (load (s8) from %ir.p)'),
    gfx900,
  );
  expect(diagnostics.map(({ severity }) => severity)).toEqual(['warning']);
  expect(readMir(printMir([functions[0].fn!], undefined, gfx900), gfx900).diagnostics).toEqual([]);
});

describe('a quick fix mends', () => {
  test.each([
    ['%0:_(s32) = G_IMPLICT_DEF', '%0:_(s32) = G_IMPLICIT_DEF'],
    ['%0:vgrp_32 = COPY $vgpr0', '%0:vgpr_32 = COPY $vgpr0'],
    ['$vgpr0 = COPY $sgrp12', '$vgpr0 = COPY $sgpr12'],
    ['$vgpr0_vgpr1 = COPY s[4:5]', '$vgpr0_vgpr1 = COPY $sgpr4_sgpr5'],
    ['%0:_ = G_IMPLICIT_DEF', '%0:_(s32) = G_IMPLICIT_DEF'],
    ['%0 = G_IMPLICIT_DEF', '%0:_(s32) = G_IMPLICIT_DEF'],
    ['$vgpr0 = V_MOV_B32_e32 1', '$vgpr0 = V_MOV_B32_e32 1, implicit $exec'],
    ['$sgpr0 = S_MOV_B32 0x10', '$sgpr0 = S_MOV_B32 16'],
    ['S_NOP 0 implicit $exec', 'S_NOP 0, implicit $exec'],
    ['%0:_(s32) = G_FCONSTANT float 0.1', '%0:_(s32) = G_FCONSTANT float 0x3FB99999A0000000'],
    ['G_INTRINSIC intrinsic(@llvm.amdgcn.s.barier)', 'G_INTRINSIC intrinsic(@llvm.amdgcn.s.barrier)'],
  ])('%s', (broken, right) => expect(mended(block(broken))).toBe(block(right)));

  test('a key, at any depth', () => {
    expect(mended(mir('bb.0:', 'legalised: true\n'))).toBe(mir('bb.0:', 'legalized: true\n'));
    const info = (key: string) => mir('bb.0:', `machineFunctionInfo:\n  mode: { ${key}: false }\n`);
    expect(mended(info('iee'))).toBe(info('ieee'));
  });
});

test.each([
  [block('$sgpr1_sgpr2 = COPY $vcc'), 5, 3, 'a tuple of 2 SGPRs starts at a multiple of 2'],
  [block('S_BRANCH %bb.4'), 5, 12, 'there is no block bb.4'],
  [block('S_NOP 0, implicit %3'), 5, 21, '%3 is used but never defined'],
  [block('%0:_(s32) = COPY $vgpr0', '$vgpr0 = COPY %0(s64)'), 6, 20, '%0 is s64 here, but s32 earlier'],
  [block('%0:_(s8) = G_LOAD %0 :: (load (s8), align 3)'), 5, 39, 'a power of two'],
  [mir('bb.0:', 'selected: maybe\n'), 3, 11, "expected true or false for 'selected'"],
  [mir('bb.0:', 'stack: [\n'), 3, 9, 'not valid YAML'],
  [block() + block(), 7, 7, "two functions named 'f'"],
])('an error has its place (%#)', (text, line, column, words) => {
  expect(firstError(text)).toMatchObject({ span: { line, column }, message: expect.stringContaining(words) });
});

test('an error in one function leaves the next readable', () => {
  const { functions } = readMir(block('NOTHING') + block('S_ENDPGM 0').replace('name: f', 'name: g'), gfx900);
  expect(functions.map(({ name, fn }) => [name, fn?.instructions[0].span])).toEqual([
    ['f', undefined],
    ['g', { line: 11, column: 3, endColumn: 13 }],
  ]);
});

test.each([
  ['many characters', () => ' '.repeat(LIMITS.text + 1)],
  ['many lines', () => '\n'.repeat(LIMITS.lines + 1)],
  ['many functions', () => '---\nname: f\n'.repeat(LIMITS.functions + 1)],
  ['many levels of nesting', () => mir('', `frameInfo: ${'['.repeat(100_000)}\n`)],
  ['many operands', () => block(`S_NOP 0${', 0'.repeat(LIMITS.operands)}`)],
  ['many bits in a type', () => block('%0:_(<60000 x s64>) = G_IMPLICIT_DEF')],
  ['many digits', () => block(`S_NOP ${'9'.repeat(LIMITS.digits + 1)}`)],
  ['large for the number of a register', () => block('%4294967296:vgpr_32 = IMPLICIT_DEF')],
])('too %s is refused', (what, make) => {
  expect(firstError(make()).message).toContain(`too ${what}: the limit is`);
});

test.each(['%0:_(<1 x s32>) = G_IMPLICIT_DEF', '$vgpr0 = V_MOV_B32_e32_gfx10 0, implicit $exec'])(
  '%s is not modelled',
  (line) => {
    expect(readMir(block(line), gfx900)).toMatchObject({
      functions: [{ notModelled: expect.any(String) }],
      diagnostics: [],
    });
  },
);

test('a memory operand that was met before is read the same, whatever follows it', () => {
  const store = 'G_STORE %0, %0 :: (store (p1), addrspace 1)';
  const endings = ['', '', ' ; note', ' ; note', ', (store (s32))', ''];
  const text = block('%0:_(p1) = G_IMPLICIT_DEF', ...endings.map((ending) => store + ending));
  const stores = readMir(text, gfx900).functions[0].fn!.instructions.slice(1);
  expect(stores.map(({ memory }) => memory.map(({ type }) => type.text).join())).toEqual([
    'p1',
    'p1',
    'p1',
    'p1',
    'p1,s32',
    'p1',
  ]);
  expect(stores.slice(0, 4).map(({ span }) => span.endColumn - span.column)).toEqual(Array(4).fill(store.length));
});
