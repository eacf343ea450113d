// Makes branches nest: each has two arms, which nothing else enters, and a block of its own in which they meet.
import type { IrBlock } from '../../../ir/block.ts';
import type { Editor } from '../rules.ts';
import { funnel } from './funnel.ts';
import { forwardOrder, listOf, ranksOf } from './graph.ts';
import type { Edge, PlainLoop } from './graph.ts';

/** The graph without the edges that repeat a loop. In it, a loop is like any other stretch of code. */
class Onward {
  private readonly headerOf: ReadonlyMap<IrBlock, IrBlock>;
  private readonly headers: ReadonlySet<IrBlock>;

  constructor(loops: readonly PlainLoop[]) {
    this.headerOf = new Map(loops.map(({ header, latch }) => [latch, header]));
    this.headers = new Set(this.headerOf.values());
  }

  successors(block: IrBlock): readonly IrBlock[] {
    const header = this.headerOf.get(block);
    return header ? block.successors.filter((successor) => successor !== header) : block.successors;
  }

  waysInto(block: IrBlock): number {
    return block.edgesIn.size - Number(this.headers.has(block));
  }

  /** The edges that leave an arm, which is all that can be reached only by way of its first edge. */
  edgesOutOf(first: Edge): Edge[] {
    const arrivals = new Map<IrBlock, number>();
    const edges = [first];
    for (const { to } of edges) {
      const count = (arrivals.get(to) ?? 0) + 1;
      arrivals.set(to, count);
      if (count === this.waysInto(to)) for (const next of this.successors(to)) edges.push({ from: to, to: next });
    }
    return edges.filter(({ to }) => arrivals.get(to) !== this.waysInto(to));
  }
}

/** From the outside in, makes the arms of each branch lead to one block. */
export function untangleBranches(editor: Editor, loops: readonly PlainLoop[]): void {
  const graph = new Onward(loops);
  const ranks = ranksOf(editor.definition);
  const pending = [...ranks.keys()].reverse();
  for (let from = pending.pop(); from; from = pending.pop()) {
    const [branch, arms] = [from, graph.successors(from)];
    if (arms.length < 2) continue;
    const edges = arms.flatMap((to) => graph.edgesOutOf({ from: branch, to }));
    const targets = [...new Set(edges.map(({ to }) => to))];
    if (targets.length === 1) continue;
    targets.sort((a, b) => (ranks.get(a) ?? ranks.size) - (ranks.get(b) ?? ranks.size));
    const why = (): string =>
      `The two arms of this branch run on into ${listOf(targets)}, so lanes that part here have no one place to ` +
      `meet. All now pass through a new block, where a flag tells which of them go on to ${targets[0]}.`;
    editor.step('prepare.untangle', branch.terminator, why, () => {
      const guards = funnel(editor, edges, targets, editor.addBlock('Flow', targets[0]));
      for (const guard of guards.reverse()) pending.push(guard);
    });
  }
}

/** From the inside out, so that each branch steps over those within it. Returns where the arms of each meet. */
export function giveBranchesOwnJoins(editor: Editor, loops: readonly PlainLoop[]): Map<IrBlock, IrBlock> {
  const graph = new Onward(loops);
  const joins = new Map<IrBlock, IrBlock>();
  const lastEdgeOf = ({ from, to }: Edge): Edge => {
    while (graph.waysInto(to) === 1) {
      for (from = to; joins.has(from);) from = joins.get(from)!;
      [to] = graph.successors(from);
    }
    return { from, to };
  };
  for (const from of forwardOrder(editor.definition).reverse()) {
    const arms = graph.successors(from);
    if (arms.length < 2) continue;
    const edges = arms.map((to) => lastEdgeOf({ from, to }));
    const [{ to }] = edges;
    const why = (): string =>
      `The arms of this branch meet at ${to}, but other paths come there too. They get a block of their own, where ` +
      'just the lanes that came to this branch are together again.';
    const separate = (): IrBlock => {
      const join = editor.addBlock('Flow', to);
      funnel(editor, edges, [to], join);
      return join;
    };
    joins.set(from, to.edgesIn.size === 2 ? to : editor.step('prepare.own-join', from.terminator, why, separate));
  }
  return joins;
}
