// Opcodes for which the rules before this one are all that LLVM has.
import type { GenericOpcode } from '../../../mir/names.ts';
import { ANY_VECTOR } from '../../../mir/type-tests.ts';
import { typed } from '../../../rewrite/guards.ts';
import { bankOf } from '../../../target/register-classes.ts';
import { rule } from '../context.ts';
import type { SelectRule } from '../context.ts';
import { noFormRule } from './forms.ts';

// prettier-ignore
const COMPLETE: readonly GenericOpcode[] = [
  'G_MUL', 'G_UMULH', 'G_SMULH', 'G_UADDSAT', 'G_USUBSAT', 'G_SADDSAT', 'G_SSUBSAT', 'G_SMIN', 'G_SMAX', 'G_UMIN',
  'G_UMAX', 'G_ABS', 'G_AMDGPU_SMED3', 'G_AMDGPU_UMED3', 'G_AND', 'G_OR', 'G_XOR', 'G_SHL', 'G_LSHR', 'G_ASHR',
  'G_FSHR', 'G_CTPOP', 'G_CTLZ_ZERO_UNDEF', 'G_CTTZ_ZERO_UNDEF', 'G_AMDGPU_FFBH_U32', 'G_AMDGPU_FFBL_B32', 'G_BSWAP',
  'G_BITREVERSE', 'G_ICMP', 'G_SELECT', 'G_BRCOND', 'G_CONSTANT', 'G_FCONSTANT', 'G_FRAME_INDEX', 'G_TRUNC', 'G_ANYEXT',
  'G_SEXT', 'G_ZEXT', 'G_SEXT_INREG', 'G_PTRMASK', 'G_MERGE_VALUES', 'G_CONCAT_VECTORS', 'G_BUILD_VECTOR',
  'G_BUILD_VECTOR_TRUNC', 'G_EXTRACT', 'G_INSERT', 'G_EXTRACT_VECTOR_ELT', 'G_INSERT_VECTOR_ELT',
];

/** The legalizer or bank selection always replaces these. */
// prettier-ignore
const NEVER_SELECTED: readonly GenericOpcode[] = [
  'G_SDIV', 'G_UDIV', 'G_SREM', 'G_UREM', 'G_SDIVREM', 'G_UDIVREM', 'G_ABDS', 'G_ABDU', 'G_UAVGFLOOR', 'G_UAVGCEIL',
  'G_SAVGFLOOR', 'G_SAVGCEIL', 'G_FSHL', 'G_ROTL', 'G_ROTR', 'G_SCMP', 'G_UCMP', 'G_SADDO', 'G_SADDE', 'G_SSUBO',
  'G_SSUBE', 'G_UMULO', 'G_SMULO', 'G_USHLSAT', 'G_SSHLSAT', 'G_CTLZ', 'G_CTTZ', 'G_SHUFFLE_VECTOR', 'G_ADDRSPACE_CAST',
  'G_DYN_STACKALLOC', 'G_STACKSAVE', 'G_BRINDIRECT', 'G_BRJT', 'G_AMDGPU_S_MUL_I64_I32', 'G_AMDGPU_S_MUL_U64_U32',
];

export const rejectionRules: readonly SelectRule[] = [
  noFormRule('no-instruction', COMPLETE),
  rule({
    id: 'select.add.vector-type',
    opcodes: ['G_ADD', 'G_SUB', 'G_PTR_ADD'],
    guards: [typed(0, ANY_VECTOR)],
    reject: (root) =>
      `Only pairs of 16 bits in a VGPR are added as a vector, and this is ${root.type(0)} on ${bankOf(root.register(0))}.`,
  }),
  rule({
    id: 'select.not-legal',
    opcodes: NEVER_SELECTED,
    reject: (root) => `No instruction does ${root.opcode}; an earlier pass has to replace it.`,
  }),
];
