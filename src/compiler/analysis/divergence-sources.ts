// Instructions whose results are divergent, or uniform, whatever their inputs are.
import type { Instruction } from '../mir/instruction.ts';
import { isRegisterOperand } from '../mir/operands.ts';
import type { Register } from '../mir/registers.ts';
import { AddressSpace } from '../mir/types.ts';
import { intrinsicInfo } from '../target/intrinsics.ts';
import { infoOf, perOpcode } from '../target/opcodes.ts';
import { bankOf } from '../target/register-classes.ts';

const READS_ONE_LANE = new Set(['V_READLANE_B32', 'V_READFIRSTLANE_B32', 'SI_RESTORE_S32_FROM_VGPR']);
const GENERIC_LOADS = new Set(['G_LOAD', 'G_ZEXTLOAD', 'G_SEXTLOAD']);
const GENERIC_ATOMIC = /^G_(ATOMIC|AMDGPU_ATOMIC_CMPXCHG|AMDGPU_BUFFER_ATOMIC_)/;
const MOVES =
  /^(COPY|WWM_COPY|[SV]_MOV_B(16|32|64)(_(t16_)?e(32|64)|_PSEUDO|_IMM_PSEUDO)?|V_ACCVGPR_(WRITE|READ|MOV)_B32(_e64)?)$/;

const isGenericAtomic = perOpcode((opcode) => GENERIC_ATOMIC.test(opcode));
const isMove = perOpcode((opcode) => MOVES.test(opcode));

/** Builds the sentence that says why an instruction's results differ between lanes. */
export type Reason = () => string;

/** `inherits` leaves it to the instruction's inputs. */
export type Tendency = 'uniform' | 'inherits' | Reason;

const ATOMIC: Reason = () => 'Lanes take turns at an atomic operation, so each gets its own answer.';

function ofLoad({ memory }: Instruction): Tendency {
  const { flat, private: scratch } = AddressSpace;
  if (memory.length > 0 && memory.every(({ addressSpace }) => addressSpace !== flat && addressSpace !== scratch)) {
    return 'inherits';
  }
  return () => 'It may read private memory, where each lane has its own value at the same address.';
}

function ofGeneric(instruction: Instruction): Tendency {
  const { opcode, operation } = instruction;
  if (GENERIC_LOADS.has(opcode)) return ofLoad(instruction);
  if (isGenericAtomic(instruction)) return ATOMIC;
  const info = operation === opcode ? undefined : intrinsicInfo(operation);
  if (info?.isSourceOfDivergence) return () => `${operation} gives each lane its own value.`;
  return info?.isAlwaysUniform ? 'uniform' : 'inherits';
}

function holdsLanes(register: Register): boolean {
  return (bankOf(register) ?? 'sgpr') !== 'sgpr';
}

export function tendencyOf(instruction: Instruction): Tendency {
  const { opcode, operands } = instruction;
  const info = infoOf(instruction);
  if (info.isNeverUniform) return () => `${opcode} acts on each lane in its own way.`;
  if (instruction.isGeneric) return ofGeneric(instruction);
  if (READS_ONE_LANE.has(opcode)) return 'uniform';
  if (isMove(instruction)) {
    const source = operands[1];
    if (source?.kind !== 'register' || source.register.isVirtual) return 'inherits';
    return holdsLanes(source.register)
      ? () => `It arrives in ${source.register}, which has a value for each lane.`
      : 'uniform';
  }
  if (info.isAtomicWithResult || info.isAtomicWithoutResult) return ATOMIC;
  if (info.FLAT && info.mayLoad) return ofLoad(instruction);
  for (const operand of operands) {
    if (!isRegisterOperand(operand) || operand.isDef || operand.isUndef || !holdsLanes(operand.register)) continue;
    return () => `It reads ${operand.register}, which has a value for each lane.`;
  }
  return 'inherits';
}
