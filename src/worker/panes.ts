// The parts that every kind of picture is made of.
import { snapshotAt } from '../compiler/timeline/timeline.ts';
import type { Journey } from '../compiler/views/journey.ts';
import { byInstruction } from '../compiler/views/listing.ts';
import type { Listing, StageId, StageSummary, StageView } from '../compiler/views/types.ts';
import type { Selection } from '../link/selection.ts';
import type { Pane, RowLink } from './scene.ts';

export function paneOf(compilation: Journey, stage: StageSummary, title: string, listing?: Listing): Pane {
  const { timeline } = compilation;
  const snapshot = snapshotAt(timeline, stage.id);
  const shown = listing ?? compilation.listing(snapshot);
  const assumptions = [timeline.assumptions, snapshot.assumptions?.(), shown.callees?.assumptions].flatMap(
    (each) => each ?? [],
  );
  return { title, stage, listing: shown, assumptions };
}

export function relativesOf(
  compilation: Journey,
  selection: Selection | undefined,
  kind: 'instruction' | 'compared',
): (stage: StageId) => number[] {
  if (selection?.kind !== kind || !compilation.result.stages.some(({ id }) => id === selection.stage)) return () => [];
  const { stages } = compilation.history(selection.stage, selection.id);
  return (wanted) => stages.find(({ stage }) => stage === wanted)?.instructions.map(({ id }) => id) ?? [];
}

export function linksByRow({ before, after, links }: Pick<StageView, 'before' | 'after' | 'links'>): RowLink[] {
  const [rowBefore, rowAfter] = [rowFinder(before), rowFinder(after)];
  return links.map((link) => ({
    before: rowBefore(link.before),
    after: rowAfter(link.after),
    kind: link.kind,
    step: link.step,
  }));
}

function rowFinder({ rows }: Listing): (id: number | undefined) => number | undefined {
  const rowOf = byInstruction(rows, (_, row) => row);
  return (id) => (id === undefined ? undefined : rowOf[id]);
}
