// The input, the settings, the selection and the latest result.
import { create } from 'zustand';
import type { StageId, StageSummary } from '../compiler/views/types.ts';
import type { PaneName, Panel } from '../link/arrangement.ts';
import type { ViewOptions } from '../link/permalink.ts';
import type { Selection, Side } from '../link/selection.ts';
import type { Details, Rival, Scene } from '../worker/scene.ts';
import { newDraftId } from './drafts.ts';
import type { Focus } from './focus.ts';

/** Where the text on show came from. Editing turns it into a draft, unless it is a lesson's. */
export interface Origin {
  readonly kind: 'example' | 'link' | 'draft' | 'lesson' | 'file' | 'log';
  readonly id: string;
  readonly title: string;
}

export type { Panel };

/** A row of the lists, by a part of its text. Without a side, the right list is tried first. */
export interface Sought {
  readonly text: string;
  readonly side?: Side;
}

export interface State {
  readonly source: string;
  readonly origin: Origin;
  /** Counts the documents opened, so that the editor can tell a new document from an edit. */
  readonly openCount: number;
  readonly options: Omit<ViewOptions, 'selection'> & { readonly rival?: Rival };
  readonly selection: Selection | undefined;
  readonly panel: Panel;
  /** The document for which `panel` was asked for. A log that is not this one opens on its own usual tab. */
  readonly panelChosenFor: Origin | undefined;
  readonly filled: PaneName | undefined;
  readonly folded: readonly PaneName[];
  readonly sought: Sought | undefined;
  readonly isEmbedded: boolean;
  /** The latest answer about this document, for its diagnostics and pickers. */
  readonly latest: Scene | undefined;
  /** The latest answer that has a picture. It stays on show while the text has an error. */
  readonly shown: Scene | undefined;
  readonly isCompiling: boolean;
  /** The picture is up to date, and only later stages are still compiling. */
  readonly isFillingIn: boolean;
  /** The stages as they were when all had last run. They keep the places of pending ones, so that nothing jumps. */
  readonly formerStages: readonly StageSummary[];
  /** Why the worker gave no answer. */
  readonly failure: string | undefined;
  readonly details: Details | undefined;
  /** The focus that `details` are about. They stay until the next ones come, so that the page does not flicker. */
  readonly explained: Focus | undefined;
}

const UNANSWERED = {
  latest: undefined,
  shown: undefined,
  failure: undefined,
  details: undefined,
  explained: undefined,
  formerStages: [],
} satisfies Partial<State>;

export const useStore = create<State>(() => ({
  source: '',
  origin: { kind: 'link', id: '', title: '' },
  openCount: 0,
  options: {},
  selection: undefined,
  panel: 'registers',
  panelChosenFor: undefined,
  filled: undefined,
  folded: [],
  sought: undefined,
  isEmbedded: false,
  isCompiling: false,
  isFillingIn: false,
  ...UNANSWERED,
}));

/** Shows another text, and nothing that was said of the last. The draft on show, if there is one, stays among the drafts. */
export function openDocument(origin: Origin, source: string, { selection, ...options }: ViewOptions = {}): void {
  useStore.setState((earlier) => ({
    ...UNANSWERED,
    origin,
    source,
    options,
    selection,
    // An example that is fetched opens twice: empty, and then with its text.
    sought: origin === earlier.origin ? earlier.sought : undefined,
    openCount: earlier.openCount + 1,
  }));
}

/** A new version of the same document, which keeps the stage and the selection. */
export function replaceSource(source: string): void {
  useStore.setState(({ options, selection }) => ({
    source,
    options: { ...options, step: undefined },
    selection: withoutIds(selection),
  }));
}

export function editSource(source: string): void {
  const { source: earlier, origin, options, selection } = useStore.getState();
  if (source === earlier) return;
  useStore.setState({
    source,
    origin:
      origin.kind === 'draft' || origin.kind === 'lesson' ? origin : { kind: 'draft', id: newDraftId(), title: '' },
    options: { ...withoutOverruled(options, earlier, source), step: undefined },
    selection: withoutIds(selection),
  });
}

/** A setting beats the RUN line until the user changes what the RUN line says about it. */
function withoutOverruled(options: State['options'], earlier: string, source: string): State['options'] {
  const keeps = (flag: RegExp): boolean => String(earlier.match(flag)) === String(source.match(flag));
  const { cpu, features, banks, optimizes, vgprBudget, from } = options;
  return {
    ...options,
    ...(cpu !== undefined && !keeps(/-mcpu[= ]\S*/g) && { cpu: undefined }),
    ...(features !== undefined && !keeps(/-mattr[= ]\S*/g) && { features: undefined }),
    ...((banks ?? from) && !keeps(/-run-pass[= ]\S*/g) && { banks: undefined, from: undefined }),
    ...(optimizes !== undefined && !keeps(/-(run-pass|st(art|op)-\w+)[= ]\S*/g) && { optimizes: undefined }),
    ...(vgprBudget !== undefined && !keeps(/-vgpr-budget[= ]\S*/g) && { vgprBudget: undefined }),
  };
}

/** For settings that change what is compiled. */
export function configure(changes: Omit<State['options'], 'step'>): void {
  useStore.setState(({ options, selection }) => ({
    options: { ...options, ...changes, step: undefined },
    selection: 'functionName' in changes ? undefined : withoutIds(selection),
  }));
}

/** Instruction ids hold for one compilation only. */
function withoutIds(selection: Selection | undefined): Selection | undefined {
  return selection && 'id' in selection ? undefined : selection;
}

export function select(selection: Selection | undefined): void {
  useStore.setState({ selection, sought: undefined });
}

/** Also uncovers and unfolds the diagrams. */
export function showPanel(panel: Panel): void {
  useStore.setState(({ origin, filled, folded }) => ({
    panel,
    panelChosenFor: origin,
    filled: filled === 'diagrams' ? filled : undefined,
    folded: folded.filter((pane) => pane !== 'diagrams'),
  }));
}

export function showStage(stage: StageId): void {
  useStore.setState(({ options }) => ({ options: { ...options, stage, step: undefined } }));
}

/** A pending stage has no `summary`, but may have a `former` one. */
export interface ListedStage extends Pick<StageSummary, 'id' | 'label' | 'author'> {
  readonly summary?: StageSummary;
  readonly former?: StageSummary;
}

/** The stages that have run, and then those that are likely to be listed once they have. */
export function listedStages({ result, pending }: Scene, formerStages: readonly StageSummary[]): ListedStage[] {
  const coming = pending
    .map((stage) => ({ ...stage, former: formerStages.find(({ id }) => id === stage.id) }))
    .filter(({ hidesWhenIdle, former }) => former || !hidesWhenIdle);
  const stop = coming.findIndex(({ former }) => former && former.outcome.kind !== 'done');
  return [
    ...result.stages.map((summary) => ({ ...summary, summary })),
    ...(stop < 0 ? coming : coming.slice(0, stop + 1)),
  ];
}

export function moveStage(distance: number): void {
  const { shown, options, isCompiling, formerStages } = useStore.getState();
  const stages = shown ? listedStages(shown, formerStages) : [];
  // A key may repeat faster than the worker answers.
  const current = (isCompiling && options.stage) || shown?.picture?.stage.id;
  const next = stages[stages.findIndex(({ id }) => id === current) + distance];
  if (next) showStage(next.id);
}

/** Undefined shows the whole stage. */
export function showStep(step: number | undefined): void {
  useStore.setState(({ options }) => ({ options: { ...options, step }, selection: undefined, sought: undefined }));
}

/** From the whole stage, forward starts at the first rewrite, and back undoes the last. */
export function moveStep(distance: 1 | -1): void {
  const { shown, options } = useStore.getState();
  const count = shown?.picture?.kind === 'stage' ? shown.picture.stage.stepCount : 0;
  if (count === 0) return;
  const step = Math.min(options.step ?? (distance > 0 ? 0 : count), count) + distance;
  showStep(step > count ? undefined : Math.max(0, step));
}
