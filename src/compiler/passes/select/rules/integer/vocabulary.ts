// Shapes and conditions that several integer families share.
import { knownBits } from '../../../../analysis/known-bits.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import { directConstantOf } from '../../../../mir/look.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S32 } from '../../../../mir/types.ts';
import { bankOf } from '../../../../target/register-classes.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import type { SelectFields, SelectGuard, SelectRule } from '../../context.ts';
import { shapeRule, since } from '../../shape-rule.ts';
import { compute } from '../../sequences.ts';
import { constant, ofBits, tree } from '../../shapes.ts';
import type { Found, Shape, Slot, Tree } from '../../shapes.ts';

/** Whether this is an AND that keeps every bit of a shift amount that the hardware reads. */
export function isRedundantMask(and: Instruction, shiftedBits: number, target: Subtarget): boolean {
  const kept = and.opcode === 'G_AND' ? directConstantOf(and.register(2)) : undefined;
  if (kept === undefined) return false;
  const read = BigInt(shiftedBits - 1);
  return (kept & read) === read || ((kept | knownBits(and.register(1), target).zeros) & read) === read;
}

export function maskedAmount(slot: Slot, shiftedBits: number): Tree {
  const mask = constant(undefined, String(shiftedBits - 1), () => true);
  const shape = tree('G_AND', ofBits(slot, Math.min(shiftedBits, 32)), mask);
  return { ...shape, accepts: (and, target) => isRedundantMask(and, shiftedBits, target) };
}

/** A negative number that is not an inline constant, though its opposite is. */
export const NEGATED_INLINE = constant('b', '-64 to -17', (value) => value >= -64n && value < -16n);

const scalarsOf = ({ a, b, c }: Found): Register[] => [a, b, c].filter((source) => bankOf(source) === 'sgpr');

export const FITS_CONSTANT_BUS: SelectGuard<Found> = {
  holds: (_root, { target }, found) => scalarsOf(found).length <= target.constantBusLimit('V_ADD3_U32_e64'),
  whyNot: (_root, { target }, found) =>
    `It would read the SGPRs ${scalarsOf(found).join(', ')}, and the constant bus of ${target.name} carries ${target.constantBusLimit('V_ADD3_U32_e64')}.`,
};

export const THREE_OPERAND = since(9, 'the three-operand integer instructions');

/** Where the folded operand stands. LLVM tries a whole group of folds on the left before any on the right. */
export interface Side {
  readonly suffix: string;
  place(operation: string, folded: Shape, other: Shape): Tree;
}

export const SIDES: readonly Side[] = [
  { suffix: '', place: tree },
  { suffix: '-right', place: (operation, folded, other) => tree(operation, other, folded) },
];

/** Two 32-bit vector operations in one instruction, whose sources are the slots in order. */
export function fused(
  id: string,
  shape: Tree,
  opcode: string,
  does: string,
  { available = THREE_OPERAND, killed }: { available?: SelectGuard } & SelectFields = {},
): SelectRule {
  return shapeRule({
    id: `select.${id}`,
    killed,
    shape,
    on: ['vgpr', S32],
    guards: [available, FITS_CONSTANT_BUS],
    emit: (build, { result, a, b, c }) => compute(build, `${opcode}_e64`, result, [a, b, c]),
    why: ({ a, b, c, exclusive }) =>
      `Only this reads ${exclusive[0]}, so one ${opcode} computes ${does.replace(/\b[abc]\b/g, (slot) => `${{ a, b, c }[slot]}`)}.`,
  });
}
