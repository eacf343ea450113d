// Opcodes for which the rules before this one are all that LLVM has.
import { bankOf } from '../../../target/register-classes.ts';
import { rule } from '../context.ts';
import type { SelectRule } from '../context.ts';
import { noFormRule } from './forms.ts';

const names = (text: string): string[] =>
  text
    .trim()
    .split(/\s+/)
    .map((name) => `G_${name}`);

const COMPLETE = names(`
  MUL UMULH SMULH UADDSAT USUBSAT SADDSAT SSUBSAT SMIN SMAX UMIN UMAX ABS AMDGPU_SMED3 AMDGPU_UMED3
  AND OR XOR SHL LSHR ASHR FSHR CTPOP CTLZ_ZERO_UNDEF CTTZ_ZERO_UNDEF AMDGPU_FFBH_U32 AMDGPU_FFBL_B32 BSWAP BITREVERSE
  ICMP SELECT BRCOND CONSTANT FCONSTANT FRAME_INDEX TRUNC ANYEXT SEXT ZEXT SEXT_INREG PTRMASK
  MERGE_VALUES CONCAT_VECTORS BUILD_VECTOR BUILD_VECTOR_TRUNC EXTRACT INSERT EXTRACT_VECTOR_ELT INSERT_VECTOR_ELT`);

/** The legalizer or bank selection always replaces these. */
const NEVER_SELECTED = names(`
  SDIV UDIV SREM UREM SDIVREM UDIVREM ABDS ABDU UAVGFLOOR UAVGCEIL SAVGFLOOR SAVGCEIL FSHL ROTL ROTR SCMP UCMP
  SADDO SADDE SSUBO SSUBE UMULO SMULO USHLSAT SSHLSAT CTLZ CTTZ SHUFFLE_VECTOR ADDRSPACE_CAST DYN_STACKALLOC STACKSAVE
  BRINDIRECT BRJT AMDGPU_S_MUL_I64_I32 AMDGPU_S_MUL_U64_U32`);

export const rejectionRules: readonly SelectRule[] = [
  noFormRule('no-instruction', COMPLETE),
  rule({
    id: 'select.add.vector-type',
    opcodes: names('ADD SUB PTR_ADD'),
    match: (root) => (root.type(0).isVector ? root : undefined),
    reject: (root) =>
      `Only pairs of 16 bits in a VGPR are added as a vector, and this is ${root.type(0)} on ${bankOf(root.register(0))}.`,
  }),
  rule({
    id: 'select.not-legal',
    opcodes: NEVER_SELECTED,
    reject: (root) => `No instruction does ${root.opcode}; an earlier pass has to replace it.`,
  }),
];
