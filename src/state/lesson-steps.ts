// Keeps the playground in step with the lesson on show.
import { create } from 'zustand';
import { editableSource, type Step } from '../lessons/schema.ts';
import { type Showing, showingOf } from '../lessons/step-view.ts';
import type { LessonLink } from '../link/lesson-link.ts';
import { decodeStoredOptions } from '../link/permalink.ts';
import { arrange, arrangementOf, bringIntoView } from './arrangement.ts';
import { openDraft, openExample } from './documents.ts';
import { useShelf } from './draft-shelf.ts';
import { type Entry, entryAt, startLibrary } from './lesson-library.ts';
import { goToLesson, useLessonPlace } from './lesson-place.ts';
import { saveWork, startProgress, useProgress, workKey } from './lesson-progress.ts';
import { dismiss, messageOf, notify, when } from './notices.ts';
import { revealLine } from './source-files.ts';
import { editSource, openDocument, type Origin, type State, useStore } from './store.ts';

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
function shownFor(open: OpenStep, query = ''): Showing {
  const showing = showingOf(open.step, useProgress.getState().work[open.key]?.choice !== undefined, query);
  // An edit may have moved the line.
  const isStale = showing.options.selection?.kind === 'line' && editsTo(open) !== undefined && !query.includes('sel=');
  return isStale ? { ...showing, options: { ...showing.options, selection: undefined } } : showing;
}

function layOut({ arrangement, sought }: Showing): void {
  arrange(arrangement);
  bringIntoView(sought ? { text: sought } : undefined);
}

export function showCode(open: OpenStep): void {
  if (!stepOnShow()) setAside = useStore.getState();
  const { key, step } = open;
  const showing = shownFor(open);
  const kind = editableSource(step) ? 'lesson' : 'link';
  if (step.example) openExample(step.example, showing.options);
  else openDocument({ kind, id: key, title: `Lesson: ${step.title}` }, sourceOf(open), showing.options);
  useLessons.setState({ opened: { open, origin: useStore.getState().origin } });
  layOut(showing);
}

function giveEditorBack(): void {
  if (!stepOnShow() || !setAside) return;
  const { origin, source, options } = setAside;
  // Another tab may have gone on with the draft meanwhile.
  const draft = origin.kind === 'draft' && useShelf.getState().drafts.find(({ id }) => id === origin.id);
  if (draft) openDraft(draft);
  else if (origin.kind === 'example') openExample(origin.id, options);
  else openDocument(origin, source, options);
  arrange({ ...arrangementOf(setAside), panel: setAside.panel, filled: undefined });
}

function bringBack(open: OpenStep): void {
  if (stepOnShow()?.key !== open.key) showCode(open);
}

/** Shows the step's own view, changed by the parameters of one of its links. */
export function showView(open: OpenStep, query = ''): void {
  bringBack(open);
  const showing = shownFor(open, query);
  const { selection, ...options } = showing.options;
  const isOld = open.lesson.mirscopeLesson === '1' && query !== '';
  const hasFirstNumbers = isOld && decodeStoredOptions(query, sourceOf(open)).hasFirstNumbers;
  useStore.setState({ options: { ...options, ...(hasFirstNumbers && { hasFirstNumbers }) }, selection });
  if (selection?.kind === 'source') revealLine(selection);
  layOut(showing);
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
  const until = when(useStore, (state) => state.source === earlier);
  notify({ topic: 'lesson-code', tone: 'info', message, action, until });
}
