// Tries a lesson on its own code.
import { compile } from '../compiler/views/compile.ts';
import type { Listing } from '../compiler/views/types.ts';
import { EXAMPLES, LISTED_EXAMPLES, loadExample } from '../examples/index.ts';
import { decodeArrangement, FOLDING_PANES } from '../link/arrangement.ts';
import { decodeOptions } from '../link/permalink.ts';
import { oneOf, type Selection } from '../link/selection.ts';
import { markAnswer } from './marking.ts';
import { viewLinksIn } from './markup.ts';
import type { CodeStep, Lesson, SearchStep, Step } from './schema.ts';
import { COMPARISONS, editableSource, GPU_NAMES, isExercise, isSearch } from './schema.ts';
import { optionsOf, type Showing, showingOf } from './step-view.ts';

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
  const states = step.predict?.reveal ? [false, true] : [false];
  const faults = states.flatMap((isRevealed) => showingFaults(step, source, showingOf(step, isRevealed)));
  if (faults.length > 0) return faults;
  // An explanation is read with a right answer in the editor.
  const onceSolved = editableSource(step) ? viewLinksIn(step.exercise?.explanation ?? '') : [];
  return linksOf(step).flatMap((query) => {
    const code = onceSolved.includes(query) ? step.exercise!.solution : source;
    const misread = [...new URLSearchParams(query)].filter(([key, value]) => !isRead(key, value));
    const found =
      misread.length > 0
        ? misread.map(([key, value]) => `MIRscope has no ${key} “${value}”.`)
        : showingFaults(step, code, showingOf(step, true, query));
    return found.map((fault) => `in the link #${query}, ${fault}`);
  });
}

/** The page passes over a parameter that it cannot read, so the link would do less than its text says. */
function isRead(key: string, value: string): boolean {
  if (key === 'show' || (value === '' && (key === 'compare' || key === 'fold'))) return true;
  if (key === 'fold') return value.split(',').every((pane) => oneOf(FOLDING_PANES, pane));
  if (key === 'cpu' || key === 'compare') return (key === 'cpu' ? GPU_NAMES : COMPARISONS).includes(value);
  const query = new URLSearchParams({ [key]: value }).toString();
  return Object.keys({ ...decodeOptions(query), ...decodeArrangement(query) }).length > 0;
}

function showingFaults({ exercise }: Step, source: string, { options, sought }: Showing): string[] {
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
  if (!shown || !(selection ?? sought)) return [];
  const { before, after } = compilation.view(shown);
  // The second side of a comparison is another compilation.
  if (sought && !compare && ![...before.rows, ...after.rows].some(({ text }) => text.includes(sought)))
    return [`no row on show has “${sought}”.`];
  return selection ? selectionFaults(selection, [before, after]) : [];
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
