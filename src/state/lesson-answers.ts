// A student's work as a file of answers, out and in.
import { create } from 'zustand';
import { type Answer, readHandIn } from '../lessons/answers.ts';
import { isExercise, type Step } from '../lessons/schema.ts';
import { allSteps, markAllWork, markKept, markWork, statusOfKept } from './lesson-marks.ts';
import { saveWork, useProgress, type Work, workKey, workOn } from './lesson-progress.ts';

/** The name to hand in under. It is not stored, since the next student may use the same computer. */
export const useStudent = create<{ readonly name: string }>(() => ({ name: '' }));

export async function answersSoFar(): Promise<Answer[]> {
  await markAllWork();
  const steps = allSteps();
  return Object.entries(useProgress.getState().work).map(([key, work = {}]) => {
    const [lesson, step = ''] = key.split('.');
    const { solved, source, ...record } = work;
    return { lesson, step, source: codeToHandIn(work, steps.get(key)), ...record };
  });
}

/** The text that was kept as solved, or the latest attempt if that one is known not to pass. */
function codeToHandIn({ solved, source }: Work, step: Step | undefined): string | undefined {
  const mayPass = !step || (isExercise(step) && (statusOfKept(step, solved) ?? 'passed') === 'passed');
  return mayPass ? (solved ?? source) : (source ?? solved);
}

/**
 * Merges exported answers into this browser's work, and counts those that it took and those that gave way to work here.
 * Throws `FormatError`.
 */
export async function restoreAnswers(text: string): Promise<{ restored: number; kept: number }> {
  const steps = allSteps();
  const { student, answers } = readHandIn(text);
  if (!useStudent.getState().name.trim()) useStudent.setState({ name: student });
  // All that needs no mark is saved before the first mark is awaited, so that a reload loses none of it.
  const taken = await Promise.all(
    answers.map(async (answer) => {
      const key = workKey(answer.lesson, answer.step);
      const tookChoice = restoreRecord(key, answer);
      if (answer.source === undefined) return tookChoice;
      return restoreCode(key, answer.source, steps.get(key));
    }),
  );
  const restored = taken.filter(Boolean).length;
  return { restored, kept: taken.length - restored };
}

/** Help that was seen on either computer stays seen. False if another prediction was made here. */
function restoreRecord(key: string, { choice, hintsSeen = 0, sawSolution }: Answer): boolean {
  const own = workOn(key);
  saveWork(key, {
    choice: own.choice ?? choice,
    hintsSeen: Math.max(own.hintsSeen ?? 0, hintsSeen) || undefined,
    sawSolution: own.sawSolution || sawSolution,
  });
  return choice === undefined || workOn(key).choice === choice;
}

/** The editor keeps what was written here, but only an answer that passes keeps out one that passes. */
async function restoreCode(key: string, source: string, step: Step | undefined): Promise<boolean> {
  const own = workOn(key);
  const withoutSpaces = (code: string | undefined): string | undefined => code?.replace(/\s+/g, '');
  const isUntouched = own.source === undefined || withoutSpaces(own.source) === withoutSpaces(step?.source);
  if (own.solved === undefined) saveWork(key, { solved: source, ...(isUntouched && { source }) });
  if (step && isExercise(step) && (await markKept(key, step)) !== 'passed' && workOn(key).solved !== source) {
    await markWork(key, step, source);
    if (isUntouched && workOn(key).source === own.source) saveWork(key, { source });
  }
  return workOn(key).source === source || codeToHandIn(workOn(key), step) === source;
}
