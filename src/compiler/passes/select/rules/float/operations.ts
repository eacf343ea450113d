// The floating-point operations that are one instruction, by type and GPU.
import { S16, S32, S64, V2S16, V2S32 } from '../../../../mir/types.ts';
import { before, since, targetHas } from '../../../../rewrite/guards.ts';
import { HALF_REGISTERS, WHOLE_REGISTERS } from '../../guards.ts';
import { binary, ternary, unary } from '../forms.ts';
import type { Form } from '../forms.ts';

export const MIN = ['G_FMINNUM', 'G_FMINNUM_IEEE'] as const;
export const MAX = ['G_FMAXNUM', 'G_FMAXNUM_IEEE'] as const;
export const MUL = ['G_FMUL', 'G_STRICT_FMUL'] as const;
const ADD = ['G_FADD', 'G_STRICT_FADD'] as const;
const SUB = ['G_FSUB', 'G_STRICT_FSUB'] as const;
const FMA = ['G_FMA', 'G_STRICT_FMA'] as const;
const LDEXP = ['G_FLDEXP', 'G_STRICT_FLDEXP'] as const;
const MAD = ['G_FMAD', 'llvm.amdgcn.fmad.ftz'] as const;
const MEDIAN = ['G_AMDGPU_FMED3', 'llvm.amdgcn.fmed3'] as const;

export const HALVES = '16-bit-insts';
export const IEEE_MIN_MAX = 'ieee-minimum-maximum-insts';
export const NEWER_DOUBLES = since(12, 'the double-precision instructions of generation 12');
export const HAS_HALF_MEDIAN = since(9, 'a median of halves');
const OLDER_DOUBLES = before(12, 'the double-precision instructions that generation 12 replaced');
const NEWER_HALVES = since(9, 'the half-precision instructions of generation 9');
const LEGACY = before(8, 'the clamping and legacy instructions that generation 8 dropped');

const ROUNDINGS = [
  ['G_FCEIL', 'CEIL'],
  ['G_FFLOOR', 'FLOOR'],
  ['G_INTRINSIC_TRUNC', 'TRUNC'],
  ['G_INTRINSIC_ROUNDEVEN', 'RNDNE'],
] as const;

const BINARY = [
  [ADD, 'ADD'],
  [MUL, 'MUL'],
  [MIN, 'MIN'],
  [MAX, 'MAX'],
] as const;

const IEEE_BINARY = [
  ['G_FMINIMUM', 'MINIMUM'],
  ['G_FMAXIMUM', 'MAXIMUM'],
] as const;

/** On halves, the instructions are exact enough for the generic operations too. */
const HALF_TRANSCENDENTALS = [
  ['llvm.amdgcn.rcp', 'RCP'],
  ['llvm.amdgcn.rsq', 'RSQ'],
  [['G_FSQRT', 'llvm.amdgcn.sqrt'], 'SQRT'],
  [['G_FLOG2', 'llvm.amdgcn.log'], 'LOG'],
  [['G_FEXP2', 'llvm.amdgcn.exp2'], 'EXP'],
] as const;

export const TO_INTEGER = [
  ['G_FPTOSI', 'I'],
  ['G_FPTOUI', 'U'],
] as const;

export const FROM_INTEGER = [
  ['G_SITOFP', 'I'],
  ['G_UITOFP', 'U'],
] as const;

export const VECTOR_FORMS: readonly Form[] = [
  ...ROUNDINGS.flatMap(([operation, name]): Form[] => [
    [operation, unary(S16), `V_${name}_F16_e64`, HALVES],
    [operation, unary(S32), `V_${name}_F32_e64`],
    [operation, unary(S64), `V_${name}_F64_e64`, since(7, 'rounding of doubles')],
  ]),
  ...HALF_TRANSCENDENTALS.map(([operations, name]): Form => [operations, unary(S16), `V_${name}_F16_e64`, HALVES]),
  ['llvm.amdgcn.rcp', unary(S32), 'V_RCP_F32_e64'],
  ['llvm.amdgcn.rcp', unary(S64), 'V_RCP_F64_e64'],
  ['llvm.amdgcn.rsq', unary(S32), 'V_RSQ_F32_e64'],
  ['llvm.amdgcn.rsq', unary(S64), 'V_RSQ_F64_e64'],
  ['llvm.amdgcn.sqrt', unary(S32), 'V_SQRT_F32_e64'],
  ['llvm.amdgcn.sqrt', unary(S64), 'V_SQRT_F64_e64'],
  ['llvm.amdgcn.log', unary(S32), 'V_LOG_F32_e64'],
  ['llvm.amdgcn.exp2', unary(S32), 'V_EXP_F32_e64'],
  ['llvm.amdgcn.sin', unary(S16), 'V_SIN_F16_e64', HALVES],
  ['llvm.amdgcn.sin', unary(S32), 'V_SIN_F32_e64'],
  ['llvm.amdgcn.cos', unary(S16), 'V_COS_F16_e64', HALVES],
  ['llvm.amdgcn.cos', unary(S32), 'V_COS_F32_e64'],
  ['llvm.amdgcn.fract', unary(S16), 'V_FRACT_F16_e64', HALVES],
  ['llvm.amdgcn.fract', unary(S32), 'V_FRACT_F32_e64'],
  ['llvm.amdgcn.fract', unary(S64), 'V_FRACT_F64_e64'],
  ['llvm.amdgcn.frexp.mant', unary(S16), 'V_FREXP_MANT_F16_e64', HALVES],
  ['llvm.amdgcn.frexp.mant', unary(S32), 'V_FREXP_MANT_F32_e64'],
  ['llvm.amdgcn.frexp.mant', unary(S64), 'V_FREXP_MANT_F64_e64'],
  ['llvm.amdgcn.rsq.clamp', unary(S32), 'V_RSQ_CLAMP_F32_e64', LEGACY],
  ['llvm.amdgcn.rsq.clamp', unary(S64), 'V_RSQ_CLAMP_F64_e64', LEGACY],
  ['llvm.amdgcn.log.clamp', unary(S32), 'V_LOG_CLAMP_F32_e64', LEGACY],
  ['llvm.amdgcn.rcp.legacy', unary(S32), 'V_RCP_LEGACY_F32_e64', LEGACY],
  ['llvm.amdgcn.rsq.legacy', unary(S32), 'V_RSQ_LEGACY_F32_e64', LEGACY],
  ['G_AMDGPU_RCP_IFLAG', unary(S32), 'V_RCP_IFLAG_F32_e64'],

  [ADD, binary(S64), 'V_ADD_F64_pseudo_e64', NEWER_DOUBLES],
  ['G_FMUL', binary(S64), 'V_MUL_F64_pseudo_e64', NEWER_DOUBLES],
  [MIN, binary(S64), 'V_MIN_NUM_F64_e64', NEWER_DOUBLES],
  [MAX, binary(S64), 'V_MAX_NUM_F64_e64', NEWER_DOUBLES],
  ...BINARY.flatMap(([operations, name]): Form[] => [
    [operations, binary(S16), `V_${name}_F16_e64`, HALVES],
    [operations, binary(S32), `V_${name}_F32_e64`],
    [operations, binary(S64), `V_${name}_F64_e64`, OLDER_DOUBLES],
  ]),
  ...IEEE_BINARY.flatMap(([operation, name]): Form[] => [
    [operation, binary(S16), `V_${name}_F16_e64`, IEEE_MIN_MAX],
    [operation, binary(S32), `V_${name}_F32_e64`, IEEE_MIN_MAX],
    [operation, binary(S64), `V_${name}_F64_e64`, IEEE_MIN_MAX],
  ]),
  [SUB, binary(S16), 'V_SUB_F16_e64', HALVES],
  [SUB, binary(S32), 'V_SUB_F32_e64'],
  ['G_AMDGPU_FMIN_LEGACY', binary(S32), 'V_MIN_LEGACY_F32_e64', LEGACY],
  ['G_AMDGPU_FMAX_LEGACY', binary(S32), 'V_MAX_LEGACY_F32_e64', LEGACY],
  ['llvm.amdgcn.fmul.legacy', binary(S32), 'V_MUL_LEGACY_F32_e64'],
  [LDEXP, binary(S16), 'V_LDEXP_F16_e64'],
  [LDEXP, binary(S32), 'V_LDEXP_F32_e64'],
  [LDEXP, [S64, S64, S32], 'V_LDEXP_F64_e64'],
  ['llvm.amdgcn.trig.preop', [S64, S64, S32], 'V_TRIG_PREOP_F64_e64'],

  [FMA, ternary(S16), 'V_FMA_F16_gfx9_e64', NEWER_HALVES],
  [FMA, ternary(S16), 'V_FMA_F16_e64', HALVES],
  [FMA, ternary(S32), 'V_FMA_F32_e64'],
  [FMA, ternary(S64), 'V_FMA_F64_e64'],
  [MAD, ternary(S16), 'V_MAD_F16_e64', HALVES],
  [MAD, ternary(S32), 'V_MAD_F32_e64', 'mad-mac-f32-insts'],
  ['llvm.amdgcn.fma.legacy', ternary(S32), 'V_FMA_LEGACY_F32_e64', 'gfx10-3-insts'],
  [MEDIAN, ternary(S16), 'V_MED3_F16_e64', HAS_HALF_MEDIAN],
  [MEDIAN, ternary(S32), 'V_MED3_F32_e64'],
  ['llvm.amdgcn.div.fixup', ternary(S16), 'V_DIV_FIXUP_F16_gfx9_e64', NEWER_HALVES],
  ['llvm.amdgcn.div.fixup', ternary(S16), 'V_DIV_FIXUP_F16_e64', HALVES],
  ['llvm.amdgcn.div.fixup', ternary(S32), 'V_DIV_FIXUP_F32_e64'],
  ['llvm.amdgcn.div.fixup', ternary(S64), 'V_DIV_FIXUP_F64_e64'],
  ['llvm.amdgcn.cubeid', ternary(S32), 'V_CUBEID_F32_e64', 'cube-insts'],
  ['llvm.amdgcn.cubema', ternary(S32), 'V_CUBEMA_F32_e64', 'cube-insts'],
  ['llvm.amdgcn.cubesc', ternary(S32), 'V_CUBESC_F32_e64', 'cube-insts'],
  ['llvm.amdgcn.cubetc', ternary(S32), 'V_CUBETC_F32_e64', 'cube-insts'],

  ['G_FPEXT', [S32, S16], 'V_CVT_F32_F16_e64'],
  ['G_FPEXT', [S64, S32], 'V_CVT_F64_F32_e64'],
  ['G_FPTRUNC', [S16, S32], 'V_CVT_F16_F32_e64'],
  ['G_FPTRUNC', [S32, S64], 'V_CVT_F32_F64_e64'],
  ...TO_INTEGER.flatMap(([operation, letter]): Form[] => [
    [operation, [S16, S16], `V_CVT_${letter}16_F16_e64`, HALVES],
    [operation, [S16, S32], `V_CVT_${letter}32_F32_e64`, 'true16', WHOLE_REGISTERS],
    [operation, [S32, S32], `V_CVT_${letter}32_F32_e64`],
    [operation, [S32, S64], `V_CVT_${letter}32_F64_e64`],
  ]),
  ['llvm.amdgcn.frexp.exp', [S16, S16], 'V_FREXP_EXP_I16_F16_e64', HALVES],
  ['llvm.amdgcn.frexp.exp', [S32, S32], 'V_FREXP_EXP_I32_F32_e64'],
  ['llvm.amdgcn.frexp.exp', [S32, S64], 'V_FREXP_EXP_I32_F64_e64'],
  ['llvm.amdgcn.cvt.pkrtz', [V2S16, S32, S32], 'V_CVT_PKRTZ_F16_F32_e64'],
  ['llvm.amdgcn.cvt.pknorm.i16', [V2S16, S32, S32], 'V_CVT_PKNORM_I16_F32_e64'],
  ['llvm.amdgcn.cvt.pknorm.u16', [V2S16, S32, S32], 'V_CVT_PKNORM_U16_F32_e64'],
  ['llvm.amdgcn.cvt.pk.u8.f32', ternary(S32), 'V_CVT_PK_U8_F32_e64'],
];

/** These write 32 bits, where the result is a 16-bit VGPR. */
export const LOW_HALF_FORMS = TO_INTEGER.map(([operation, letter]): Form => [
  operation,
  [S16, S32],
  `V_CVT_${letter}32_F32_e64`,
  HALF_REGISTERS,
]);

/** These add into their result register, which has a shorter encoding. */
export const ACCUMULATING_FORMS: readonly Form[] = [
  ['G_FMA', ternary(S16), 'V_FMAC_F16_e64', since(10, 'V_FMAC_F16_e64')],
  ['G_FMA', ternary(S32), 'V_FMAC_F32_e64', 'dl-insts'],
  ['G_FMA', ternary(S64), 'V_FMAC_F64_e64', 'fmacf64-inst'],
  [MAD, ternary(S16), 'V_MAC_F16_e64', HALVES],
  [MAD, ternary(S32), 'V_MAC_F32_e64', 'mad-mac-f32-insts'],
  [
    'llvm.amdgcn.fma.legacy',
    ternary(S32),
    'V_FMAC_LEGACY_F32_e64',
    targetHas('V_FMAC_LEGACY_F32_e64', (target) => target.has('gfx10-3-insts') && target.generation < 12),
  ],
];

export const PACKED_FORMS: readonly Form[] = [
  ...BINARY.map(([operations, name]): Form => [operations, binary(V2S16), `V_PK_${name}_F16`]),
  ...IEEE_BINARY.map(([operation, name]): Form => [operation, binary(V2S16), `V_PK_${name}_F16`, IEEE_MIN_MAX]),
  [FMA, ternary(V2S16), 'V_PK_FMA_F16'],
  [ADD, binary(V2S32), 'V_PK_ADD_F32', 'packed-fp32-ops'],
  [MUL, binary(V2S32), 'V_PK_MUL_F32', 'packed-fp32-ops'],
  [FMA, ternary(V2S32), 'V_PK_FMA_F32', 'packed-fp32-ops'],
];

const SCALAR_IEEE_MIN_MAX = since(12, 'scalar minimums and maximums that pass NaNs on');

export const SCALAR_FORMS: readonly Form[] = [
  ...ROUNDINGS.flatMap(([operation, name]): Form[] => [
    [operation, unary(S16), `S_${name}_F16`, 'salu-float'],
    [operation, unary(S32), `S_${name}_F32`, 'salu-float'],
  ]),
  ...[...BINARY, [SUB, 'SUB'] as const].flatMap(([operations, name]): Form[] => [
    [operations, binary(S16), `S_${name}_F16`, 'salu-float'],
    [operations, binary(S32), `S_${name}_F32`, 'salu-float'],
  ]),
  ...IEEE_BINARY.flatMap(([operation, name]): Form[] => [
    [operation, binary(S16), `S_${name}_F16`, SCALAR_IEEE_MIN_MAX],
    [operation, binary(S32), `S_${name}_F32`, SCALAR_IEEE_MIN_MAX],
  ]),
  [FMA, ternary(S16), 'S_FMAC_F16', 'salu-float'],
  [FMA, ternary(S32), 'S_FMAC_F32', 'salu-float'],
  ['G_FPEXT', [S32, S16], 'S_CVT_F32_F16', 'salu-float'],
  ['G_FPTRUNC', [S16, S32], 'S_CVT_F16_F32', 'salu-float'],
  ...TO_INTEGER.flatMap(([operation, letter]): Form[] => [
    [operation, [S16, S32], `S_CVT_${letter}32_F32`, 'salu-float'],
    [operation, [S32, S32], `S_CVT_${letter}32_F32`, 'salu-float'],
  ]),
  ...FROM_INTEGER.map(([operation, letter]): Form => [operation, unary(S32), `S_CVT_F32_${letter}32`, 'salu-float']),
  ['llvm.amdgcn.cvt.pkrtz', [V2S16, S32, S32], 'S_CVT_PK_RTZ_F16_F32', 'salu-float'],
];

export const SCALAR_TRANSCENDENTAL_FORMS: readonly Form[] = [
  ['llvm.amdgcn.rcp', unary(S32), 'V_S_RCP_F32_e64', 'pseudo-scalar-trans'],
  ['llvm.amdgcn.rsq', unary(S32), 'V_S_RSQ_F32_e64', 'pseudo-scalar-trans'],
  [['G_FSQRT', 'llvm.amdgcn.sqrt'], unary(S32), 'V_S_SQRT_F32_e64', 'pseudo-scalar-trans'],
  ['llvm.amdgcn.log', unary(S32), 'V_S_LOG_F32_e64', 'pseudo-scalar-trans'],
  ['llvm.amdgcn.exp2', unary(S32), 'V_S_EXP_F32_e64', 'pseudo-scalar-trans'],
];

export const SCALAR_HALF_TRANSCENDENTAL_FORMS = HALF_TRANSCENDENTALS.map(([operations, name]): Form => [
  operations,
  unary(S16),
  `V_S_${name}_F16_e64`,
  'pseudo-scalar-trans',
]);
