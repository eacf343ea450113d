// The floating-point operations that are one instruction, by type and GPU.
import type { Subtarget } from '../../../../target/subtarget.ts';
import { before, since, uniformSignature } from '../forms.ts';
import type { Form, Requirement } from '../forms.ts';

export const strict = (name: string): string => `G_${name} G_STRICT_${name}`;
export const amdgcn = (name: string): string => `llvm.amdgcn.${name}`;

export const MIN = 'G_FMINNUM G_FMINNUM_IEEE';
export const MAX = 'G_FMAXNUM G_FMAXNUM_IEEE';
const MAD = `G_FMAD ${amdgcn('fmad.ftz')}`;
export const HALVES = '16-bit-insts';
const IEEE_MIN_MAX = 'ieee-minimum-maximum-insts';

const hasHalfMad = (target: Subtarget): boolean => target.has(HALVES) && !target.usesRealTrue16;
export const hasFloatMad = (target: Subtarget): boolean => target.has('mad-mac-f32-insts');

/** The same operation in each of these widths. */
function widths(
  operations: string,
  name: string,
  sourceCount: number,
  sizes: readonly number[],
  needs?: Requirement,
): Form[] {
  return sizes.map((bits) => [
    operations,
    uniformSignature(`s${bits}`, sourceCount),
    `${name}_F${bits}`,
    needs ?? (bits === 16 ? HALVES : undefined),
  ]);
}

const NARROW = [16, 32];
const EVERY = [16, 32, 64];

const ROUNDINGS = Object.entries({
  G_FCEIL: 'CEIL',
  G_FFLOOR: 'FLOOR',
  G_INTRINSIC_TRUNC: 'TRUNC',
  G_INTRINSIC_ROUNDEVEN: 'RNDNE',
});
const TRANSCENDENTALS = Object.entries({ rcp: 'RCP', rsq: 'RSQ', sqrt: 'SQRT', log: 'LOG', exp2: 'EXP' });
const HALF_TRANSCENDENTALS = Object.entries({ G_FSQRT: 'SQRT', G_FLOG2: 'LOG', G_FEXP2: 'EXP' });
const BINARY = Object.entries({ [strict('FADD')]: 'ADD', [strict('FMUL')]: 'MUL', [MIN]: 'MIN', [MAX]: 'MAX' });
const IEEE_BINARY = Object.entries({ G_FMINIMUM: 'MINIMUM', G_FMAXIMUM: 'MAXIMUM' });

export const VECTOR_FORMS: readonly Form[] = [
  ...ROUNDINGS.flatMap(([operation, name]) => [
    ...widths(operation, `V_${name}`, 1, NARROW),
    ...widths(operation, `V_${name}`, 1, [64], since(7)),
  ]),
  ...TRANSCENDENTALS.flatMap(([operation, name]) =>
    widths(amdgcn(operation), `V_${name}`, 1, name === 'LOG' || name === 'EXP' ? NARROW : EVERY),
  ),
  ...HALF_TRANSCENDENTALS.flatMap(([operation, name]) => widths(operation, `V_${name}`, 1, [16])),
  ...widths(amdgcn('sin'), 'V_SIN', 1, NARROW),
  ...widths(amdgcn('cos'), 'V_COS', 1, NARROW),
  ...widths(amdgcn('fract'), 'V_FRACT', 1, EVERY),
  ...widths(amdgcn('frexp.mant'), 'V_FREXP_MANT', 1, EVERY),
  ...widths(amdgcn('rsq.clamp'), 'V_RSQ_CLAMP', 1, [32, 64], before(8)),
  ...widths(amdgcn('log.clamp'), 'V_LOG_CLAMP', 1, [32], before(8)),
  ...widths(amdgcn('rcp.legacy'), 'V_RCP_LEGACY', 1, [32], before(8)),
  ...widths(amdgcn('rsq.legacy'), 'V_RSQ_LEGACY', 1, [32], before(8)),
  ...widths('G_AMDGPU_RCP_IFLAG', 'V_RCP_IFLAG', 1, [32]),

  [strict('FADD'), 's64 s64 s64', 'V_ADD_F64_pseudo', since(12)],
  ['G_FMUL', 's64 s64 s64', 'V_MUL_F64_pseudo', since(12)],
  ...widths(MIN, 'V_MIN_NUM', 2, [64], since(12)),
  ...widths(MAX, 'V_MAX_NUM', 2, [64], since(12)),
  ...BINARY.flatMap(([operations, name]) => [
    ...widths(operations, `V_${name}`, 2, NARROW),
    ...widths(operations, `V_${name}`, 2, [64], before(12)),
  ]),
  ...IEEE_BINARY.flatMap(([operation, name]) => widths(operation, `V_${name}`, 2, EVERY, IEEE_MIN_MAX)),
  ...widths(strict('FSUB'), 'V_SUB', 2, NARROW),
  ...widths('G_AMDGPU_FMIN_LEGACY', 'V_MIN_LEGACY', 2, [32], before(8)),
  ...widths('G_AMDGPU_FMAX_LEGACY', 'V_MAX_LEGACY', 2, [32], before(8)),
  ...widths(amdgcn('fmul.legacy'), 'V_MUL_LEGACY', 2, [32]),
  [strict('FLDEXP'), 's16 s16 s16', 'V_LDEXP_F16'],
  [strict('FLDEXP'), 's32 s32 s32', 'V_LDEXP_F32'],
  [strict('FLDEXP'), 's64 s64 s32', 'V_LDEXP_F64'],
  [amdgcn('trig.preop'), 's64 s64 s32', 'V_TRIG_PREOP_F64'],

  [strict('FMA'), 's16 s16 s16 s16', 'V_FMA_F16_gfx9', since(9)],
  ...widths(strict('FMA'), 'V_FMA', 3, EVERY),
  ...widths(MAD, 'V_MAD', 3, [16], hasHalfMad),
  ...widths(MAD, 'V_MAD', 3, [32], hasFloatMad),
  ...widths(amdgcn('fma.legacy'), 'V_FMA_LEGACY', 3, [32], 'gfx10-3-insts'),
  ...widths(`G_AMDGPU_FMED3 ${amdgcn('fmed3')}`, 'V_MED3', 3, [16], since(9)),
  ...widths(`G_AMDGPU_FMED3 ${amdgcn('fmed3')}`, 'V_MED3', 3, [32]),
  [amdgcn('div.fixup'), 's16 s16 s16 s16', 'V_DIV_FIXUP_F16_gfx9', since(9)],
  ...widths(amdgcn('div.fixup'), 'V_DIV_FIXUP', 3, EVERY),
  ...['id', 'ma', 'sc', 'tc'].flatMap((part) =>
    widths(amdgcn(`cube${part}`), `V_CUBE${part.toUpperCase()}`, 3, [32], 'cube-insts'),
  ),

  ['G_FPEXT', 's32 s16', 'V_CVT_F32_F16'],
  ['G_FPEXT', 's64 s32', 'V_CVT_F64_F32'],
  ['G_FPTRUNC', 's16 s32', 'V_CVT_F16_F32'],
  ['G_FPTRUNC', 's32 s64', 'V_CVT_F32_F64'],
  ...Object.entries({ G_FPTOSI: 'I', G_FPTOUI: 'U' }).flatMap(([operation, letter]): Form[] => [
    [operation, 's16 s16', `V_CVT_${letter}16_F16`, HALVES],
    [operation, 's16 s32', `V_CVT_${letter}32_F32`, 'true16'],
    [operation, 's32 s32', `V_CVT_${letter}32_F32`],
    [operation, 's32 s64', `V_CVT_${letter}32_F64`],
  ]),
  [amdgcn('frexp.exp'), 's16 s16', 'V_FREXP_EXP_I16_F16', HALVES],
  [amdgcn('frexp.exp'), 's32 s32', 'V_FREXP_EXP_I32_F32'],
  [amdgcn('frexp.exp'), 's32 s64', 'V_FREXP_EXP_I32_F64'],
  [amdgcn('cvt.pkrtz'), 'v2s16 s32 s32', 'V_CVT_PKRTZ_F16_F32'],
  [amdgcn('cvt.pknorm.i16'), 'v2s16 s32 s32', 'V_CVT_PKNORM_I16_F32'],
  [amdgcn('cvt.pknorm.u16'), 'v2s16 s32 s32', 'V_CVT_PKNORM_U16_F32'],
  [amdgcn('cvt.pk.u8.f32'), 's32 s32 s32 s32', 'V_CVT_PK_U8_F32'],
];

/** These add into their result register, which has a shorter encoding. */
export const ACCUMULATING_FORMS: readonly Form[] = [
  ...widths('G_FMA', 'V_FMAC', 3, [16], since(10)),
  ...widths('G_FMA', 'V_FMAC', 3, [32], 'dl-insts'),
  ...widths('G_FMA', 'V_FMAC', 3, [64], 'fmacf64-inst'),
  ...widths(MAD, 'V_MAC', 3, [16], hasHalfMad),
  ...widths(MAD, 'V_MAC', 3, [32], hasFloatMad),
  ...widths(
    amdgcn('fma.legacy'),
    'V_FMAC_LEGACY',
    3,
    [32],
    (target) => target.has('gfx10-3-insts') && target.generation < 12,
  ),
];

export const PACKED_FORMS: readonly Form[] = [
  ...BINARY.map(([operations, name]): Form => [operations, 'v2s16 v2s16 v2s16', `V_PK_${name}_F16`]),
  ...IEEE_BINARY.map(([operation, name]): Form => [operation, 'v2s16 v2s16 v2s16', `V_PK_${name}_F16`, IEEE_MIN_MAX]),
  [strict('FMA'), 'v2s16 v2s16 v2s16 v2s16', 'V_PK_FMA_F16'],
  [strict('FADD'), 'v2s32 v2s32 v2s32', 'V_PK_ADD_F32', 'packed-fp32-ops'],
  [strict('FMUL'), 'v2s32 v2s32 v2s32', 'V_PK_MUL_F32', 'packed-fp32-ops'],
  [strict('FMA'), 'v2s32 v2s32 v2s32 v2s32', 'V_PK_FMA_F32', 'packed-fp32-ops'],
];

export const SCALAR_FORMS: readonly Form[] = [
  ...ROUNDINGS.flatMap(([operation, name]) => widths(operation, `S_${name}`, 1, NARROW, 'salu-float')),
  ...[...BINARY, [strict('FSUB'), 'SUB']].flatMap(([operations, name]) =>
    widths(operations, `S_${name}`, 2, NARROW, 'salu-float'),
  ),
  ...IEEE_BINARY.flatMap(([operation, name]) => widths(operation, `S_${name}`, 2, NARROW, since(12))),
  ...widths(strict('FMA'), 'S_FMAC', 3, NARROW, 'salu-float'),
  ['G_FPEXT', 's32 s16', 'S_CVT_F32_F16', 'salu-float'],
  ['G_FPTRUNC', 's16 s32', 'S_CVT_F16_F32', 'salu-float'],
  ['G_FPTOSI', 's32 s32', 'S_CVT_I32_F32', 'salu-float'],
  ['G_FPTOUI', 's32 s32', 'S_CVT_U32_F32', 'salu-float'],
  ['G_FPTOSI', 's16 s32', 'S_CVT_I32_F32', 'salu-float'],
  ['G_FPTOUI', 's16 s32', 'S_CVT_U32_F32', 'salu-float'],
  ['G_SITOFP', 's32 s32', 'S_CVT_F32_I32', 'salu-float'],
  ['G_UITOFP', 's32 s32', 'S_CVT_F32_U32', 'salu-float'],
  [amdgcn('cvt.pkrtz'), 'v2s16 s32 s32', 'S_CVT_PK_RTZ_F16_F32', 'salu-float'],
];

export const SCALAR_TRANSCENDENTAL_FORMS: readonly Form[] = [
  ...TRANSCENDENTALS.flatMap(([operation, name]) =>
    widths(amdgcn(operation), `V_S_${name}`, 1, NARROW, 'pseudo-scalar-trans'),
  ),
  ...HALF_TRANSCENDENTALS.flatMap(([operation, name]) =>
    widths(operation, `V_S_${name}`, 1, name === 'SQRT' ? NARROW : [16], 'pseudo-scalar-trans'),
  ),
];
