import type { Instruction } from '../../../../mir/instruction.ts';
import type { Source } from '../../../../rewrite/builder.ts';

/** The arguments that are plain numbers, in order. */
export function immediatesOf({ operands }: Instruction): bigint[] {
  return operands.flatMap((operand) => (operand.kind === 'immediate' ? operand.value : []));
}

/** All arguments, as sources for a machine instruction. */
export function argumentsOf({ operands }: Instruction): Source[] {
  return operands.flatMap((operand): Source[] => {
    if (operand.kind === 'immediate') return [operand.value];
    return operand.kind === 'register' && !operand.isDef && !operand.isImplicit ? [operand.register] : [];
  });
}
