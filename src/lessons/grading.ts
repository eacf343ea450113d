// Marks a whole file of answers, and tries a lesson on its own code.
import { compile } from '../compiler/views/compile.ts';
import type { HandIn } from './answers.ts';
import { gpuOf } from './goals.ts';
import { type Mark, markAnswer } from './marking.ts';
import { type ExerciseStep, isExercise, type Lesson, type Step } from './schema.ts';

interface Place {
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

/** What would go wrong for a student, a sentence each. */
export function faultsOf({ steps }: Lesson): string[] {
  return steps.flatMap((step) =>
    [...viewFaults(step), ...(isExercise(step) ? exerciseFaults(step) : [])].map(
      (fault) => `step “${step.id}”: ${fault}`,
    ),
  );
}

function viewFaults(step: Step): string[] {
  const { source, view, predict } = step;
  return [view, ...(predict?.reveal ? [{ ...view, ...predict.reveal }] : [])].flatMap(
    ({ cpu = gpuOf(step), banks, stage }) => {
      const { diagnostics, stages } = compile({ source, cpu, banks }).result;
      const error = diagnostics.find(({ severity }) => severity === 'error');
      // Mending an error may be the exercise.
      if (error)
        return step.exercise?.sameResultsAs === 'solution'
          ? []
          : [`line ${error.span.line} of its source: ${error.message}`];
      return !stage || stages.some(({ id }) => id === stage)
        ? []
        : [`its source does not go through the stage “${stage}”.`];
    },
  );
}

function exerciseFaults(step: ExerciseStep): string[] {
  const { problem, goals } = markAnswer(step, step.exercise.solution);
  return [
    ...(problem ? [problem] : []),
    ...goals.flatMap(({ goal, status, detail }) =>
      status === 'passed' ? [] : [`its solution misses the goal “${goal}”. ${detail}`],
    ),
    ...(markAnswer(step, step.source).status === 'passed' ? ['its starting code already passes.'] : []),
  ];
}
