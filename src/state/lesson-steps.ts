// Keeps the playground in step with the lesson on show.
import { create } from 'zustand';
import { editableSource, PANELS, type Step } from '../lessons/schema.ts';
import { optionsOf, viewOf } from '../lessons/step-view.ts';
import type { LessonLink } from '../link/lesson-link.ts';
import { decodeOptions, type ViewOptions } from '../link/permalink.ts';
import { oneOf } from '../link/selection.ts';
import { openDraft, openExample } from './documents.ts';
import { useShelf } from './draft-shelf.ts';
import { type Entry, entryAt, startLibrary } from './lesson-library.ts';
import { goToLesson, useLessonPlace } from './lesson-place.ts';
import { saveWork, startProgress, useProgress, workKey } from './lesson-progress.ts';
import { dismiss, messageOf, notify } from './notices.ts';
import { editSource, openDocument, type Origin, type Panel, showPanel, type State, useStore } from './store.ts';

export interface OpenStep extends Entry {
  readonly step: Step;
  /** For `useProgress`, and the id of the step's document. */
  readonly key: string;
}

interface Lessons {
  /** Undefined for the list of lessons. */
  readonly current: OpenStep | undefined;
  /** Why the lesson last asked for was not opened. */
  readonly refusal: string | undefined;
  /** The step whose code was opened last, and its document. It outlasts `current`, as the list leaves the code on show. */
  readonly opened: { readonly open: OpenStep; readonly origin: Origin } | undefined;
}

export const useLessons = create<Lessons>(() => ({ current: undefined, refusal: undefined, opened: undefined }));

/** What the editor held before a lesson took it over. */
let setAside: State | undefined;

/** The step whose code is on show, if any step's is. */
export function stepOnShow({ origin } = useStore.getState(), { opened } = useLessons.getState()): OpenStep | undefined {
  return opened?.origin === origin ? opened.open : undefined;
}

export function startLessons(): void {
  startProgress();
  startLibrary();
  useLessonPlace.subscribe(({ place }) => follow(place));
  useStore.subscribe(({ source, origin, openCount }, previous) => {
    if (origin.kind !== 'lesson' || openCount !== previous.openCount || source === previous.source) return;
    const open = stepOnShow()!;
    if (source !== sourceOf(open)) saveWork(origin.id, { source: source === open.step.source ? undefined : source });
  });
  // Another tab's edits arrive this way.
  useProgress.subscribe(() => useStore.getState().origin.kind === 'lesson' && editSource(sourceOf(stepOnShow()!)));
  follow(useLessonPlace.getState().place);
}

function follow(place: LessonLink | undefined): void {
  dismiss('lesson-code');
  if (!place) return giveEditorBack();
  try {
    const entry = entryAt(place);
    const step = entry && (entry.lesson.steps.find(({ id }) => id === place.step) ?? entry.lesson.steps[0]);
    const current = entry && step && { ...entry, step, key: workKey(entry.lesson.id, step.id) };
    useLessons.setState({ current, refusal: undefined });
    if (current) showCode(current);
  } catch (error) {
    goToLesson({});
    useLessons.setState({ refusal: `That lesson was not opened: ${messageOf(error)}.` });
  }
}

function editsTo({ key, step }: OpenStep): string | undefined {
  return editableSource(step) && useProgress.getState().work[key]?.source;
}

function sourceOf(open: OpenStep): string {
  return editsTo(open) ?? open.step.source ?? '';
}

/** A step opens as it was left, with its prediction revealed or not. */
function shownFor(open: OpenStep): ViewOptions & { readonly panel: Panel } {
  const isRevealed = useProgress.getState().work[open.key]?.choice !== undefined;
  const { selection, ...options } = optionsOf(open.step, isRevealed);
  // An edit may have moved the line.
  const isStale = selection?.kind === 'line' && editsTo(open) !== undefined;
  const { panel = 'registers' } = viewOf(open.step, isRevealed);
  return { ...options, selection: isStale ? undefined : selection, panel };
}

export function showCode(open: OpenStep): void {
  if (!stepOnShow()) setAside = useStore.getState();
  const { key, step } = open;
  const { panel, ...options } = shownFor(open);
  const kind = editableSource(step) ? 'lesson' : 'link';
  if (step.example) openExample(step.example, options);
  else openDocument({ kind, id: key, title: `Lesson: ${step.title}` }, sourceOf(open), options);
  useLessons.setState({ opened: { open, origin: useStore.getState().origin } });
  showPanel(panel);
}

function giveEditorBack(): void {
  if (!stepOnShow() || !setAside) return;
  const { origin, source, options, panel } = setAside;
  // Another tab may have gone on with the draft meanwhile.
  const draft = origin.kind === 'draft' && useShelf.getState().drafts.find(({ id }) => id === origin.id);
  if (draft) openDraft(draft);
  else openDocument(origin, source, options);
  showPanel(panel);
}

function bringBack(open: OpenStep): void {
  if (stepOnShow()?.key !== open.key) showCode(open);
}

/** Shows the step's own view, changed by the parameters of a permalink, and by `panel`. */
export function showView(open: OpenStep, query = ''): void {
  bringBack(open);
  const { panel, ...own } = shownFor(open);
  const { selection, ...options }: ViewOptions = { ...own, ...decodeOptions(query) };
  useStore.setState({
    options,
    selection,
    panel: oneOf(PANELS, new URLSearchParams(query).get('panel') ?? '') ?? panel,
  });
}

export function predict(open: OpenStep, choice: number): void {
  saveWork(open.key, { choice });
  showView(open);
}

/** Puts other code in the editor, and offers to take that back. */
export function replaceCode(open: OpenStep, source: string, message: string): void {
  bringBack(open);
  const earlier = sourceOf(open);
  editSource(source);
  if (earlier === source || earlier === open.step.source) return;
  const action = { label: 'Undo', run: () => saveWork(open.key, { source: earlier }) };
  notify({ topic: 'lesson-code', tone: 'info', message, action });
}
