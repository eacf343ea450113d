import type { GenericOpcode } from '../../../mir/names.ts';
import { rule } from '../context.ts';

/** Generic opcodes that other targets use, and for which the AMDGPU legalizer has nothing. */
const FOREIGN_OPCODES: readonly GenericOpcode[] = [
  'G_ABDS',
  'G_ABDU',
  'G_UAVGFLOOR',
  'G_UAVGCEIL',
  'G_SAVGFLOOR',
  'G_SAVGCEIL',
  'G_SCMP',
  'G_UCMP',
  'G_TRUNC_SSAT_S',
  'G_TRUNC_SSAT_U',
  'G_TRUNC_USAT_U',
  'G_SMULFIX',
  'G_UMULFIX',
  'G_SMULFIXSAT',
  'G_UMULFIXSAT',
  'G_SDIVFIX',
  'G_UDIVFIX',
  'G_SDIVFIXSAT',
  'G_UDIVFIXSAT',
  'G_STRICT_FDIV',
  'G_STRICT_FREM',
  'G_STRICT_FSQRT',
  'G_CONSTANT_FOLD_BARRIER',
  'G_EXTRACT_SUBVECTOR',
  'G_INSERT_SUBVECTOR',
  'G_VECTOR_COMPRESS',
  'G_VECREDUCE_FADD',
  'G_VECREDUCE_SEQ_FADD',
  'G_VECREDUCE_SEQ_FMUL',
];

export const foreignOpcode = rule({
  id: 'legalize.foreign-opcode',
  opcodes: FOREIGN_OPCODES,
  reject: (root) => `LLVM does not legalize ${root.opcode} for AMD GPUs, whatever its types.`,
});
