// Marks answers, in a worker of its own so that a slow check never holds up the diagrams.
// Marks are never stored: an exercise or the marker may have changed since, and `mirscope grade` marks afresh too.
import { create } from 'zustand';
import type { Mark, Status } from '../lessons/marking.ts';
import { type ExerciseStep, isExercise, type Step } from '../lessons/schema.ts';
import { marker } from '../worker/engine.ts';
import { allEntries, useLibrary } from './lesson-library.ts';
import { saveWork, useProgress, workKey, workOn } from './lesson-progress.ts';
import { messageOf } from './notices.ts';

/** The mark of each step's `solved` text. A new edition of a lesson has new steps, and so starts unmarked. */
type KeptMarks = ReadonlyMap<Step, { readonly source: string; readonly status: Status }>;

export const useKeptMarks = create<KeptMarks>(() => new Map());

/** Undefined until that text has been marked. */
export function statusOfKept(
  step: Step,
  solved: string | undefined,
  marks = useKeptMarks.getState(),
): Status | undefined {
  const mark = marks.get(step);
  return mark?.source === solved ? mark?.status : undefined;
}

function noteKept(step: Step, source: string, status: Status): void {
  useKeptMarks.setState((marks) => new Map(marks).set(step, { source, status }), true);
}

let queue: Promise<unknown> = Promise.resolve();

/** One check runs at a time. */
function inTurn<Result>(check: () => Promise<Result>): Promise<Result> {
  const turn = queue.then(check);
  queue = turn;
  return turn;
}

function markInWorker(step: ExerciseStep, source: string): Promise<Mark> {
  return marker.ask((api) => api.markAnswer(step, source));
}

/** Keeps a text that passes. A check that is no longer wanted when its turn comes gives undefined. */
export function markWork(
  key: string,
  step: ExerciseStep,
  source: string,
  isWanted = (): boolean => true,
): Promise<Mark | undefined> {
  return inTurn(async () => {
    if (!isWanted()) return undefined;
    const mark = await markInWorker(step, source).catch((error: unknown): Mark => ({
      status: 'undecided',
      problem: messageOf(error),
      goals: [],
    }));
    if (mark.status !== 'passed') return mark;
    noteKept(step, source, 'passed');
    if (workOn(key).solved !== source) saveWork(key, { solved: source });
    return mark;
  });
}

/** Undefined if the step has no `solved` text, or the worker gave no answer. */
export function markKept(key: string, step: ExerciseStep): Promise<Status | undefined> {
  return inTurn(async () => {
    const { solved } = workOn(key);
    if (solved !== undefined && !statusOfKept(step, solved)) {
      const mark = await markInWorker(step, solved).catch(() => undefined);
      if (mark) noteKept(step, solved, mark.status);
    }
    return statusOfKept(step, solved);
  });
}

/** By `workKey`. */
export function allSteps(): Map<string, Step> {
  return new Map(allEntries().flatMap(({ lesson }) => lesson.steps.map((step) => [workKey(lesson.id, step.id), step])));
}

/** Step by step, so that the exercise on show gets its turn in between. */
export async function markAllWork(): Promise<void> {
  for (const [key, step] of allSteps()) {
    if (!isExercise(step)) continue;
    const { source, solved } = workOn(key);
    // The page may have closed before this text was marked.
    if (source !== undefined && source !== solved)
      await markWork(key, step, source, () => workOn(key).source === source);
    await markKept(key, step);
  }
}

export function startMarks(): void {
  void markAllWork();
  useLibrary.subscribe(() => void markAllWork());
  useProgress.subscribe(({ work }, previous) => {
    for (const [key, step] of allSteps())
      if (isExercise(step) && work[key]?.solved !== previous.work[key]?.solved) void markKept(key, step);
  });
}
