// Before control flow is structured, lanes simply part at a branch. This picks which of them the wave serves next.
import { depthFirst } from '../analysis/control-flow.ts';
import { findLoops } from '../analysis/loops.ts';
import type { Loop } from '../analysis/loops.ts';
import type { Block } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';

/** Lanes meet again as early as they can: at a join, after a loop, and before each further trip around one. */
export class Turns {
  private readonly loops: Map<Block, Loop>;
  private readonly order: Block[];
  private readonly ranks: Map<Block, number>;
  private readonly waiting = new Map<Block, number>();

  constructor(fn: MachineFunction) {
    this.loops = findLoops(fn);
    // The walk leaves a loop first, so that in reverse the exits follow the whole body.
    const loopsLeft = (from: Block, to: Block): number => {
      let count = 0;
      for (let loop = this.loops.get(from); loop && !loop.has(to); loop = loop.parent) count++;
      return count;
    };
    const { postOrder } = depthFirst(fn.blocks[0], (block) =>
      block.successors.sort((a, b) => loopsLeft(block, b) - loopsLeft(block, a)),
    );
    this.order = [...postOrder].reverse();
    this.ranks = new Map(this.order.map((block, rank) => [block, rank]));
  }

  /** Some lanes have gone from `from` to each of `targets`. Undefined once no lane waits. */
  next(from: Block, targets: Iterable<Block>): Block | undefined {
    for (const to of targets) {
      const loop = this.loops.get(to);
      const isBackEdge = loop?.header === to && loop.has(from);
      const rank = isBackEdge ? this.order.findLastIndex(loop.has) + 1 / (1 + loop.depth) : this.ranks.get(to)!;
      this.waiting.set(to, rank);
    }
    const [first] = [...this.waiting].sort(([, a], [, b]) => a - b)[0] ?? [];
    this.waiting.delete(first!);
    return first;
  }
}
