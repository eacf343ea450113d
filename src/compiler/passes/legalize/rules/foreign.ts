import { rule } from '../context.ts';

/** Generic opcodes that other targets use, and for which the AMDGPU legalizer has nothing. */
const FOREIGN_OPCODES = `ABDS ABDU UAVGFLOOR UAVGCEIL SAVGFLOOR SAVGCEIL SCMP UCMP TRUNC_SSAT_S TRUNC_SSAT_U TRUNC_USAT_U
  SMULFIX UMULFIX SMULFIXSAT UMULFIXSAT SDIVFIX UDIVFIX SDIVFIXSAT UDIVFIXSAT STRICT_FDIV STRICT_FREM STRICT_FSQRT
  CONSTANT_FOLD_BARRIER EXTRACT_SUBVECTOR INSERT_SUBVECTOR VECTOR_COMPRESS
  VECREDUCE_FADD VECREDUCE_SEQ_FADD VECREDUCE_SEQ_FMUL`;

export const foreignOpcode = rule({
  id: 'legalize.foreign-opcode',
  opcodes: FOREIGN_OPCODES.split(/\s+/).map((name) => `G_${name}`),
  reject: (root) => `LLVM does not legalize ${root.opcode} for AMD GPUs, whatever its types.`,
});
