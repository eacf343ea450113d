import type { Block as MirBlock } from '../mir/block.ts';
import { depthFirst, Nesting } from './control-flow.ts';

/** A block of either language. */
export interface Linked<Block> {
  readonly successors: readonly Block[];
  readonly predecessors: readonly Block[];
}

export class Loop<Block extends Linked<Block> = MirBlock> {
  parent: Loop<Block> | undefined = undefined;
  /** 1 for a loop that is inside no other. */
  depth = 1;
  /** It can be entered at its header only. */
  isReducible = true;
  /** The blocks outside the loop that it branches to. */
  readonly exits: Block[] = [];

  constructor(
    readonly header: Block,
    /** Inner loops count too. */
    readonly has: (block: Block | undefined) => boolean,
  ) {}

  /** Those of inner loops too, so listing them for every loop of a deep nest is slow. */
  get blocks(): Block[] {
    const blocks = new Set([this.header]);
    const pending = [...this.header.predecessors];
    for (let block = pending.pop(); block; block = pending.pop()) {
      if (blocks.has(block) || !this.has(block)) continue;
      blocks.add(block);
      for (const predecessor of block.predecessors) pending.push(predecessor);
    }
    return [...blocks];
  }
}

/** The innermost loop of each block that is in one. A header is the first of its loop that a depth-first walk meets. */
export function findLoops<Block extends Linked<Block>>(fn: {
  readonly blocks: readonly Block[];
}): Map<Block, Loop<Block>> {
  const walk = depthFirst(fn.blocks[0], (block) => block.successors);
  const paths = new Nesting(walk);
  const innermost = new Map<Block, Loop<Block>>();
  /** By header: the blocks that lead into its loop. An outer loop needs no more of an inner one than that. */
  const entries = new Map<Block, Block[]>();
  const absorbedBy = new Map<Block, Block>();
  const outermostHeader = (block: Block): Block => {
    const way = [block];
    for (let next = absorbedBy.get(block); next; next = absorbedBy.get(next)) way.push(next);
    const top = way.pop()!;
    for (const passed of way) absorbedBy.set(passed, top);
    return top;
  };

  const children = new Map<Loop<Block> | undefined, Loop<Block>[]>([[undefined, []]]);
  for (const header of walk.preOrder.toReversed()) {
    const pending = header.predecessors.filter((latch) => paths.contains(header, latch));
    if (pending.length === 0) continue;
    const loop: Loop<Block> = new Loop(
      header,
      (block) => innermost.has(block!) && nest.contains(loop, innermost.get(block!)),
    );
    const outside = header.predecessors.filter((block) => paths.has(block) && !paths.contains(header, block));
    innermost.set(header, loop);
    entries.set(header, outside);
    children.set(loop, []);
    for (let met = pending.pop(); met; met = pending.pop()) {
      const block = outermostHeader(met);
      if (block === header) continue;
      absorbedBy.set(block, header);
      const inner = innermost.get(block);
      if (inner) inner.parent = loop;
      else innermost.set(block, loop);
      for (const predecessor of entries.get(block) ?? block.predecessors) {
        if (paths.contains(header, predecessor)) pending.push(predecessor);
        else if (paths.has(predecessor)) {
          loop.isReducible = false;
          outside.push(predecessor);
        }
      }
    }
  }

  for (const loop of [...new Set(innermost.values())].reverse()) {
    loop.depth = 1 + (loop.parent?.depth ?? 0);
    children.get(loop.parent)!.push(loop);
  }
  const nest = new Nesting(depthFirst<Loop<Block> | undefined>(undefined, (loop) => children.get(loop)!));
  for (const [block, own] of innermost) {
    for (const exit of block.successors) {
      for (let loop: Loop<Block> | undefined = own; loop && !loop.has(exit); loop = loop.parent)
        if (!loop.exits.includes(exit)) loop.exits.push(exit);
    }
  }
  return innermost;
}
