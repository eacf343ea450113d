// Keeps the playground in step with the lesson on show.
import { create } from 'zustand';
import { gpuOf } from '../lessons/goals.ts';
import { PANELS, type Step } from '../lessons/schema.ts';
import type { LessonLink } from '../link/lesson-link.ts';
import { decodeOptions, optimizesUnlessSaid, type ViewOptions } from '../link/permalink.ts';
import { oneOf } from '../link/selection.ts';
import { openDraft } from './documents.ts';
import { useShelf } from './draft-shelf.ts';
import { type Entry, entryAt, startLibrary } from './lesson-library.ts';
import { goToLesson, useLessonPlace } from './lesson-place.ts';
import { saveWork, startProgress, useProgress, workKey } from './lesson-progress.ts';
import { dismiss, messageOf, notify } from './notices.ts';
import { editSource, openDocument, type Panel, showPanel, type State, useStore } from './store.ts';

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
}

export const useLessons = create<Lessons>(() => ({ current: undefined, refusal: undefined }));

/** What the editor held before a lesson took it over. */
let setAside: State | undefined;
/** The step whose code the editor holds, or last held. It outlasts `current`, as the list leaves the code on show. */
let inEditor: OpenStep | undefined;

export function startLessons(): void {
  startProgress();
  startLibrary();
  useLessonPlace.subscribe(({ place }) => follow(place));
  useStore.subscribe(({ source, origin, openCount }, previous) => {
    if (origin.kind !== 'lesson' || openCount !== previous.openCount || source === previous.source) return;
    if (source !== sourceOf(inEditor!))
      saveWork(origin.id, { source: source === inEditor!.step.source ? undefined : source });
  });
  // Another tab's edits arrive this way.
  useProgress.subscribe(() => useStore.getState().origin.kind === 'lesson' && editSource(sourceOf(inEditor!)));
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

function sourceOf({ key, step }: OpenStep): string {
  return useProgress.getState().work[key]?.source ?? step.source;
}

/** A step opens as it was left, with its prediction revealed or not. */
function viewOf(open: OpenStep): ViewOptions & { readonly panel: Panel } {
  const { key, step } = open;
  const { choice, source } = useProgress.getState().work[key] ?? {};
  const { line, panel = 'registers', ...options } = { ...step.view, ...(choice !== undefined && step.predict?.reveal) };
  // An edit may have moved the line.
  const selection = line && source === undefined ? ({ kind: 'line', line } as const) : undefined;
  return { cpu: gpuOf(step), optimizes: optimizesUnlessSaid(sourceOf(open)), ...options, selection, panel };
}

export function showCode(open: OpenStep): void {
  const state = useStore.getState();
  if (state.origin.kind !== 'lesson') setAside = state;
  inEditor = open;
  const { panel, ...options } = viewOf(open);
  openDocument({ kind: 'lesson', id: open.key, title: `Lesson: ${open.step.title}` }, sourceOf(open), options);
  showPanel(panel);
}

function giveEditorBack(): void {
  if (useStore.getState().origin.kind !== 'lesson' || !setAside) return;
  const { origin, source, options, panel } = setAside;
  // Another tab may have gone on with the draft meanwhile.
  const draft = origin.kind === 'draft' && useShelf.getState().drafts.find(({ id }) => id === origin.id);
  if (draft) openDraft(draft);
  else openDocument(origin, source, options);
  showPanel(panel);
}

function bringBack(open: OpenStep): void {
  const { kind, id } = useStore.getState().origin;
  if (kind !== 'lesson' || id !== open.key) showCode(open);
}

/** Shows the step's own view, changed by the parameters of a permalink, and by `panel`. */
export function showView(open: OpenStep, query = ''): void {
  bringBack(open);
  const { panel, ...own } = viewOf(open);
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
