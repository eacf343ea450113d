// How often llc expects blocks to run, where it has an opinion: those that lead only to a trap or to a cold call.
import { depthFirst, DominatorTree, EXIT } from '../../../analysis/control-flow.ts';
import { callHas } from '../../../analysis/ir-calls.ts';
import { findLoops } from '../../../analysis/loops.ts';
import type { Loop } from '../../../analysis/loops.ts';
import type { IrBlock } from '../../../ir/block.ts';
import type { IrDefinition } from '../../../ir/definition.ts';
import { NotModelled } from '../../../rewrite/failures.ts';

export type IrLoop = Loop<IrBlock>;
type BlockOrExit = IrBlock | typeof EXIT;

export const WEIGHT = { never: 0, least: 1, cold: 0xffff, usual: 0xfffff } as const;

function ownWeight(block: IrBlock): number | undefined {
  const hasCall = (attribute: string): boolean => block.instructions.some((each) => callHas(each, attribute));
  if (block.last!.opcode === 'unreachable') return hasCall('noreturn') ? WEIGHT.least : WEIGHT.never;
  return hasCall('cold') ? WEIGHT.cold : undefined;
}

/** A block that never comes to an end is taken to end at once. */
function postDominatorsOf(blocks: readonly IrBlock[], weighted: readonly IrBlock[]): DominatorTree<BlockOrExit> {
  const walkFrom = (last: readonly IrBlock[]): BlockOrExit[] =>
    depthFirst<BlockOrExit>(EXIT, (node) => (node === EXIT ? last : node.predecessors)).postOrder;
  const ending = new Set(walkFrom(blocks.filter(({ successors }) => successors.length === 0)));
  if (!weighted.every((block) => ending.has(block)))
    throw new NotModelled('the probabilities around a cold call in an endless loop');
  const last = new Set(blocks.filter((block) => block.successors.length === 0 || !ending.has(block)));
  return new DominatorTree(walkFrom([...last]).reverse(), (node) =>
    node === EXIT || last.has(node) ? [EXIT] : node.successors,
  );
}

export class BlockWeights {
  readonly loops: ReadonlyMap<IrBlock, IrLoop>;
  private readonly weights = new Map<IrBlock | IrLoop, number>();
  private readonly pendingBlocks: IrBlock[] = [];
  private readonly pendingLoops: IrLoop[] = [];

  /** `order` is the reverse post-order. */
  constructor(definition: IrDefinition, order: readonly IrBlock[]) {
    this.loops = findLoops(definition);
    if ([...this.loops.values()].some(({ isReducible }) => !isReducible)) {
      throw new NotModelled('the probabilities of branches in a loop that has several entries');
    }
    const weighted = order.filter((block) => ownWeight(block) !== undefined);
    if (weighted.length === 0) return;
    const dominators = new DominatorTree(order, (block) => block.predecessors);
    const postDominators = postDominatorsOf(definition.blocks, weighted);
    /** Upwards, to the blocks that run exactly when this one does. */
    const spread = (block: IrBlock, weight: number): void => {
      for (let above: IrBlock | undefined = block; above; above = dominators.immediateDominator(above)) {
        if (!dominators.isReachable(above) || !postDominators.dominates(block, above)) return;
        if (this.leavesLoop(above, block)) this.pendingLoops.push(this.loops.get(above)!);
        else if (!this.leavesLoop(block, above) && !this.settle(above, weight)) return;
      }
    };
    for (const block of weighted) spread(block, ownWeight(block)!);

    while (this.pendingLoops.length + this.pendingBlocks.length > 0) {
      for (let loop = this.pendingLoops.pop(); loop; loop = this.pendingLoops.pop()) {
        const weight = this.weights.has(loop) ? undefined : this.heaviest(loop.header, loop.exits);
        if (weight === undefined) continue;
        this.weights.set(loop, Math.max(weight, WEIGHT.least));
        this.pendingBlocks.push(...loop.header.predecessors);
      }
      for (let block = this.pendingBlocks.pop(); block; block = this.pendingBlocks.pop()) {
        const weight = this.weights.has(block) ? undefined : this.heaviest(block, block.successors);
        if (weight !== undefined) spread(block, weight);
      }
    }
  }

  leavesLoop(from: IrBlock, to: IrBlock): boolean {
    return this.loops.get(from)?.has(to) === false;
  }

  /** An edge into a loop has the loop's weight. */
  ofEdge(from: IrBlock, to: IrBlock): number | undefined {
    return this.weights.get(this.leavesLoop(to, from) ? this.loops.get(to)! : to);
  }

  private heaviest(from: IrBlock, successors: readonly IrBlock[]): number | undefined {
    const weights = successors.map((to) => this.ofEdge(from, to));
    if (weights.length === 0 || weights.includes(undefined)) return undefined;
    return (weights as number[]).reduce((a, b) => Math.max(a, b));
  }

  /** False if it has a weight already. */
  private settle(block: IrBlock, weight: number): boolean {
    if (this.weights.has(block)) return false;
    this.weights.set(block, weight);
    for (const predecessor of block.predecessors) {
      if (this.leavesLoop(predecessor, block)) this.pendingLoops.push(this.loops.get(predecessor)!);
      else if (!this.weights.has(predecessor)) this.pendingBlocks.push(predecessor);
    }
    return true;
  }
}
