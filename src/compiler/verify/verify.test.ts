import { describe, expect, test } from 'vitest';
import { readMir } from '../syntax/mir/read.ts';
import { createSubtarget } from '../target/subtarget.ts';
import { verifyFunction } from './verify.ts';

const TRACKED = 'tracksRegLiveness: true';
const VALUES = '%w:_(s32) = G_IMPLICIT_DEF; %d:_(s64) = G_IMPLICIT_DEF; %p:_(p1) = G_IMPLICIT_DEF';
const DIAMOND = 'S_CBRANCH_SCC0 %bb.2, implicit undef $scc; bb.1:; %0:vgpr_32 = IMPLICIT_DEF; bb.2:';

/** Lines are parted by semicolons. */
function findings(body: string, header = '', cpu = 'gfx900') {
  const target = createSubtarget({ cpu });
  const file = readMir(`name: f\n${header}\nbody: |\n  bb.0:\n  ${body.replaceAll(';', '\n ')}\n`, target);
  expect(file.diagnostics).toEqual([]);
  return verifyFunction(file.functions[0].fn!, target).map(({ severity, message }) => `${severity}: ${message}`);
}

const one = (severity: string, words: string) => [expect.stringMatching(new RegExp(`^${severity}: .*${words}`))];

describe('llc rejects', () => {
  test.each([
    ['%0:_(s32) = G_ADD %w', 'takes 2 operands, but this has 1'],
    ['G_ADD %w, %w, %w', 'defines 1 register, but this has 0'],
    ['%0:_(s32) = G_ADD %w, %d', 'one type, but they are s32 and s64'],
    ['%0:_(s32) = G_ADD %w, 1', 'G_CONSTANT puts a number in one'],
    ['%0:_(s32) = G_ADD %w, $vgpr0', 'only virtual registers'],
    ['%0:_(s32) = G_ADD %w, undef %w', "cannot be 'undef'"],
    ['%0:_(s32) = G_CONSTANT i64 1', '64 bits for a register of s32'],
    ['%0:_(s64) = G_TRUNC %w', 'must narrow'],
    ['%0:_(s64) = G_BITCAST %p', 'to or from a pointer'],
    ['%0:_(p1) = G_PTR_ADD %p, %w', 'an offset of s64'],
    ['%0:_(s32) = G_LOAD %p', 'one memory operand'],
    ['%0:_(s32) = G_LOAD %p :: (load (s64))', 'wider than'],
    ['G_STORE %w, %p :: (load (s32))', 'does not load'],
    ['%0:_(s96) = G_MERGE_VALUES %w, %w', '2 pieces of s32, or 64 bits'],
    ['%0:_(s16), %1:_(s16) = G_UNMERGE_VALUES %d', '2 pieces of s16'],
    ['%0:_(<3 x s32>) = G_BUILD_VECTOR %w, %w', '2 elements'],
    ['%0:_(s32) = G_EXTRACT %d, 48', 'past the end'],
    ['%0:_(s32) = G_INTRINSIC intrinsic(@llvm.amdgcn.readfirstlane), %w', 'takes G_INTRINSIC_CONVERGENT$'],
    ['%0:_(s64) = COPY $vgpr0', 'cannot change a size'],
    ['%0:_(s32) = COPY $scc', 'cannot change a size'],
    ['%0:_(s64) = COPY %p', 'cannot change a type'],
    ['$sgpr0 = S_MOV_B32 $vgpr0', 'must be in the class sreg_32'],
    ['%0:sreg_32 = V_MOV_B32_e32 0, implicit $exec', 'must be in the class vgpr_32'],
    ['%0:vgpr_32 = IMPLICIT_DEF; $vgpr0 = COPY %0.sub1', 'no part sub1'],
    ['%0:vreg_64 = REG_SEQUENCE $vgpr0, $vgpr1, $vgpr2', 'pairs'],
    ['$vgpr0 = V_AND_B32_e64 $sgpr0, $sgpr1, implicit $exec', 'only 1 of SGPRs and literals'],
    ['$vgpr0 = V_AND_B32_e64 $m0, $sgpr1, implicit $exec', 'only 1 of SGPRs and literals'],
    ['$vgpr0 = V_CNDMASK_B32_e32 1000, $vgpr1, implicit $vcc, implicit $exec', 'reads 2, with .vcc'],
    ['$vgpr0 = V_MADAK_F32 1001, $vgpr1, 1000, implicit $mode, implicit $exec', 'only one literal'],
    ['$vgpr0 = V_AND_B32_e64 15360, $vgpr1, implicit $exec', 'only inline constants'],
    ['$vgpr0 = V_AND_B32_e64 1000, $vgpr1, implicit $exec', 'only inline constants'],
    ['S_ENDPGM 0; S_NOP 0', 'ends the block'],
    ['bb.1:; successors: %bb.2; S_BRANCH %bb.1; bb.2:', 'neither branches nor falls through'],
  ])('%s', (body, words) => expect(findings(`${VALUES}; ${body}`)[0]).toEqual(one('error', words)[0]));

  test.each([
    ['%0:_(s32) = G_IMPLICIT_DEF', 'regBankSelected: true', 'needs a bank'],
    ['%0:vgpr_32(s32) = G_IMPLICIT_DEF', 'selected: true', 'is generic'],
    ['$vgpr1 = COPY $vgpr0', TRACKED, "'liveins:' lacks it"],
    ['liveins: $vgpr0; $vgpr1 = COPY killed $vgpr0; $vgpr2 = COPY $vgpr0', TRACKED, 'after it is marked killed'],
    ['%0:vgpr_32 = IMPLICIT_DEF; KILL killed %0; KILL %0', TRACKED, 'after it is marked killed'],
    [`${DIAMOND}; %1:vgpr_32 = PHI %0, %bb.1`, TRACKED, 'no value for the predecessor %bb.0'],
    [`${DIAMOND}; %1:vgpr_32 = PHI %0, %bb.1, %0, %bb.0`, TRACKED, 'on a path that does not define it'],
    [`${DIAMOND}; %1:vgpr_32 = PHI %0, %bb.1, undef %0, %bb.0`, '', 'tracksRegLiveness'],
    [`${DIAMOND}; %1:vgpr_32 = PHI %0, %bb.2`, TRACKED, 'not a predecessor'],
  ])('%s with %s', (body, header, words) => expect(findings(body, header)).toEqual(one('error', words)));

  test('an odd VGPR tuple, only where the GPU wants them even', () => {
    const load = '$vgpr1_vgpr2 = GLOBAL_LOAD_DWORDX2 $vgpr4_vgpr5, 0, 0, implicit $exec';
    expect(findings(load, '', 'gfx90a')).toEqual(one('error', 'starts at an odd register'));
    expect(findings(load, '', 'gfx908')).toEqual([]);
  });
});

test.each([
  ['$vgpr0 = COPY %0:vgpr_32', TRACKED, 'never defined'],
  [`${DIAMOND}; $vgpr0 = COPY %0`, TRACKED, 'on a path that does not define it'],
  ['%0:vgpr_32 = IMPLICIT_DEF; $sgpr0 = COPY %0', 'isSSA: false', 'a value for each lane'],
])('%s is an error with %s, and otherwise a warning', (body, header, words) => {
  expect(findings(body, header)).toEqual(one('error', words));
  expect(findings(body)).toEqual(one('warning', words));
});

test.each([
  ['%0:_(s32) = G_IMPLICIT_DEF; %0:_(s32) = G_IMPLICIT_DEF', 'defined twice'],
  ['%0:_(s32) = G_ADD %0, %0', 'before its definition'],
  ['$sgpr1_sgpr2_sgpr3 = IMPLICIT_DEF', 'LLVM 22 no longer has'],
])('%s gets a warning', (body, words) => expect(findings(body, TRACKED)).toEqual(one('warning', words)));

test.each([
  ['%0:_(s1) = COPY $vcc; %1:_(s16) = COPY $vgpr0', ''],
  ['$vgpr0 = V_AND_B32_e64 $sgpr0, $sgpr0, implicit $exec', ''],
  [
    '$sgpr0_sgpr1 = COPY $exec; $sgpr2 = COPY $sgpr32',
    `${TRACKED}\nmachineFunctionInfo: { stackPtrOffsetReg: $sgpr32 }`,
  ],
  ['liveins: $vgpr1; $vgpr2_vgpr3 = COPY $vgpr0_vgpr1', TRACKED],
  ['BUNDLE :: (load (s32)) {; $sgpr0 = S_LOAD_DWORD_IMM $sgpr2_sgpr3, 0, 0 :: (load (s32)); }', ''],
  ['%0:_(s32) = G_ADD', 'failedISel: true'],
])('%s passes', (body, header) => expect(findings(body, header)).toEqual([]));
