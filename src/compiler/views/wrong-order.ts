// The mistake that an overlapping copy must avoid: its moves, in the other order.
import { cloneFunction } from '../mir/clone.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { RunStep } from './run-types.ts';
import type { TupleCopy } from './types.ts';

export function dependsOnOrder({ from, to, moves }: TupleCopy): boolean {
  const overlaps = from.file === to.file && from.first < to.first + to.count && to.first < from.first + from.count;
  // Moves through a temporary register come in pairs, which reversing would break for another reason.
  return overlaps && moves.length > 1 && moves.every((move) => move.to.file === to.file && move.from.file === to.file);
}

export function withMovesReversed(original: MachineFunction, copies: readonly TupleCopy[]): MachineFunction {
  const fn = cloneFunction(original);
  const byId = new Map(fn.instructions.map((instruction) => [instruction.id, instruction]));
  for (const { moves } of copies) {
    const instructions = moves.map(({ instruction }) => byId.get(instruction)!);
    const [first, block] = [instructions[0], instructions[0].block!];
    for (const move of instructions.slice(1).reverse()) {
      block.unlink(move);
      block.link(move, first);
    }
  }
  return fn;
}

/** Marks what each step of `wrong` writes that the same instruction, on the same trip, does not write in `right`. */
export function markSpoilt(wrong: readonly RunStep[], right: readonly RunStep[]): RunStep[] {
  const waiting = new Map<number, RunStep[]>();
  for (const step of right)
    (waiting.get(step.instruction) ?? waiting.set(step.instruction, []).get(step.instruction)!).push(step);
  return wrong.map((step) => {
    const twin = waiting.get(step.instruction)?.shift();
    const spoilt = step.written.filter(
      ({ dwords }, index) => twin && String(dwords) !== String(twin.written[index].dwords),
    );
    return { ...step, spoilt: spoilt.map(({ name }) => name) };
  });
}
