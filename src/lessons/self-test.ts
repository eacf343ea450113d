// Tries a lesson on its own code.
import { compile } from '../compiler/views/compile.ts';
import { decodeOptions, optimizesUnlessSaid, type ViewOptions } from '../link/permalink.ts';
import { oneOf } from '../link/selection.ts';
import { gpuOf } from './goals.ts';
import { markAnswer } from './marking.ts';
import { viewLinksIn } from './markup.ts';
import { COMPARISONS, type ExerciseStep, GPU_NAMES, isExercise, type Lesson, PANELS, type Step } from './schema.ts';

/** What would go wrong for a student, a sentence each. */
export function faultsOf({ steps }: Lesson): string[] {
  return steps.flatMap((step) => {
    const faults = [...viewFaults(step), ...(isExercise(step) ? exerciseFaults(step) : [])];
    return [...new Set(faults)].map((fault) => `step “${step.id}”: ${fault}`);
  });
}

export function linksOf({ text, predict, exercise }: Step): string[] {
  const texts = [
    text,
    predict?.question,
    predict?.choices,
    predict?.explanation,
    exercise?.hints,
    exercise?.explanation,
  ];
  return texts.flat().flatMap((each) => viewLinksIn(each ?? ''));
}

function viewFaults(step: Step): string[] {
  const views = [step.view, ...(step.predict?.reveal ? [{ ...step.view, ...step.predict.reveal }] : [])];
  const faults = views.flatMap(({ line, ...view }) =>
    showingFaults(step, { ...view, selection: line === undefined ? undefined : { kind: 'line', line } }),
  );
  if (faults.length > 0) return faults;
  return linksOf(step).flatMap((query) => {
    const misread = parameterFaults(query);
    const found = misread.length > 0 ? misread : showingFaults(step, { ...views.at(-1), ...decodeOptions(query) });
    return found.map((fault) => `in the link #${query}, ${fault}`);
  });
}

/** The page passes over a parameter that it cannot read, so the link would do less than its text says. */
function parameterFaults(query: string): string[] {
  return [...new URLSearchParams(query)].flatMap(([key, value]) => {
    const words = new Map<string, readonly string[]>([
      ['cpu', GPU_NAMES],
      ['compare', COMPARISONS],
      ['panel', PANELS],
    ]).get(key);
    const isRead = words
      ? oneOf(words, value) !== undefined
      : Object.keys(decodeOptions(new URLSearchParams({ [key]: value }).toString())).length > 0;
    return isRead || (key === 'compare' && value === '') ? [] : [`MIRscope has no ${key} “${value}”.`];
  });
}

function showingFaults(
  step: Step,
  { cpu = gpuOf(step), features, banks, optimizes: optimizing, from, stage, selection }: ViewOptions,
): string[] {
  const { source } = step;
  if (selection?.kind === 'line' && !source.split('\n')[selection.line - 1]?.trim())
    return [`its source has no code at line ${selection.line}.`];
  const optimizes = optimizing ?? optimizesUnlessSaid(source);
  const { diagnostics, stages } = compile({ source, cpu, features, banks, optimizes, from }).result;
  const error = diagnostics.find(({ severity }) => severity === 'error');
  // Mending an error may be the exercise.
  if (error)
    return step.exercise?.sameResultsAs === 'solution'
      ? []
      : [`line ${error.span.line} of its source: ${error.message}`];
  return !stage || stages.some(({ id }) => id === stage)
    ? []
    : [`its source does not go through the stage “${stage}”.`];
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
