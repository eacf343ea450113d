import type { MachineFunction } from './function.ts';
import type { Operand } from './operands.ts';

const NO_OPERANDS: readonly Operand[] = [];

/** Past this, most of a function is old anyway, and the walk costs more than it saves. */
const MOST_REGISTERS = 50_000;

/**
 * Empties a function that nobody will read again. A generational collector takes its old objects for live until the
 * next full collection, and would copy every young object that they still point to.
 */
export function dismantle(fn: MachineFunction): void {
  if (fn.registers.length > MOST_REGISTERS) return;
  for (const block of fn.blocks) {
    for (let instruction = block.first, next; instruction; instruction = next) {
      next = instruction.next;
      instruction.block = instruction.previous = instruction.next = undefined;
      instruction.operands = NO_OPERANDS;
    }
    block.first = block.last = undefined;
  }
  for (let register; (register = fn.registers.pop());) {
    register.forgetInstructions();
    register.plainUse = register.plainDef = undefined;
  }
}
