// Tries a lesson on its own code.
import { compile } from '../compiler/views/compile.ts';
import type { Listing } from '../compiler/views/types.ts';
import { EXAMPLES, LISTED_EXAMPLES, loadExample } from '../examples/index.ts';
import { decodeOptions, type ViewOptions } from '../link/permalink.ts';
import { oneOf, type Selection } from '../link/selection.ts';
import { markAnswer } from './marking.ts';
import { viewLinksIn } from './markup.ts';
import type { CodeStep, Lesson, SearchStep, Step } from './schema.ts';
import { COMPARISONS, GPU_NAMES, isExercise, isSearch, PANELS } from './schema.ts';
import { optionsOf } from './step-view.ts';

/** What would go wrong for a student, a sentence each. */
export async function faultsOf({ steps }: Lesson): Promise<string[]> {
  const faults = steps.map(async (step) => {
    const source = await sourceOf(step);
    const found = source === undefined ? [`the gallery has no example “${step.example}”.`] : stepFaults(step, source);
    return [...new Set(found)].map((fault) => `step “${step.id}”: ${fault}`);
  });
  return (await Promise.all(faults)).flat();
}

/** Undefined for an example that does not exist. */
export async function sourceOf({ source, example }: Step): Promise<string | undefined> {
  if (!example || !LISTED_EXAMPLES.some(({ id }) => id === example)) return source;
  return EXAMPLES.find(({ id }) => id === example)?.source ?? (await loadExample(example)).source;
}

function stepFaults(step: Step, source: string): string[] {
  const ofExercise = !isExercise(step) ? [] : isSearch(step) ? searchFaults(step, source) : codeFaults(step);
  return [...viewFaults(step, source), ...ofExercise];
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

function viewFaults(step: Step, source: string): string[] {
  const views = [optionsOf(step), ...(step.predict?.reveal ? [optionsOf(step, true)] : [])];
  const faults = views.flatMap((view) => showingFaults(step, source, view));
  if (faults.length > 0) return faults;
  return linksOf(step).flatMap((query) => {
    const misread = parameterFaults(query);
    const view = { ...views.at(-1), selection: undefined, ...decodeOptions(query) };
    const found = misread.length > 0 ? misread : showingFaults(step, source, view);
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

function showingFaults({ exercise }: Step, source: string, options: ViewOptions): string[] {
  const { stage, base, step, compare, selection, ...request } = options;
  if (selection?.kind === 'line' && !source.split('\n')[selection.line - 1]?.trim())
    return [`its source has no code at line ${selection.line}.`];
  const compilation = compile({ source, ...request });
  const { diagnostics, stages, suggestedStage } = compilation.result;
  const error = diagnostics.find(({ severity }) => severity === 'error');
  // Mending an error may be the exercise.
  const isToMend = exercise && 'sameResultsAs' in exercise && exercise.sameResultsAs === 'solution';
  if (error) return isToMend ? [] : [`line ${error.span.line} of its source: ${error.message}`];
  const lacking = [stage, base].find((key) => key && !stages.some(({ id }) => id === key));
  if (lacking) return [`its source does not go through the stage “${lacking}”.`];
  const shown = stage ?? suggestedStage;
  if (!selection || !shown) return [];
  const { before, after } = compilation.view(shown);
  return selectionFaults(selection, [before, after]);
}

function selectionFaults(selection: Selection, listings: readonly Listing[]): string[] {
  if (selection.kind === 'register') {
    const isThere = listings.some(({ values }) => values.some(({ name }) => name === selection.name));
    return isThere ? [] : [`the code on show has no ${selection.name}.`];
  }
  if (selection.kind !== 'source') return [];
  const lines = listings.flatMap(({ source }) => source?.lines ?? []);
  const isThere = lines.some(({ file, line }) => file === selection.file && line === selection.line);
  return isThere ? [] : [`no code on show comes from ${selection.file}:${selection.line}.`];
}

function searchFaults(step: SearchStep, source: string): string[] {
  const { stage, compare, selection, ...request } = optionsOf(step);
  const { stages } = compile({ source, ...request }).result;
  return step.exercise.find.flatMap((question) =>
    'pass' in question && !stages.some(({ id }) => id === question.pass)
      ? `the pass “${question.pass}” is not among those that change its code.`
      : [],
  );
}

function codeFaults(step: CodeStep): string[] {
  const { problem, goals } = markAnswer(step, step.exercise.solution);
  return [
    ...(problem ? [problem] : []),
    ...goals.flatMap(({ goal, status, detail }) =>
      status === 'passed' ? [] : [`its solution misses the goal “${goal}”. ${detail}`],
    ),
    ...(markAnswer(step, step.source).status === 'passed' ? ['its starting code already passes.'] : []),
  ];
}
