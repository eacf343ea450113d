import { depthFirst, DominatorTree } from '../../../analysis/control-flow.ts';
import { findLoops } from '../../../analysis/loops.ts';
import type { Loop } from '../../../analysis/loops.ts';
import type { IrBlock } from '../../../ir/block.ts';
import type { IrDefinition } from '../../../ir/definition.ts';

export type IrLoop = Loop<IrBlock>;

export interface Edge {
  readonly from: IrBlock;
  readonly to: IrBlock;
}

/** A loop that is entered at its header, and repeated or left only at its latch. */
export interface PlainLoop {
  readonly header: IrBlock;
  readonly latch: IrBlock;
}

/** Reverse post-order. Of a branch's two arms, that for true comes first. */
export function forwardOrder({ blocks }: IrDefinition): IrBlock[] {
  return depthFirst(blocks[0], (block) => block.successors.toReversed()).postOrder.reverse();
}

export function ranksOf(definition: IrDefinition): Map<IrBlock, number> {
  return new Map(forwardOrder(definition).map((block, rank) => [block, rank]));
}

export function dominatorsOf(definition: IrDefinition): DominatorTree<IrBlock> {
  return new DominatorTree(forwardOrder(definition), (block) => block.predecessors);
}

export function loopsOutermostFirst(definition: IrDefinition): IrLoop[] {
  return [...new Set(findLoops<IrBlock>(definition).values())].sort((a, b) => a.depth - b.depth);
}

export function edgesInto(to: IrBlock): Edge[] {
  return to.predecessors.map((from) => ({ from, to }));
}

export function exitOf({ header, latch }: PlainLoop): IrBlock {
  return latch.successors.find((block) => block !== header)!;
}

/** `%a`, `%a and %b`, `%a, %b and %c`, and after that a count. */
export function listOf(blocks: readonly IrBlock[]): string {
  const names = blocks.length > 4 ? [...blocks.slice(0, 3), `${blocks.length - 3} more`] : blocks;
  return names.length > 1 ? `${names.slice(0, -1).join(', ')} and ${names.at(-1)}` : `${names[0]}`;
}
