import type { Block } from '../../mir/block.ts';
import { infoOf } from '../../target/opcodes.ts';

/** A branch probability of 100%. */
export const CERTAIN = 2 ** 31;

/** The successors that llc assumes where a block lists none: the blocks it names, then the one it falls into. */
export function impliedSuccessors(block: Block, next: Block | undefined): Block[] {
  const successors = new Set<Block>();
  const start = block.parent.mayHave('blockOperand') ? block.first : undefined;
  for (let instruction = start; instruction; instruction = instruction.next) {
    if (instruction.isPhi || instruction.isBundledWithPrevious) continue;
    for (const operand of instruction.operands) if (operand.kind === 'block') successors.add(operand.block);
  }
  if (next && !endsInBarrier(block)) successors.add(next);
  return [...successors];
}

function endsInBarrier(block: Block): boolean {
  let last = block.last;
  while (last?.isDebug && !last.isBundledWithPrevious) last = last.previous;
  for (; last; last = last.isBundledWithPrevious ? last.previous : undefined) {
    if (infoOf(last).isBarrier) return true;
  }
  return false;
}
