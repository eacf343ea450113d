import type { Lesson, Step } from '../../lessons/schema.ts';
import { statusOfKept, useKeptMarks } from '../../state/lesson-marks.ts';
import { useProgress, workKey } from '../../state/lesson-progress.ts';

export type StepKind = 'Read' | 'Predict' | 'Exercise';

export function kindOf({ exercise, predict }: Step): StepKind {
  return exercise ? 'Exercise' : predict ? 'Predict' : 'Read';
}

/** Tells whether a step's prediction is made, or its exercise solved. */
export function useIsDone(): (lesson: Lesson, step: Step) => boolean {
  const work = useProgress((progress) => progress.work);
  const marks = useKeptMarks();
  return (lesson, step) => {
    const { solved, choice } = work[workKey(lesson.id, step.id)] ?? {};
    return step.exercise
      ? statusOfKept(step, solved, marks) === 'passed'
      : step.predict !== undefined && choice !== undefined;
  };
}

export function tasksOf({ steps }: Lesson): Step[] {
  return steps.filter((step) => kindOf(step) !== 'Read');
}

/** A ref for something that appears in answer to a click, so that the keyboard and a screen reader go on from there. */
export function takeFocus(element: HTMLElement | null): void {
  // It may appear late, when the user has begun to type.
  if (!document.activeElement?.closest('.code-editor')) element?.focus();
}
