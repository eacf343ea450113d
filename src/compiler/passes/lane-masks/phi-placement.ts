// Where a variable needs phis. The order of the walks is LLVM's, because it decides which redundant phis remain.
import { DominatorTree } from '../../analysis/control-flow.ts';
import type { Block } from '../../mir/block.ts';

/** Stands before every block that defines the variable. */
const START = Symbol('start');
type Node = Block | typeof START;

/** The blocks through which a definition flows to `goal`, which has none. Later blocks come first. */
export function blocksOnTheWay(goal: Block, defines: (block: Block) => boolean): Block[] {
  const behind = new Set([goal]);
  const pending = [goal];
  for (let block = pending.pop(); block; block = pending.pop()) {
    for (const from of block.predecessors) {
      if (!behind.has(from) && !defines(from)) pending.push(from);
      behind.add(from);
    }
  }
  const path = [...behind].filter(defines).reverse();
  const [seen, entered] = [new Set(path), new Set<Block>()];
  const left: Block[] = [];
  for (let block = path.at(-1); block; block = path.at(-1)) {
    if (entered.has(block)) left.push(path.pop()!);
    entered.add(block);
    for (const to of block.successors) {
      if (behind.has(to) && !seen.has(to)) path.push(to);
      seen.add(to);
    }
  }
  return left.filter((block) => !defines(block));
}

/**
 * For each block of `way`, the block whose definition it sees: itself where definitions meet.
 * Every other predecessor of those blocks defines the variable.
 */
export function reachingDefinitions(way: readonly Block[]): Map<Block, Block> {
  const order = way.toReversed();
  const inside = new Set<Node>(way);
  const defining = new Set(way.flatMap(({ predecessors }) => predecessors).filter((from) => !inside.has(from)));
  const tree = new DominatorTree<Node>([START, ...defining, ...order], (node) =>
    inside.has(node) ? (node as Block).predecessors : [START],
  );
  const parentOf = (block: Block): Block => tree.immediateDominator(block) as Block;

  const frontiers = new Map([...defining, ...way].map((block) => [block, new Set<Block>()]));
  for (const block of way) {
    for (let from of block.predecessors) {
      for (; from !== parentOf(block) && !frontiers.get(from)!.has(block); from = parentOf(from)) {
        frontiers.get(from)!.add(block);
      }
    }
  }
  for (const block of defining) frontiers.get(block)!.forEach((meeting) => defining.add(meeting));

  const reaching = new Map([...defining].map((block) => [block, block]));
  for (const block of order) if (!reaching.has(block)) reaching.set(block, reaching.get(parentOf(block))!);
  return reaching;
}
