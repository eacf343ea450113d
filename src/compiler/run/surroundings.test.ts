// Each pair means the same, and each slip in the second version must be caught.
import { describe, expect, it } from 'vitest';
import { isError, readSource } from '../driver/source.ts';
import { describeVerdict, Trials } from './check.ts';
import { execute } from './execute.ts';
import { Inputs } from './inputs.ts';
import { Signature } from './signature.ts';
import { tuple } from '../target/physical-registers.ts';

const mir = (body, header = '', name = 'f') =>
  `---\nname: ${name}\n${header}\nbody: |\n${`bb.0:\n${body}`.replace(/^\s*/gm, '    ').replace(/^ {4}bb/gm, '  bb')}\n...\n`;

function read(text, cpu = 'gfx900') {
  const { functions, diagnostics, target } = readSource(text, { cpu, triple: 'amdgcn-amd-amdhsa', unknown: [] });
  expect(diagnostics.filter(isError)).toEqual([]);
  const named = (name) => functions.find((each) => each.name === name)?.code.fn;
  return { fn: named('f'), target, named };
}

function judge(first, second, cpu) {
  const { fn, target, named } = read(first, cpu);
  const trials = Trials.choose(fn, target, { count: 4, given: { seed: 1 }, callees: named });
  return trials.judge(read(second, cpu).fn, { overwritten: false, leftInRegisters: false });
}

function pair(title, first, second, slips, cpu) {
  describe(title, () => {
    it('is the same in both versions', () => {
      expect(describeVerdict(judge(first, second, cpu))).toMatch(/^same results .* 100% defined/);
    });
    it.each(slips)('differs with %s as %s', (right, wrong) => {
      expect(second).toContain(right);
      expect(describeVerdict(judge(first, second.replace(right, wrong), cpu))).toMatch(/^differs/);
    });
  });
}

const RETURN = 'SI_RETURN implicit $vgpr0';
const entry = (...locations) =>
  `machineFunctionInfo:\n  isEntryFunction: true\n  argumentInfo:\n${locations.map((each) => `    ${each}`).join('\n')}`;

pair(
  'a work-item ID, wherever it is passed,',
  mir(
    `%y:_(s32) = G_INTRINSIC intrinsic(@llvm.amdgcn.workitem.id.y)
    S_ENDPGM 0, implicit %y`,
    entry("workItemIDX: { reg: '$vgpr0' }", "workItemIDY: { reg: '$vgpr1' }"),
  ),
  mir(
    `%y:vgpr_32 = V_BFE_U32_e64 $vgpr0, 10, 10, implicit $exec
    S_ENDPGM 0, implicit %y`,
    entry("workItemIDX: { reg: '$vgpr0', mask: 1023 }", "workItemIDY: { reg: '$vgpr0', mask: 1047552 }"),
  ),
  [['10, 10', '0, 10']],
);

const STACK = `stack:
  - { id: 0, size: 8, alignment: 4 }
  - { id: 1, size: 4, alignment: 4 }
  - { id: 2, size: 4, alignment: 4 }
machineFunctionInfo:
  scratchRSrcReg: '$sgpr0_sgpr1_sgpr2_sgpr3'
  stackPtrOffsetReg: '$sgpr32'`;
const SUM = `$vgpr0 = V_ADD_U32_e32 $sgpr4, $vgpr0, implicit $exec\n${RETURN}`;

pair(
  'a spilled value',
  mir(SUM),
  mir(
    `SI_SPILL_V32_SAVE $vgpr0, %stack.1, $sgpr32, 0, implicit $exec
    SI_SPILL_S32_SAVE $sgpr4, %stack.2, implicit $exec, implicit $sgpr32
    $sgpr4 = S_MOV_B32 0
    $sgpr4 = SI_SPILL_S32_RESTORE %stack.2, implicit $exec, implicit $sgpr32
    $vgpr1 = SI_SPILL_S32_TO_VGPR $sgpr4, 3, undef $vgpr1
    $sgpr4 = SI_RESTORE_S32_FROM_VGPR $vgpr1, 3
    $vgpr0 = SI_SPILL_V32_RESTORE %stack.1, $sgpr32, 0, implicit $exec
    ${SUM}`,
    STACK,
  ),
  [
    ['V32_RESTORE %stack.1', 'V32_RESTORE %stack.0'],
    ['S32_RESTORE %stack.2', 'S32_RESTORE %stack.1'],
    ['$vgpr1, 3', '$vgpr1, 4'],
  ],
);

pair(
  'a stack object',
  mir(
    `%v:_(s32) = COPY $vgpr0
    %p:_(p5) = G_FRAME_INDEX %stack.1
    G_STORE %v, %p :: (store (s32), addrspace 5)
    %flat:_(p0) = G_ADDRSPACE_CAST %p
    %w:_(s32) = G_LOAD %flat :: (load (s32))
    $vgpr0 = COPY %w
    ${RETURN}`,
    STACK,
  ),
  mir(
    `BUFFER_STORE_DWORD_OFFSET $vgpr0, $sgpr0_sgpr1_sgpr2_sgpr3, $sgpr32, 8, 0, 0, implicit $exec
    $vgpr0 = BUFFER_LOAD_DWORD_OFFEN %stack.1, $sgpr0_sgpr1_sgpr2_sgpr3, 0, 0, 0, 0, implicit $exec
    ${RETURN}`,
    STACK,
  ),
  [
    ['$sgpr32, 8', '$sgpr32, 4'],
    ['$sgpr32, 8', '0, 8'],
  ],
);

const through = (offset) =>
  mir(`SCRATCH_STORE_DWORD $vgpr1, $vgpr0, ${offset}, 0, implicit $exec, implicit $flat_scr\nSI_RETURN`);
pair("a store to a caller's frame", through(4), through(4), [['$vgpr0, 4', '$vgpr0, 8']], 'gfx942');

const branching = (steering, join = '') =>
  mir(
    `successors: %bb.1, %bb.2
    liveins: $vgpr0
    %x:_(s32) = COPY $vgpr0
    %zero:_(s32) = G_CONSTANT i32 0
    %below:_(s1) = G_ICMP intpred(slt), %x, %zero
    ${steering}
    G_BR %bb.2
  bb.1:
    successors: %bb.2
    %minus:_(s32) = G_SUB %zero, %x
  bb.2:
    %y:_(s32) = G_PHI %x, %bb.0, %minus, %bb.1
    ${join}
    $vgpr0 = COPY %y
    ${RETURN}`,
    'tracksRegLiveness: true',
  );
const absolute = mir(`%x:_(s32) = COPY $vgpr0\n%y:_(s32) = G_ABS %x\n$vgpr0 = COPY %y\n${RETURN}`);
const END = 'G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@llvm.amdgcn.end.cf), %off';

pair('a branch on which lanes part', absolute, branching('G_BRCOND %below, %bb.1'), [['slt', 'sgt']]);
pair(
  'a branch through amdgcn.if',
  absolute,
  branching(
    '%go:_(s1), %off:_(s64) = G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@llvm.amdgcn.if), %below\nG_BRCOND %go, %bb.1',
    END,
  ),
  [[END, '']],
);

const FLOATS = '%a:_(s32) = COPY $vgpr0\n%b:_(s32) = COPY $vgpr1\n%c:_(s32) = COPY $vgpr2';
const unfused = (flag) =>
  mir(`${FLOATS}\n%p:_(s32) = ${flag} G_FMUL %a, %b\n%s:_(s32) = ${flag} G_FADD %p, %c\n$vgpr0 = COPY %s\n${RETURN}`);
const fused = mir(`${FLOATS}\n%s:_(s32) = G_FMA %a, %b, %c\n$vgpr0 = COPY %s\n${RETURN}`);

it('only the flag contract lets a product and a sum be fused', () => {
  expect(judge(unfused('contract'), fused).kind).toBe('same');
  expect(judge(unfused('contract'), fused.replace('%b, %c', '%c, %b')).kind).toBe('different');
  expect(judge(unfused(''), fused).kind).toBe('different');
});

it('contract lets a product be fused through G_FPEXT, and reassoc lets sums be regrouped', () => {
  const result = (body) => mir(`${FLOATS}\n${body}\n$vgpr0 = COPY %s\n${RETURN}`);
  const halves = '%x:_(s16) = G_FPTRUNC %a\n%y:_(s16) = G_FPTRUNC %b';
  const widened = (flag) =>
    result(`${halves}\n%p:_(s16) = ${flag} G_FMUL %x, %y\n%w:_(s32) = G_FPEXT %p\n%s:_(s32) = ${flag} G_FADD %w, %c`);
  const mixed = (addend) =>
    result(`${halves}\n%u:_(s32) = G_FPEXT %x\n%v:_(s32) = G_FPEXT %y\n%s:_(s32) = G_FMA %u, %v, ${addend}`);
  expect(judge(widened('contract'), mixed('%c')).kind).toBe('same');
  expect(judge(widened('contract'), mixed('%a')).kind).toBe('different');
  expect(judge(widened(''), mixed('%c')).kind).toBe('different');

  const sum = (flag, last, ...first) =>
    result(`%t:_(s32) = ${flag} G_FADD ${first.join(', ')}\n%s:_(s32) = ${flag} G_FADD %t, ${last}`);
  expect(judge(sum('reassoc', '%c', '%a', '%b'), sum('', '%a', '%b', '%c')).kind).not.toBe('different');
  expect(judge(sum('', '%c', '%a', '%b'), sum('', '%a', '%b', '%c')).kind).toBe('different');
});

it('a loaded value outside its !range may become any value', () => {
  const loading = (range, mask) =>
    '--- |\n  define void @f() { ret void }\n  !0 = !{i32 0, i32 256}\n...\n' +
    mir(`%p:_(p1) = COPY $vgpr0_vgpr1\n%x:_(s32) = G_LOAD %p :: (load (s32)${range}, addrspace 1)
      %m:_(s32) = G_CONSTANT i32 ${mask}\n%y:_(s32) = G_AND %x, %m\n$vgpr0 = COPY %y\n${RETURN}`);
  expect(judge(loading(', !range !0', -1), loading('', 255)).kind).toBe('same');
  expect(judge(loading(', !range !0', -1), loading('', 1)).kind).toBe('different');
  expect(judge(loading('', -1), loading('', 255)).kind).toBe('different');
});

const MODULE = '--- |\n  define void @f() { ret void }\n  define void @twice() { ret void }\n...\n';
const TWICE = mir(`$vgpr0 = V_ADD_U32_e32 $vgpr0, $vgpr0, implicit $exec\n${RETURN}`, '', 'twice');
const calling = mir(`$vgpr40 = COPY $vgpr1
  $sgpr4_sgpr5 = SI_PC_ADD_REL_OFFSET target-flags(amdgpu-rel32-lo) @twice, target-flags(amdgpu-rel32-hi) @twice, implicit-def $scc
  $sgpr30_sgpr31 = SI_CALL $sgpr4_sgpr5, @twice, csr_amdgpu, implicit $vgpr0, implicit-def $vgpr0
  $vgpr0 = V_SUB_U32_e32 $vgpr0, $vgpr40, implicit $exec
  ${RETURN}`);

pair(
  'a call',
  MODULE +
    mir(
      `$vgpr0 = V_LSHLREV_B32_e32 1, $vgpr0, implicit $exec\n$vgpr0 = V_SUB_U32_e32 $vgpr0, $vgpr1, implicit $exec\n${RETURN}`,
    ) +
    TWICE,
  MODULE + calling + TWICE,
  [
    ['$vgpr0, $vgpr40', '$vgpr0, $vgpr1'],
    ['csr_amdgpu, implicit $vgpr0', 'csr_amdgpu'],
  ],
);

const VARIABLES = `--- |
  @table = internal addrspace(4) constant { i8, [2 x i16] } { i8 1, [2 x i16] [i16 20, i16 300] }
  @a = internal addrspace(3) global i32 poison
  @b = internal addrspace(3) global i32 poison
  define amdgpu_kernel void @f() { ret void }
...
`;
const storing = (value, a, b) =>
  VARIABLES +
  mir(
    `${value}
    %a:_(p3) = ${a}
    %b:_(p3) = ${b}
    %zero:_(s32) = G_CONSTANT i32 0
    G_STORE %v, %a :: (store (s32), addrspace 3)
    G_STORE %zero, %b :: (store (s32), addrspace 3)
    S_ENDPGM 0`,
    'machineFunctionInfo:\n  isEntryFunction: true',
  );

pair(
  'a constant, stored to LDS variables in some order,',
  storing(
    '%p:_(p4) = G_GLOBAL_VALUE @table\n%v:_(s32) = G_LOAD %p :: (load (s32), addrspace 4)',
    'G_GLOBAL_VALUE @a',
    'G_GLOBAL_VALUE @b',
  ),
  storing('%v:_(s32) = G_CONSTANT i32 1310721', 'G_CONSTANT i32 0', 'G_CONSTANT i32 4'),
  [
    ['1310721', '1310720'],
    ['i32 4\n', 'i32 0\n'],
  ],
);

const [WRITE, READ] = [
  'DS_WRITE_B32_gfx9 $vgpr1, $vgpr0, 0, 0, implicit $exec\n',
  '$vgpr0 = DS_READ_B32_gfx9 $vgpr1, 64, 0, implicit $exec\n',
];
const sharing = mir(`${WRITE}S_BARRIER\n${READ}${RETURN}`);

it.each([`S_BARRIER\n${WRITE}${READ}`, `${WRITE}${READ}S_BARRIER\n`])(
  'no access to LDS may cross a barrier',
  (moved) => {
    expect(judge(sharing, sharing).kind).toBe('same');
    expect(judge(sharing, mir(moved + RETURN)).kind).toBe('different');
  },
);

pair(
  'a buffer load',
  mir(`%d:_(<4 x s32>) = COPY $sgpr4_sgpr5_sgpr6_sgpr7
    %at:_(s32) = COPY $vgpr0
    %twelve:_(s32) = G_CONSTANT i32 12
    %v:_(s32) = G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@llvm.amdgcn.raw.buffer.load), %d, %at, %twelve, 0 :: (load (s32), addrspace 8)
    $vgpr0 = COPY %v
    ${RETURN}`),
  mir(
    `S_NOP 0\n$vgpr0 = BUFFER_LOAD_DWORD_OFFEN $vgpr0, $sgpr4_sgpr5_sgpr6_sgpr7, 0, 12, 0, 0, implicit $exec\n${RETURN}`,
  ),
  [
    ['0, 12', '0, 16'],
    ['S_NOP 0', '$sgpr6 = S_MOV_B32 12345'],
  ],
);

describe('an instruction with no meaning', () => {
  const using = (text) => mir(`$vgpr0 = ${text}, implicit $exec\n${RETURN}`);
  const aligning = using('V_ALIGNBYTE_B32_e64 $vgpr0, $vgpr1, $vgpr2');

  it('stands for an unknown function, and the verdict says so', () => {
    expect(describeVerdict(judge(aligning, aligning))).toMatch(
      /^same .*, with V_ALIGNBYTE_B32_e64 taken as an unknown function/,
    );
  });

  it('must be given the same inputs', () => {
    expect(judge(aligning, aligning.replace('$vgpr2', '$vgpr1')).kind).toBe('different');
  });

  it('is not judged against another', () => {
    expect(judge(aligning, using('V_ADD3_U32_e64 $vgpr0, $vgpr1, $vgpr2')).kind).toBe('not modelled');
  });
});

describe('with the lane number in v0 and 0x1234ff80 in v1, lane 21 of v0', () => {
  const float = (value) => new Uint32Array(new Float32Array([value]).buffer)[0];
  const dpp = (controls) => `$vgpr1 = V_MOV_B32_dpp $vgpr1, $vgpr0, ${controls}, implicit $exec\n$vgpr0 = COPY $vgpr1`;
  const scalar = (text) => `$sgpr4 = S_MOV_B32 6\n$sgpr4 = ${text}\n$vgpr0 = COPY $sgpr4`;
  const ofFloats = (text) =>
    `$vgpr0 = V_MOV_B32_e32 ${float(3)}, implicit $exec\n$vgpr0 = ${text}, implicit $mode, implicit $exec`;

  it.each([
    [dpp('27, 15, 15, 0'), 22],
    [dpp('258, 15, 15, 0'), 23],
    [dpp('274, 15, 15, 0'), 19],
    [dpp('280, 15, 15, 0'), 0x1234ff80],
    [dpp('280, 15, 15, 1'), 0],
    [dpp('296, 15, 15, 0'), 29],
    [dpp('322, 10, 15, 0'), 15],
    [dpp('320, 15, 13, 0'), 0x1234ff80],
    ['$vgpr0 = DS_SWIZZLE_B32 $vgpr0, 2079, 0, implicit $exec', 23],
    ['$vgpr0 = V_ADD_U32_sdwa 0, $vgpr0, 0, $vgpr1, 0, 6, 0, 6, 2, implicit $exec', 21 + 0x34],
    ['$vgpr0 = V_ADD_U32_sdwa 0, $vgpr0, 16, $vgpr1, 0, 5, 0, 6, 0, implicit $exec', 0xff950000],
    [scalar('S_ADDK_I32 $sgpr4, 65535, implicit-def $scc'), 5],
    [scalar('S_MULK_I32 $sgpr4, -2'), 0xfffffff4],
    [scalar('S_BITSET1_B32 0, $sgpr4'), 7],
    [ofFloats(`V_MADMK_F32 $vgpr0, ${float(10)}, $vgpr0`), float(33)],
    [ofFloats(`V_MADAK_F32 $vgpr0, $vgpr0, ${float(10)}`), float(19)],
  ])('after %s', (text, expected) => {
    const { fn, target } = read(mir(`${text}\n${RETURN}`));
    const inputs = new Inputs(new Signature(fn, target), { seed: 0, registers: { v0: 'lane', v1: 0x1234ff80 } });
    const { wave, stop } = execute(fn, target, inputs, { stepLimit: 100 });
    expect(stop).toBeUndefined();
    expect(wave.registers.get(tuple('vgpr', 0), 21)).toEqual({ value: BigInt(expected), unknown: 0n });
  });
});

it('names the bit that differs where its hexadecimal digit is partly undefined', () => {
  const returning = (value) =>
    mir(`%any:_(s32) = G_IMPLICIT_DEF
      %one:_(s32) = G_CONSTANT i32 1
      %two:_(s32) = G_CONSTANT i32 2
      %low:_(s32) = G_AND %any, %one
      %more:_(s32) = G_OR %low, %two
      $vgpr0 = COPY ${value}
      ${RETURN}`);
  expect(describeVerdict(judge(returning('%low'), returning('%one')))).toMatch(/^same results/);
  expect(describeVerdict(judge(returning('%low'), returning('%more')))).toMatch(
    /bit 1 of v0.* should have 0x0 and has 0x1$/,
  );
});
