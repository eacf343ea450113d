// Gives each loop one way in, and one block at which it is repeated or left.
import type { IrBlock } from '../../../ir/block.ts';
import type { Editor } from '../rules.ts';
import { funnel } from './funnel.ts';
import { edgesInto, exitOf, listOf, loopsOutermostFirst, ranksOf } from './graph.ts';
import type { Edge, IrLoop, PlainLoop } from './graph.ts';

/** Mending one loop changes what the loops inside it are, so each level takes a round. */
export function giveLoopsOneEntry(editor: Editor): void {
  for (let isChanging = true; isChanging;) {
    const changed = new Set<IrLoop | undefined>();
    for (const loop of loopsOutermostFirst(editor.definition)) {
      if (changed.has(loop.parent)) changed.add(loop);
      else if (!loop.isReducible) changed.add(loop);
    }
    const outermost = [...changed].filter((loop) => !changed.has(loop!.parent));
    for (const entries of outermost.map((loop) => entriesOf(loop!))) {
      const why = (): string =>
        `This loop can be entered at ${listOf(entries)}, so it has no header at which lanes could gather for the ` +
        'next trip. It gets one, which sends each lane on by a flag.';
      const edges = entries.flatMap(edgesInto);
      editor.step('prepare.one-entry', edges[0].from.terminator, why, () =>
        funnel(editor, edges, entries, editor.addBlock('Header', entries[0])),
      );
    }
    isChanging = changed.size > 0;
  }
}

function entriesOf(loop: IrLoop): IrBlock[] {
  return loop.blocks.filter(({ predecessors }) => !predecessors.every(loop.has));
}

export function giveLoopsOneLatch(editor: Editor): PlainLoop[] {
  const ranks = ranksOf(editor.definition);
  const inOrder = (a: IrBlock, b: IrBlock): number => (ranks.get(a) ?? ranks.size) - (ranks.get(b) ?? ranks.size);
  return loopsOutermostFirst(editor.definition).map((loop) => {
    const { header } = loop;
    const edges = loop.blocks
      .sort(inOrder)
      .flatMap((from) => from.successors.filter((to) => to === header || !loop.has(to)).map((to) => ({ from, to })));
    const sources = [...new Set(edges.map(({ from }) => from))];
    const exits = [...new Set(edges.map(({ to }) => to))].filter((to) => to !== header).sort(inOrder);
    const plain = { header, latch: sources.length > 1 ? joinAtLatch(editor, header, edges, exits) : sources[0] };
    giveOwnExit(editor, plain);
    return plain;
  });
}

function joinAtLatch(editor: Editor, header: IrBlock, edges: readonly Edge[], exits: readonly IrBlock[]): IrBlock {
  const sources = [...new Set(edges.map(({ from }) => from))];
  const why = (): string =>
    `The loop at ${header} is repeated or left from ${listOf(sources)}. A wave goes round as one, so all its lanes ` +
    'now come to one latch, each with a flag that says whether it wants another trip' +
    (exits.length > 1 ? `. After the loop, more flags sort them among ${listOf(exits)}.` : '.');
  return editor.step('prepare.one-latch', edges.find(({ to }) => to !== header)!.from.terminator, why, () => {
    const latch = editor.addBlockAfter('Latch', sources.at(-1)!);
    funnel(editor, edges, [header, ...exits], latch);
    return latch;
  });
}

function giveOwnExit(editor: Editor, loop: PlainLoop): void {
  const [{ header, latch }, exit] = [loop, exitOf(loop)];
  if (exit.edgesIn.size === 1) return;
  const why = (): string =>
    `Other paths lead to ${exit} too, so the loop at ${header} gets a block that only its own lanes come to.`;
  editor.step('prepare.own-exit', latch.terminator, why, () =>
    funnel(editor, [{ from: latch, to: exit }], [exit], editor.addBlockAfter('Exit', latch)),
  );
}
