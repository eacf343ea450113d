import type { Instruction } from '../mir/instruction.ts';
import type { Register } from '../mir/registers.ts';
import type { Builder } from './builder.ts';
import { NotModelled } from './failures.ts';

/** Stands the builder at the first place after an instruction where something other than a phi may go. */
export function standAfter(build: Builder, definition: Instruction | undefined): Builder {
  if (!definition) throw new NotModelled('a value with no definition');
  return build.at(definition.block!, definition.isPhi ? definition.block!.firstNonPhi : definition.next);
}

/** Makes one instruction read `to` wherever it read `from`. */
export function redirect(build: Builder, user: Instruction, from: Register, to: Register): void {
  user.operands.forEach((operand, index) => {
    if (operand.kind === 'register' && operand.register === from && !operand.isDef) build.setOperand(user, index, to);
  });
}
