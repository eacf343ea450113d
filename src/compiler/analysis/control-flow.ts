import type { Block } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';

/** The blocks that the entry reaches, each after its successors, which are visited in their listed order. */
export function postOrder(fn: MachineFunction): Block[] {
  const [entry] = fn.blocks;
  if (!entry) return [];
  const order: Block[] = [];
  const seen = new Set([entry]);
  const path = [{ block: entry, nextEdge: 0 }];
  while (path.length > 0) {
    const top = path[path.length - 1];
    const successor = top.block.edges[top.nextEdge++]?.block;
    if (!successor) {
      order.push(top.block);
      path.pop();
    } else if (!seen.has(successor)) {
      seen.add(successor);
      path.push({ block: successor, nextEdge: 0 });
    }
  }
  return order;
}

export function reversePostOrder(fn: MachineFunction): Block[] {
  return postOrder(fn).reverse();
}

/** Who dominates whom among the reachable blocks, found by iterating to a fixed point in reverse post-order. */
export class Dominators {
  private readonly rank = new Map<Block, number>();
  private readonly parents = new Map<Block, Block>();

  constructor(fn: MachineFunction) {
    const order = reversePostOrder(fn);
    order.forEach((block, rank) => this.rank.set(block, rank));
    const [entry, ...others] = order;
    for (let isChanging = true; isChanging;) {
      isChanging = false;
      for (const block of others) {
        const parent = block.predecessors
          .filter((predecessor) => predecessor === entry || this.parents.has(predecessor))
          .reduce((a, b) => this.commonDominator(a, b));
        isChanging ||= this.parents.get(block) !== parent;
        this.parents.set(block, parent);
      }
    }
  }

  isReachable(block: Block): boolean {
    return this.rank.has(block);
  }

  /** Undefined for the entry and for unreachable blocks. */
  immediateDominator(block: Block): Block | undefined {
    return this.parents.get(block);
  }

  /** A block dominates itself, and anything dominates an unreachable block. */
  dominates(dominator: Block, block: Block): boolean {
    if (!this.isReachable(block)) return true;
    return this.isReachable(dominator) && this.commonDominator(dominator, block) === dominator;
  }

  /** Both blocks must be reachable. */
  commonDominator(a: Block, b: Block): Block {
    while (a !== b) {
      if (this.rank.get(a)! > this.rank.get(b)!) a = this.parents.get(a)!;
      else b = this.parents.get(b)!;
    }
    return a;
  }
}
