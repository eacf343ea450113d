// Intrinsics and AMDGPU's own generic opcodes, each of which stands for one machine operation.
import { finishDivision, scaleForDivision } from '../arithmetic/float-functions.ts';
import { clamp, fusedMultiplyAdd } from '../arithmetic/floats.ts';
import { multiply } from '../arithmetic/integers.ts';
import { notModelled } from '../stops.ts';
import { elementwise } from './generic-arithmetic.ts';
import { machineOperation } from './machine-operations.ts';
import { argumentsOf, inFloatMode, mapValues, resultOf } from './meaning.ts';
import type { MeaningTable } from './meaning.ts';

/** `#` is the width of the first argument. */
const MACHINE_NAMES: Readonly<Record<string, string>> = {
  'llvm.amdgcn.sqrt': 'SQRT_F#',
  'llvm.amdgcn.rsq': 'RSQ_F#',
  'llvm.amdgcn.exp2': 'EXP_F#',
  'llvm.amdgcn.log': 'LOG_F#',
  'llvm.amdgcn.sin': 'SIN_F#',
  'llvm.amdgcn.cos': 'COS_F#',
  'llvm.amdgcn.fract': 'FRACT_F#',
  'llvm.amdgcn.frexp.mant': 'FREXP_MANT_F#',
  'llvm.amdgcn.frexp.exp': 'FREXP_EXP_I32_F#',
  'llvm.amdgcn.class': 'CMP_CLASS_F#',
  'llvm.amdgcn.sffbh': 'FFBH_I32',
  'llvm.amdgcn.mul.i24': 'MUL_I32_I24',
  'llvm.amdgcn.mul.u24': 'MUL_U32_U24',
  'llvm.amdgcn.mulhi.i24': 'MUL_HI_I32_I24',
  'llvm.amdgcn.mulhi.u24': 'MUL_HI_U32_U24',
  'llvm.amdgcn.perm': 'PERM_B32',
  'llvm.amdgcn.fmed3': 'MED3_F#',
  'llvm.amdgcn.fmad.ftz': 'MAD_F#',
  G_AMDGPU_FMED3: 'MED3_F#',
  G_AMDGPU_FMIN_LEGACY: 'MIN_LEGACY_F#',
  G_AMDGPU_FMAX_LEGACY: 'MAX_LEGACY_F#',
  G_AMDGPU_SMED3: 'MED3_I#',
  G_AMDGPU_UMED3: 'MED3_U#',
  ...Object.fromEntries([0, 1, 2, 3].map((byte) => [`G_AMDGPU_CVT_F32_UBYTE${byte}`, `CVT_F32_UBYTE${byte}`])),
};

export const TARGET_OPERATIONS: MeaningTable = {
  ...mapValues(MACHINE_NAMES, (name) =>
    elementwise((to, instruction, wave) => {
      const operation = machineOperation(name.replace('#', String(instruction.sources[0].bits)));
      return operation && to <= operation.resultWidth
        ? operation.compute(wave)
        : notModelled(`${instruction.operation} of this size`);
    }),
  ),
  G_AMDGPU_CVT_PK_I16_I32: (wave, instruction) => {
    const [low, high] = argumentsOf(instruction).map((operand) => wave.reader(operand));
    const pack = machineOperation('CVT_PK_I16_I32')!.compute(wave);
    wave.write(resultOf(instruction), (lane) => pack(32, low(lane), high(lane)));
  },
  G_AMDGPU_CLAMP: elementwise((_, __, wave) => inFloatMode(clamp, wave)),
  G_AMDGPU_S_MUL_U64_U32: elementwise(() => multiply),
  G_AMDGPU_S_MUL_I64_I32: elementwise(() => multiply),
  'llvm.amdgcn.div.scale': elementwise((_, instruction) => {
    const choice = argumentsOf(instruction)[2];
    const takesNumerator = choice.kind === 'immediate' && choice.value !== 0n;
    return scaleForDivision.map(
      (step) => (width, numerator, denominator) => step(width, takesNumerator ? numerator : denominator),
    );
  }),
  'llvm.amdgcn.div.fmas': elementwise(() => (width, a, b, c) => fusedMultiplyAdd(width, a, b, c)),
  'llvm.amdgcn.div.fixup': elementwise((_, __, wave) => inFloatMode(finishDivision, wave)),
};
