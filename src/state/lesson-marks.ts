// Marks answers, in a worker of its own so that a slow check never holds up the diagrams.
import { readHandIn } from '../lessons/answers.ts';
import type { Mark } from '../lessons/marking.ts';
import { type ExerciseStep, isExercise } from '../lessons/schema.ts';
import { marker } from '../worker/engine.ts';
import { allEntries } from './lesson-library.ts';
import { saveWork, useProgress, workKey } from './lesson-progress.ts';
import { messageOf } from './notices.ts';

let queue: Promise<unknown> = Promise.resolve();

/** One check runs at a time. One that is no longer wanted when its turn comes gives undefined. */
export function markWork(
  key: string,
  step: ExerciseStep,
  source: string,
  isWanted = (): boolean => true,
): Promise<Mark | undefined> {
  const turn = queue.then(async () => {
    if (!isWanted()) return undefined;
    const mark = await marker
      .ask((api) => api.markAnswer(step, source))
      .catch((error: unknown): Mark => ({ status: 'undecided', problem: messageOf(error), goals: [] }));
    if (mark.status === 'passed' && useProgress.getState().work[key]?.solved !== source)
      saveWork(key, { solved: source });
    return mark;
  });
  queue = turn;
  return turn;
}

/** Takes in exported answers where this browser has none of its own, and returns how many. Throws `FormatError`. */
export function restoreAnswers(text: string): { restored: number; kept: number } {
  const tally = { restored: 0, kept: 0 };
  const steps = new Map(
    allEntries().flatMap(({ lesson }) => lesson.steps.map((step) => [workKey(lesson.id, step.id), step])),
  );
  for (const { lesson, step: stepId, ...work } of readHandIn(text).answers) {
    const key = workKey(lesson, stepId);
    const own = useProgress.getState().work[key];
    const hasOwn = (own?.source ?? own?.solved ?? own?.choice) !== undefined;
    tally[hasOwn ? 'kept' : 'restored']++;
    if (hasOwn) continue;
    saveWork(key, work);
    const step = steps.get(key);
    if (step && isExercise(step) && work.source !== undefined) void markWork(key, step, work.source);
  }
  return tally;
}
