import type { Instruction } from '../../../mir/instruction.ts';
import { throughCopies } from '../../../mir/look.ts';
import { isRegisterOperand } from '../../../mir/operands.ts';
import type { Operand } from '../../../mir/operands.ts';
import type { Register } from '../../../mir/registers.ts';
import { registerThat } from '../../../rewrite/patterns.ts';
import { infoOf } from '../../../target/opcodes.ts';

/** The instructions that read a register, but for debug instructions. */
export function readersOf(register: Register): Instruction[] {
  return register.isVirtual ? register.users.filter(({ isDebug }) => !isDebug) : [];
}

export function isReadOnce(register: Register): boolean {
  return register.isVirtual && register.useCount === 1;
}

export const READ_ONCE = registerThat(undefined, 'read only here', isReadOnce);

function isSameOperand(a: Operand, b: Operand): boolean {
  if (isRegisterOperand(a) || isRegisterOperand(b))
    return isRegisterOperand(a) && isRegisterOperand(b) && a.register === b.register && a.register.isVirtual;
  const others = b as Record<string, unknown>;
  return Object.entries(a).every(([key, value]) => String(value) === String(others[key]));
}

function isRepeatable(instruction: Instruction): boolean {
  const { mayLoad, mayStore } = infoOf(instruction);
  if (!mayLoad && !mayStore) return true;
  const [memory] = instruction.memory;
  return /^G_([SZ]EXT)?LOAD$/.test(instruction.opcode) && memory?.isInvariant && memory.isDereferenceable;
}

/** They are one register, or the same result of two instructions that do the same to the same operands. */
export function areEqual(a: Register, b: Register): boolean {
  const [left, right] = [throughCopies(a), throughCopies(b)];
  const [first, second] = [left.definition, right.definition];
  if (!first || !second) return false;
  if (first === second) return a === b;
  if (first.opcode !== second.opcode || first.operands.length !== second.operands.length) return false;
  if (!isRepeatable(first) || !isRepeatable(second)) return false;
  const { defCount, operands } = first;
  return (
    first.memory[0]?.type?.bits === second.memory[0]?.type?.bits &&
    first.results.indexOf(left) === second.results.indexOf(right) &&
    operands.every((operand, index) => index < defCount || isSameOperand(operand, second.operands[index]))
  );
}
