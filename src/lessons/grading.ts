// Marks a whole file of answers.
import type { HandIn } from './answers.ts';
import { type Mark, markAnswer } from './marking.ts';
import { isExercise, type Lesson } from './schema.ts';

export interface Place {
  readonly lesson: string;
  readonly step: string;
}

export interface ExerciseGrade extends Place, Omit<Mark, 'status'> {
  readonly status: Mark['status'] | 'missing';
  /** These two are the student's own report. */
  readonly hintsSeen: number;
  readonly sawSolution: boolean;
}

export interface Grade extends Omit<HandIn, 'answers'> {
  readonly passed: number;
  readonly total: number;
  readonly exercises: readonly ExerciseGrade[];
  readonly predictions: readonly (Place & { readonly choice: number | null; readonly isRight: boolean })[];
  /** Answers to lessons or steps that the grader was not given. */
  readonly ungraded: readonly Place[];
}

export function gradeHandIn({ answers, ...author }: HandIn, lessons: readonly Lesson[]): Grade {
  const keyOf = ({ lesson, step }: Place): string => `${lesson}/${step}`;
  const given = new Map(answers.map((answer) => [keyOf(answer), answer]));
  const steps = lessons.flatMap(({ id, steps }) =>
    steps.map((step) => ({ step, place: { lesson: id, step: step.id } })),
  );
  const known = new Set(steps.map(({ place }) => keyOf(place)));

  const exercises = steps.flatMap(({ step, place }): ExerciseGrade[] => {
    if (!isExercise(step)) return [];
    const { source, hintsSeen = 0, sawSolution = false } = given.get(keyOf(place)) ?? {};
    const mark = source === undefined ? { status: 'missing' as const, goals: [] } : markAnswer(step, source);
    return [{ ...place, ...mark, hintsSeen, sawSolution }];
  });
  const predictions = steps.flatMap(({ step: { predict }, place }) => {
    const choice = given.get(keyOf(place))?.choice ?? null;
    return predict ? [{ ...place, choice, isRight: choice === predict.answer }] : [];
  });
  return {
    ...author,
    passed: exercises.filter(({ status }) => status === 'passed').length,
    total: exercises.length,
    exercises,
    predictions,
    ungraded: [...given].flatMap(([key, { lesson, step }]) => (known.has(key) ? [] : [{ lesson, step }])),
  };
}
