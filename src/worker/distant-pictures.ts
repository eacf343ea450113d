// Pictures of code that is not one stage apart: any two passes of a log, or two files.
import logCode from '../compiler/timeline/logs.on-demand.ts';
import { snapshotAt } from '../compiler/timeline/timeline.ts';
import { changesOf } from '../compiler/views/changes.ts';
import type { Journey } from '../compiler/views/journey.ts';
import type { CompileRequest, Link, StageSummary } from '../compiler/views/types.ts';
import type { Selection } from '../link/selection.ts';
import { linksByRow, paneOf, relativesOf } from './panes.ts';
import type { Pane, Picture, RowLink, Sides } from './scene.ts';

const UNTRACED = { step: undefined, copies: [], outline: [], featured: undefined };
const UNLINKED = 'Nothing is linked between LLVM IR and machine code.';

function titleOf({ author, language, label }: StageSummary): string {
  return author === 'input' || language === 'assembly' || label.startsWith('Input of ') ? label : `After ${label}`;
}

export function pairPicture(journey: Journey, base: StageSummary, stage: StageSummary, selection?: Selection): Picture {
  const { timeline } = journey;
  const [left, right] = [base, stage].map(({ id }) => snapshotAt(timeline, id));
  const [before, after] = [base, stage].map((each) => paneOf(journey, each, titleOf(each)));
  const links = rowLinksOf({ before, after }, logCode().linksAcross(timeline.snapshots, left, right), (text) => text);
  const idAt = ({ listing }: Pane, row: number | undefined): number | undefined => listing.rows[row!]?.id;
  const view = {
    before: before.listing,
    after: after.listing,
    links: links.map((link) => ({ ...link, before: idAt(before, link.before), after: idAt(after, link.after) })),
  };
  const relatives = relativesOf(journey, selection, 'instruction');
  return {
    ...UNTRACED,
    kind: 'stage',
    stage,
    panes: { before, after },
    links,
    relatives: { before: relatives(base.id), after: relatives(stage.id) },
    inferred: links.length === 0 ? [UNLINKED] : changesOf({ ...right, previous: left }, timeline, view),
  };
}

export function filesPicture(
  journeys: Sides<Journey>,
  title: string,
  overrides: Partial<CompileRequest>,
  stage: StageSummary,
  selection?: Selection,
): Picture {
  const other = counterpartOf(stage, journeys);
  const named = (file: string, each: StageSummary): string =>
    `${file}, ${titleOf(each).replace(/^A(?=fter |ssembly)/, 'a')}`;
  const before = paneOf(journeys.before, stage, named('This file', stage));
  const [ours, theirs] = [journeys.before, journeys.after].map(({ reading }) => reading.settings.functionName);
  const after = paneOf(journeys.after, other, named(ours === theirs ? title : `${title}: ${theirs}`, other));
  const links = logCode().linksBetweenRuns(
    [journeys.before.timeline, snapshotAt(journeys.before.timeline, stage.id)],
    [journeys.after.timeline, snapshotAt(journeys.after.timeline, other.id)],
  );
  return {
    ...UNTRACED,
    kind: 'comparison',
    stage,
    panes: { before, after: { ...after, overrides } },
    // Two runs number their virtual registers and their metadata differently, which is no difference in the code.
    links: rowLinksOf({ before, after }, links, (text) => text.replace(/([%!])\d+/g, '$1')),
    relatives: {
      before: relativesOf(journeys.before, selection, 'instruction')(stage.id),
      after: relativesOf(journeys.after, selection, 'compared')(other.id),
    },
    inferred: links.length === 0 ? [UNLINKED] : [],
  };
}

/** The final code of both; or else the same pass, or the last before it that both files have. */
function counterpartOf(stage: StageSummary, { before, after }: Sides<Journey>): StageSummary {
  const earlier = before.timeline.snapshots.slice(0, before.timeline.rankOf(stage.id)! + 1);
  const shared = earlier.findLast(({ key }) => after.timeline.snapshots.some((each) => each.key === key));
  const hasSameEnd = before.result.stages.at(-1)!.id === stage.id && shared?.key !== stage.id;
  return !shared || hasSameEnd ? after.result.stages.at(-1)! : after.nearestStage(shared.key);
}

function rowLinksOf(
  { before, after }: Sides<Pane>,
  links: readonly Link[],
  plain: (text: string) => string,
): RowLink[] {
  const textAt = ({ listing }: Pane, row: number | undefined): string => plain(listing.rows[row!].text);
  return linksByRow({ before: before.listing, after: after.listing, links }).map((link) =>
    link.kind === 'same' && textAt(before, link.before) !== textAt(after, link.after)
      ? { ...link, kind: 'changed' }
      : link,
  );
}
