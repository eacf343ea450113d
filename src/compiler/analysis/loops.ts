import type { Block } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import { depthFirst } from './control-flow.ts';

export class Loop {
  parent: Loop | undefined = undefined;
  /** Those of inner loops too. */
  readonly blocks: Set<Block>;
  /** It can be entered at its header only. */
  isReducible = true;

  constructor(readonly header: Block) {
    this.blocks = new Set([header]);
  }

  /** The blocks outside the loop that it branches to. */
  get exits(): Block[] {
    return [...new Set([...this.blocks].flatMap((block) => block.successors))].filter((to) => !this.blocks.has(to));
  }

  /** 1 for a loop that is inside no other. */
  get depth(): number {
    return 1 + (this.parent?.depth ?? 0);
  }

  get outermost(): Loop {
    return this.parent?.outermost ?? this;
  }
}

/** The innermost loop of each block that is in one. A header is the first of its loop that a depth-first walk meets. */
export function findLoops(fn: MachineFunction): Map<Block, Loop> {
  const { preOrder, postOrder } = depthFirst(fn.blocks[0], (block) => block.successors);
  const [entered, left] = [preOrder, postOrder].map((order) => new Map(order.map((block, rank) => [block, rank])));
  const isBelow = (block: Block, top: Block): boolean =>
    entered.get(block)! >= entered.get(top)! && left.get(block)! <= left.get(top)!;

  const innermost = new Map<Block, Loop>();
  for (const header of preOrder.toReversed()) {
    const pending = header.predecessors.filter((latch) => isBelow(latch, header));
    if (pending.length === 0) continue;
    const loop = new Loop(header);
    innermost.set(header, loop);
    for (let block = pending.pop(); block; block = pending.pop()) {
      if (loop.blocks.has(block)) continue;
      loop.blocks.add(block);
      const inner = innermost.get(block)?.outermost;
      if (!inner) innermost.set(block, loop);
      else if (inner !== loop) inner.parent = loop;
      for (const predecessor of block.predecessors) {
        if (isBelow(predecessor, header)) pending.push(predecessor);
        else if (entered.has(predecessor)) loop.isReducible = false;
      }
    }
  }
  return innermost;
}
