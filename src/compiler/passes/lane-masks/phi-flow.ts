// How a wave travels to a phi: which blocks it may run, one after another, with only some lanes active.
import { depthFirst, Dominators, EXIT, PostDominators } from '../../analysis/control-flow.ts';
import type { BlockOrExit } from '../../analysis/control-flow.ts';
import type { Block } from '../../mir/block.ts';
import type { MachineFunction } from '../../mir/function.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import { firstTerminator } from '../../target/instruction-traits.ts';

const MASKING_BRANCHES = new Set(['SI_IF', 'SI_ELSE', 'SI_LOOP']);

export interface Route {
  /** The blocks at whose end no lane has a bit yet. */
  readonly starts: readonly Block[];
  /** Whether another input may have set bits before this block sets its own. */
  mustMerge(block: Block): boolean;
}

function masksLanes(block: Block): boolean {
  for (let branch = firstTerminator(block); branch; branch = branch.next) {
    if (MASKING_BRANCHES.has(branch.opcode)) return true;
  }
  return false;
}

export class PhiFlow {
  private readonly dominators: Dominators;
  private readonly postDominators: PostDominators;
  private readonly ranks: ReadonlyMap<Block, number>;

  constructor(fn: MachineFunction) {
    this.dominators = new Dominators(fn);
    this.postDominators = new PostDominators(fn);
    if (!fn.blocks.every((block) => this.dominators.isReachable(block) && this.postDominators.isReachable(block))) {
      throw new NotModelled('a divergent boolean phi in a function with an unreachable block or an endless loop');
    }
    const children = new Map(fn.blocks.map((block): [Block | undefined, Block[]] => [block, []]));
    for (const block of depthFirst(fn.blocks[0], ({ successors }) => successors).preOrder) {
      children.get(this.dominators.immediateDominator(block))?.push(block);
    }
    const { preOrder } = depthFirst(fn.blocks[0], (block) => children.get(block)!);
    this.ranks = new Map(preOrder.map((block, rank) => [block, rank]));
  }

  /** A block ranks after those that dominate it. */
  rankOf(block: Block): number {
    return this.ranks.get(block)!;
  }

  /** The route if the wave can come back to `home` before all `readers` have run. Every input must then merge. */
  routeRoundLoop(home: Block, inputs: readonly Block[], readers: readonly Block[]): Route | undefined {
    const loop = this.findLoop(home, readers);
    if (!loop) return undefined;
    const inside = new Set([...loop, ...inputs]);
    const top = [...inside].reduce((a, b) => this.dominators.commonDominator(a, b));
    const starts = inside.has(top) ? top.predecessors.filter((from) => !inside.has(from)) : [top];
    return { starts, mustMerge: () => true };
  }

  /** After a branch that masks lanes off, the wave runs the other side too before it comes to `home`. */
  routeThroughBranches(home: Block, inputs: readonly Block[]): Route {
    const travelled = new Set([home, ...inputs]);
    const pending = inputs
      .filter((input) => input !== home && masksLanes(input) && this.postDominators.dominates(home, input))
      .flatMap(({ successors }) => successors);
    for (let block = pending.pop(); block; block = pending.pop()) {
      if (!travelled.has(block)) pending.push(...block.successors);
      travelled.add(block);
    }
    const followsAnother = (block: Block): boolean => block.predecessors.some((from) => travelled.has(from));
    const entries = [...travelled].filter(followsAnother).flatMap(({ predecessors }) => predecessors);
    return {
      starts: [...new Set(entries)].filter((from) => !travelled.has(from)),
      mustMerge: (block) => block !== home && followsAnother(block),
    };
  }

  /** Widens a region from `home`, one post-dominator at a time, until it leads back there or covers the readers. */
  private findLoop(home: Block, readers: readonly Block[]): Set<Block> | undefined {
    const { postDominators } = this;
    const bound = readers.reduce<BlockOrExit>((a, b) => postDominators.commonDominator(a, b), home);
    const region = new Set([home]);
    for (let start: BlockOrExit = home; start !== bound && start !== EXIT;) {
      const end: BlockOrExit = postDominators.immediateDominator(start)!;
      const pending: Block[] = [start];
      let leadsBack = false;
      for (let block = pending.pop(); block; block = pending.pop()) {
        for (const successor of block.successors) {
          leadsBack ||= successor === home;
          if (!region.has(successor) && successor !== end) pending.push(successor);
          if (successor !== end) region.add(successor);
        }
      }
      if (end !== EXIT) region.add(end);
      if (leadsBack) return region;
      start = end;
    }
    return undefined;
  }
}
