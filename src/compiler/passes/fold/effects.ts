// Which instructions do nothing but give their results.
import type { Instruction } from '../../mir/instruction.ts';
import { isRegisterOperand } from '../../mir/operands.ts';
import { hasOnlyResults } from '../../target/instruction-traits.ts';
import { isUnread } from './physical.ts';

/** Its virtual results are all that would be missed. */
export function isPure(instruction: Instruction): boolean {
  return (
    hasOnlyResults(instruction) &&
    instruction.operands.every(
      (each) => !isRegisterOperand(each) || !each.isDef || each.register.isVirtual || isUnread(instruction, each),
    )
  );
}

export function isDead(instruction: Instruction): boolean {
  let hasResult = false;
  for (const operand of instruction.operands) {
    if (!isRegisterOperand(operand) || !operand.isDef) continue;
    if (operand.register.isVirtual && operand.register.useCount > 0) return false;
    hasResult = true;
  }
  return hasResult && isPure(instruction);
}
