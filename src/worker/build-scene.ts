import { greatest } from 'd3-array';
import { START_OF_TEXT } from '../compiler/syntax/diagnostics.ts';
import { ancestorsOf } from '../compiler/views/lineage.ts';
import type { Journey } from '../compiler/views/journey.ts';
import type { CompileRequest, Rewrite, StageId, StageSummary, StageView } from '../compiler/views/types.ts';
import { BANK_SELECTORS } from '../link/permalink.ts';
import { oneOf, type Selection } from '../link/selection.ts';
import { matchRows } from './comparison.ts';
import { compilationOf, keepRival } from './compilations.ts';
import { filesPicture, pairPicture } from './distant-pictures.ts';
import { linksByRow, paneOf, relativesOf } from './panes.ts';
import { isLog } from './scene.ts';
import type { Featured, Pane, Picture, Progress, Scene, SceneRequest, Sides } from './scene.ts';

const INTEREST = { same: 0, removed: 0.5, changed: 1, added: 1, rewritten: 1, folded: 2 };

/** How long pending stages may hold up the next question. */
const SLICE_MILLISECONDS = 20;

/** With every stage run. */
export function buildScene(request: SceneRequest): Scene {
  const { suggestedStage } = compilationOf(request).result;
  return sketchScene({ ...request, stage: request.stage ?? suggestedStage });
}

/**
 * Runs only the stages that the picture needs. Which stage is suggested depends on all of them, so until they have run,
 * `guess` stands in for it.
 */
export function sketchScene(
  { stage: wanted, base, step, compare, rival: file, selection, ...request }: SceneRequest,
  guess?: StageId,
): Scene {
  keepRival(file?.source);
  const compilation = compilationOf(request);
  if (compilation.timeline.snapshots.length === 0) return { request, ...progressOf(request), picture: undefined };
  // A log's passes and our own stages have different keys.
  const ifKnown = (key?: StageId): StageId | undefined =>
    key && compilation.timeline.rankOf(key) !== undefined ? key : undefined;
  const likely = compilation.pending.length > 0 ? (ifKnown(guess) ?? compilation.focus) : undefined;
  const stage = compilation.nearestStage(ifKnown(wanted) ?? likely ?? compilation.result.suggestedStage!);
  if (file) {
    const overrides = { source: file.source, functionName: compilation.reading.settings.functionName };
    const journeys = { before: compilation, after: compilationOf({ ...request, ...overrides }) };
    const picture = journeys.after.timeline.snapshots.length
      ? filesPicture(journeys, file.title, overrides, stage, selection)
      : stagePicture(compilation, stage, step, selection);
    const progress = progressOf(request);
    const cause = journeys.after.reading.diagnostics.at(0)?.message ?? 'it has no function';
    const message = `${file.title} is not compared: ${cause}`;
    const refusal = picture.kind === 'comparison' ? [] : [{ severity: 'error' as const, message, span: START_OF_TEXT }];
    const result = { ...progress.result, diagnostics: [...progress.result.diagnostics, ...refusal] };
    return { request, ...progress, result, picture };
  }
  const left = ifKnown(base) && isLog(compilation.resultSoFar()) ? compilation.nearestStage(base!) : stage;
  if (left !== stage)
    return { request, ...progressOf(request), picture: pairPicture(compilation, left, stage, selection) };
  const rival = rivalOf(request, compare);
  const picture = rival?.compilation.timeline.snapshots.length
    ? comparisonPicture({ before: compilation, after: rival.compilation }, rival.overrides, stage, selection)
    : stagePicture(compilation, stage, step, selection);
  return { request, ...progressOf(request, compare), picture };
}

/** Runs pending stages for a moment: at least one. */
export function advanceScene(request: CompileRequest, compare?: string): Progress {
  const compilation = compilationOf(request);
  const end = performance.now() + SLICE_MILLISECONDS;
  while (compilation.pending.length > 0 && performance.now() < end) compilation.advance();
  return progressOf(request, compare);
}

function progressOf(request: CompileRequest, compare?: string): Progress {
  const compilation = compilationOf(request);
  const { runs, timeline } = compilation;
  const own = compilation.resultSoFar();
  const rival = timeline.snapshots.length > 0 ? rivalOf(request, compare)?.compilation : undefined;
  const reasons = rival?.timeline.snapshots.length === 0 ? rival.reading.diagnostics : [];
  const result = {
    ...own,
    diagnostics: [
      ...own.diagnostics,
      ...reasons.map((each) => ({ ...each, message: `on ${compare}: ${each.message}` })),
    ],
  };
  const pending = compilation.pending.map(({ key, traits: { label, author, hidesWhenIdle = false } }) => ({
    id: key,
    label,
    author,
    hidesWhenIdle,
  }));
  if (isLog(result)) return { result, pending, verdicts: {} };
  if (pending.length > 0 || !runs.isTooLong) return { result, pending };
  return { result, pending, verdicts: Object.fromEntries(result.stages.map(({ id }) => [id, runs.verdict(id)])) };
}

/** The second side of a comparison. */
export function rivalOf(
  request: CompileRequest,
  compare?: string,
): { compilation: Journey; overrides: Partial<CompileRequest> } | undefined {
  if (compare === undefined) return undefined;
  const banks = oneOf(BANK_SELECTORS, compare);
  const { functionName } = compilationOf(request).reading.settings;
  const overrides = { functionName, ...(banks ? { banks } : { cpu: compare }) };
  return { compilation: compilationOf({ ...request, ...overrides }), overrides };
}

function stagePicture(compilation: Journey, stage: StageSummary, wantedStep?: number, selection?: Selection): Picture {
  const { stages } = compilation.resultSoFar();
  const earlier = stages[stages.indexOf(stage) - 1] as StageSummary | undefined;
  const step = wantedStep === undefined || stage.stepCount === 0 ? undefined : Math.min(wantedStep, stage.stepCount);
  const view = compilation.view(stage.id, step);
  const isPass = earlier && stage.language !== 'assembly' && !stage.label.startsWith('Input of ');
  const title = step === undefined ? `After ${stage.label}` : `After ${step} of ${stage.stepCount} rewrites`;
  const after = paneOf(compilation, stage, isPass ? title : stage.label, view.after);
  const before = earlier ? paneOf(compilation, earlier, `Before ${stage.label}`, view.before) : after;
  const sharesIds = before.stage.language === stage.language;
  const featured = step === undefined ? mostTelling(view, sharesIds) : view.steps[step - 1];
  const relatives = relativesOf(compilation, selection, 'instruction');
  return {
    kind: earlier ? 'stage' : 'input',
    stage,
    step,
    panes: { before, after },
    links: earlier ? linksByRow(view) : [],
    copies: view.copies,
    outline: view.outline,
    featured: featured && featureOf(featured, view, sharesIds),
    relatives: { before: relatives(before.stage.id), after: relatives(stage.id) },
    inferred: earlier && stage.author === 'llc itself' ? compilation.changes(stage.id) : undefined,
  };
}

function comparisonPicture(
  compilations: Sides<Journey>,
  overrides: Partial<CompileRequest>,
  stage: StageSummary,
  selection?: Selection,
): Picture {
  const [before, after] = [compilations.before, compilations.after].map((compilation): Pane => {
    const { settings } = compilation.reading;
    const view = compilation.view(compilation.nearestStage(stage.id).id);
    const name = overrides.banks ? `${settings.banks} selector` : settings.cpu;
    const title = view.stage.author === 'input' ? `${name}, input` : `${name}, after ${view.stage.label}`;
    return paneOf(compilation, view.stage, title, view.after);
  });
  return {
    kind: 'comparison',
    stage,
    step: undefined,
    panes: { before, after: { ...after, overrides } },
    links: matchRows(before.listing, after.listing),
    copies: [],
    outline: [],
    featured: undefined,
    relatives: {
      before: relativesOf(compilations.before, selection, 'instruction')(before.stage.id),
      after: relativesOf(compilations.after, selection, 'compared')(after.stage.id),
    },
  };
}

/**
 * The rewrite with the most to show. One that folds several instructions teaches more than one that expands, and one
 * in the middle of a chain would be about an instruction that neither list has.
 */
function mostTelling({ before, links, steps }: StageView, sharesIds: boolean): Rewrite | undefined {
  const scores = new Map<number | undefined, number>();
  for (const { step, kind } of links) scores.set(step, (scores.get(step) ?? 0) + INTEREST[kind]);
  const listed = new Set(sharesIds ? before.rows.map(({ id }) => id) : []);
  const firsts = steps.filter(({ root }) => root === undefined || listed.has(root));
  return greatest(firsts.length > 0 ? firsts : steps, ({ step }) => scores.get(step) ?? 0);
}

function featureOf(
  { step, root, removed, created, changed, retyped }: Rewrite,
  { links, steps }: StageView,
  sharesIds: boolean,
): Featured {
  const replaced = root === undefined ? removed : [root];
  const subjects = replaced.length + created.length > 0 ? replaced : [...changed, ...retyped];
  const linked = links.filter((link) => link.step === step);
  return {
    step,
    ids: {
      before: [
        ...(!sharesIds ? [] : root === undefined ? subjects : ancestorsOf(steps, root)),
        ...linked.flatMap(({ before, kind }) => (kind === 'folded' || kind === 'rewritten' ? (before ?? []) : [])),
      ],
      after: [...subjects, ...created],
    },
  };
}
