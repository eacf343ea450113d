import type { Block } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';

type Neighbours<Node> = (node: Node) => readonly Node[];

interface Walk<Node> {
  readonly preOrder: Node[];
  readonly postOrder: Node[];
}

/** The nodes that `start` reaches, in the order of entering them and of leaving them. */
export function depthFirst<Node>(start: Node, successorsOf: Neighbours<Node>): Walk<Node> {
  const left: Node[] = [];
  const seen = new Set([start]);
  const path = [{ node: start, successors: successorsOf(start), next: 0 }];
  while (path.length > 0) {
    const top = path[path.length - 1];
    if (top.next === top.successors.length) {
      left.push(top.node);
      path.pop();
      continue;
    }
    const node = top.successors[top.next++];
    if (seen.has(node)) continue;
    seen.add(node);
    path.push({ node, successors: successorsOf(node), next: 0 });
  }
  return { preOrder: [...seen], postOrder: left };
}

/** Tells at once whether a depth-first walk came to one node by way of another. */
export class Nesting<Node> {
  private readonly entered: ReadonlyMap<Node, number>;
  private readonly left: ReadonlyMap<Node, number>;

  constructor({ preOrder, postOrder }: Walk<Node>) {
    this.entered = new Map(preOrder.map((node, rank) => [node, rank]));
    this.left = new Map(postOrder.map((node, rank) => [node, rank]));
  }

  has(node: Node): boolean {
    return this.entered.has(node);
  }

  /** A node that the walk met contains itself. */
  contains(outer: Node, inner: Node): boolean {
    return this.entered.get(inner)! >= this.entered.get(outer)! && this.left.get(inner)! <= this.left.get(outer)!;
  }
}

/** The blocks that the entry reaches, each after its successors, which are visited in their listed order. */
export function postOrder(fn: MachineFunction): Block[] {
  return fn.blocks.length > 0 ? depthFirst(fn.blocks[0], (block) => block.successors).postOrder : [];
}

export function reversePostOrder(fn: MachineFunction): Block[] {
  return postOrder(fn).reverse();
}

/** Who dominates whom among the reachable nodes, found by iterating to a fixed point in reverse post-order. */
export class DominatorTree<Node> {
  private readonly rank = new Map<Node, number>();
  private readonly parents = new Map<Node, Node>();
  private nesting: Nesting<Node> | undefined = undefined;

  constructor(order: readonly Node[], predecessorsOf: Neighbours<Node>) {
    order.forEach((node, rank) => this.rank.set(node, rank));
    const [entry, ...others] = order;
    for (let isChanging = true; isChanging;) {
      isChanging = false;
      for (const node of others) {
        const parent = predecessorsOf(node)
          .filter((predecessor) => predecessor === entry || this.parents.has(predecessor))
          // A back edge changes nothing, and following it up would take as many steps as its loop is deep.
          .filter((predecessor) => !this.nesting?.contains(node, predecessor))
          // From the latest, so that a block which a long chain leads to climbs that chain only once.
          .sort((a, b) => this.rank.get(b)! - this.rank.get(a)!)
          .reduce((a, b) => this.commonDominator(a, b));
        isChanging ||= this.parents.get(node) !== parent;
        this.parents.set(node, parent);
      }
      if (isChanging) this.nesting = new Nesting(this.walk());
    }
  }

  isReachable(node: Node): boolean {
    return this.rank.has(node);
  }

  /** Undefined for the entry and for unreachable nodes. */
  immediateDominator(node: Node): Node | undefined {
    return this.parents.get(node);
  }

  /** A node dominates itself, and anything dominates an unreachable node. */
  dominates(dominator: Node, node: Node): boolean {
    if (!this.isReachable(node)) return true;
    return (this.nesting ??= new Nesting(this.walk())).contains(dominator, node);
  }

  private walk(): Walk<Node> {
    const children = new Map([...this.rank.keys()].map((node): [Node, Node[]] => [node, []]));
    for (const [node, parent] of this.parents) children.get(parent)!.push(node);
    const [entry] = this.rank.keys();
    return depthFirst(entry, (node) => children.get(node)!);
  }

  /** Both nodes must be reachable. */
  commonDominator(a: Node, b: Node): Node {
    while (a !== b) {
      if (this.rank.get(a)! > this.rank.get(b)!) a = this.parents.get(a)!;
      else b = this.parents.get(b)!;
    }
    return a;
  }
}

export class Dominators extends DominatorTree<Block> {
  constructor(fn: MachineFunction) {
    super(reversePostOrder(fn), (block) => block.predecessors);
  }
}

/** Stands after every block that has no successor. */
export const EXIT = Symbol('exit');
export type BlockOrExit = Block | typeof EXIT;

/** The dominators of the reversed graph. A block from which no path ends counts as unreachable. */
export class PostDominators extends DominatorTree<BlockOrExit> {
  constructor(fn: MachineFunction) {
    const last = fn.blocks.filter(({ edges }) => edges.length === 0);
    const walk = depthFirst<BlockOrExit>(EXIT, (node) => (node === EXIT ? last : node.predecessors));
    super(walk.postOrder.reverse(), (node) => (node !== EXIT && node.edges.length > 0 ? node.successors : [EXIT]));
  }
}
