// Where lanes that parted at a branch meet again.
import type { Block as MirBlock } from '../mir/block.ts';
import { depthFirst } from './control-flow.ts';
import type { Linked, Loop } from './loops.ts';

export interface Joins<Block> {
  /** Blocks that lanes can reach by separate paths. */
  readonly meetings: Set<Block>;
  /** Exits that some lanes can take while others go round the loop again. */
  readonly loopExits: Set<Block>;
}

/** Labels each block with the last point at which the paths to it were one. Two labels on one block make a join. */
export class JoinFinder<Block extends Linked<Block> = MirBlock> {
  /** Forward order, except that each loop is unbroken and ends with its header, where its back edges meet. */
  private readonly rank = new Map<Block, number>();

  constructor(
    { blocks }: { readonly blocks: readonly Block[] },
    private readonly loops: ReadonlyMap<Block, Loop<Block>>,
  ) {
    const members = new Map<Loop<Block> | undefined, Block[]>();
    for (const block of depthFirst(blocks[0], ({ successors }) => successors).postOrder) {
      const loop = loops.get(block);
      const owner = loop?.header === block ? loop.parent : loop;
      if (!members.get(owner)?.push(block)) members.set(owner, [block]);
    }
    const pending = members.get(undefined)!.map((block) => ({ block, isExpanded: false }));
    for (let item = pending.pop(); item; item = pending.pop()) {
      const { block, isExpanded } = item;
      const loop = loops.get(block);
      if (isExpanded || loop?.header !== block) this.rank.set(block, this.rank.size);
      else {
        pending.push({ block, isExpanded: true });
        for (const member of members.get(loop) ?? []) pending.push({ block: member, isExpanded: false });
      }
    }
  }

  joinsOf(branch: Block): Joins<Block> {
    const joins: Joins<Block> = { meetings: new Set(), loopExits: new Set() };
    if (!this.rank.has(branch)) return joins;
    const labels = new Map<Block, Block>();
    const fresh = new Set<Block>();
    const push = (block: Block, label: Block, found: Set<Block>): void => {
      const old = labels.get(block);
      if (old === label) return;
      if (old !== block) fresh.add(block);
      labels.set(block, old ? block : label);
      if (old) found.add(block);
    };

    const home = this.loops.get(branch);
    for (const successor of branch.successors) {
      if (home && !home.has(successor)) joins.loopExits.add(successor);
      push(successor, successor, joins.meetings);
    }
    while (fresh.size > 1) {
      const block = [...fresh].reduce((a, b) => (this.rank.get(a)! < this.rank.get(b)! ? a : b));
      fresh.delete(block);
      if (block === branch) continue;
      const [label, loop] = [labels.get(block)!, this.loops.get(block)];
      // Lanes that come back to the header of the branch's loop part again only by leaving it.
      if (loop?.header === block && loop.has(branch)) for (const exit of loop.exits) push(exit, label, joins.loopExits);
      else for (const successor of block.successors) push(successor, label, joins.meetings);
    }
    return joins;
  }
}
