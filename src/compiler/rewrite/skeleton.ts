// The operations of a pattern, each in its place. Most instructions fail on these alone, and they are quick to test.
import type { Instruction } from '../mir/instruction.ts';
import { isTransparent, throughCopies } from '../mir/look.ts';
import type { Operation } from '../mir/names.ts';
import { isRegisterOperand } from '../mir/operands.ts';
import type { Operand } from '../mir/operands.ts';
import type { Node } from './patterns.ts';

export interface Skeleton {
  readonly operations: readonly Operation[];
  readonly seesThroughCopies: boolean;
  readonly branches: readonly Branch[];
}

/** An operand that one of these instructions must define. */
interface Branch {
  readonly position: number;
  /** Where it may stand instead, if the operands commute. */
  readonly otherPosition: number | undefined;
  readonly choices: readonly Skeleton[];
}

/** One for each alternative, or undefined if the operand need not come from any particular instruction. */
export function skeletonsOf(node: Node): Skeleton[] | undefined {
  if (node.kind === 'rest') return undefined;
  if (node.kind === 'leaf')
    return node.origins && [{ operations: node.origins, seesThroughCopies: false, branches: [] }];
  if (node.kind !== 'tree') {
    const parts = node.parts.map(skeletonsOf);
    if (node.kind === 'all') return parts.find((part) => part !== undefined);
    return parts.every((part) => part !== undefined) ? parts.flat() : undefined;
  }
  const { operations, operands, commutes, seesThroughCopies = false } = node;
  const last = operands.length - (operands.at(-1)?.kind === 'rest' ? 2 : 1);
  const branches = operands.flatMap((operand, position): Branch[] => {
    const choices = skeletonsOf(operand);
    const otherPosition = commutes && position >= last - 1 ? 2 * last - 1 - position : undefined;
    return choices ? [{ position, otherPosition, choices }] : [];
  });
  return [{ operations, seesThroughCopies, branches }];
}

/** The index of the first operand that a pattern lists. */
export function firstListed({ defCount, operands, description }: Instruction): number {
  return description.isIntrinsic && operands[defCount]?.kind === 'intrinsic' ? defCount + 1 : defCount;
}

export function hasSkeleton(instruction: Instruction, { operations, branches }: Skeleton): boolean {
  const { operation } = instruction;
  // Nearly all have one operation, and `includes` is slow.
  if (operations[0] !== operation && (operations.length === 1 || !operations.includes(operation))) return false;
  const { operands } = instruction;
  const first = firstListed(instruction);
  for (const { position, otherPosition, choices } of branches) {
    if (comesFrom(operands[first + position], choices)) continue;
    if (otherPosition === undefined || !comesFrom(operands[first + otherPosition], choices)) return false;
  }
  return true;
}

function comesFrom(operand: Operand | undefined, choices: readonly Skeleton[]): boolean {
  if (!operand || !isRegisterOperand(operand)) return false;
  for (const choice of choices) {
    const { definition } = choice.seesThroughCopies ? throughCopies(operand.register) : operand.register;
    if (definition && hasSkeleton(definition, choice)) return true;
  }
  return false;
}

/** What defines each of an instruction's first operands. */
export type Origins = readonly (Operation | undefined)[];

/** False only if no instruction with this operation and these origins has the skeleton. */
export function allowsOrigins({ operations, branches }: Skeleton, operation: Operation, origins: Origins): boolean {
  const allows = (position: number | undefined, choices: readonly Skeleton[]): boolean => {
    if (position === undefined) return false;
    if (position >= origins.length) return true;
    const origin = origins[position];
    const fits = (choice: Skeleton): boolean =>
      choice.operations.includes(origin!) || (choice.seesThroughCopies && isTransparent(origin!));
    return origin !== undefined && choices.some(fits);
  };
  return (
    operations.includes(operation) &&
    branches.every(
      ({ position, otherPosition, choices }) => allows(position, choices) || allows(otherPosition, choices),
    )
  );
}
