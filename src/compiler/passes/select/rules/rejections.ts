// Opcodes for which the rules before this one are all that LLVM has.
import type { Instruction } from '../../../mir/instruction.ts';
import { bankOf } from '../../../target/register-classes.ts';
import { rule } from '../context.ts';
import type { SelectRule } from '../context.ts';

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

function describeOperands(root: Instruction): string {
  const kinds = [...root.results, ...root.sources].map(
    (register) => `${register.type} on ${bankOf(register) ?? 'no bank'}`,
  );
  return [...new Set(kinds)].join(' and ');
}

export const rejectionRules: readonly SelectRule[] = [
  rule({
    id: 'select.no-instruction',
    opcodes: [...COMPLETE, ...names('ADD SUB PTR_ADD')],
    // LLVM takes a scalar add of any other width for a 64-bit one, and makes nonsense of it.
    match: (root) => (COMPLETE.includes(root.opcode) || root.type(0).isVector ? root : undefined),
    reject: (root, { target }) =>
      `LLVM has no ${target.name} instruction for this ${root.opcode} with ${describeOperands(root)}.`,
  }),
  rule({
    id: 'select.not-legal',
    opcodes: NEVER_SELECTED,
    reject: (root) => `No instruction does ${root.opcode}; an earlier pass has to replace it.`,
  }),
];
