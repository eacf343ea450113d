import type { Instruction } from '../../../../mir/instruction.ts';
import type { Source } from '../../../../rewrite/builder.ts';
import { NotModelled } from '../../../../rewrite/failures.ts';

/** The arguments that are plain numbers, in order. With too few, llc reads past them, so its answer is unknown. */
export function immediatesOf(root: Instruction, fewest = 0): bigint[] {
  const values = root.operands.flatMap((operand) => (operand.kind === 'immediate' ? operand.value : []));
  if (values.length >= fewest) return values;
  throw new NotModelled(`${root.operation} with only ${values.length} of its ${fewest} immediate arguments`, root);
}

/** All arguments, as sources for a machine instruction. */
export function argumentsOf({ operands }: Instruction): Source[] {
  return operands.flatMap((operand): Source[] => {
    if (operand.kind === 'immediate') return [operand.value];
    return operand.kind === 'register' && !operand.isDef && !operand.isImplicit ? [operand.register] : [];
  });
}
