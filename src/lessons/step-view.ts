// What a step asks of the playground, in the playground's own terms.
import type { Choices } from '../compiler/driver/entries.ts';
import { type Arrangement, decodeArrangement, FOLDING_PANES } from '../link/arrangement.ts';
import { decodeOptions, optimizesUnlessSaid, type ViewOptions } from '../link/permalink.ts';
import { parseSelection } from '../link/selection.ts';
import { gpuOf } from './goals.ts';
import type { Step, View } from './schema.ts';

/** A prediction's `reveal` that picks something replaces whatever was picked. */
function viewOf({ view, predict }: Step, isRevealed: boolean): View {
  const reveal = isRevealed ? predict?.reveal : undefined;
  return { ...view, ...(reveal?.line !== undefined && { sel: undefined }), ...reveal };
}

/** An example brings its own GPU, and its own setting of Optimize. */
export function optionsOf(step: Step, isRevealed = false): ViewOptions {
  const { cpu, banks, optimize, vgprs, stage, compare, line, sel } = viewOf(step, isRevealed);
  const isOwn = step.source !== undefined;
  return {
    cpu: cpu ?? (isOwn ? gpuOf(step) : undefined),
    banks,
    optimizes: optimize ? optimize === 'on' : isOwn ? optimizesUnlessSaid(step.source) : undefined,
    vgprBudget: vgprs,
    stage,
    compare,
    selection: sel ? parseSelection(sel) : line === undefined ? undefined : { kind: 'line', line },
  };
}

export interface Showing {
  readonly options: ViewOptions;
  readonly arrangement: Arrangement;
  /** Text in a row of the lists, which is brought into view. */
  readonly sought: string | undefined;
}

/** The step's view, with the changes that one of its links makes. */
export function showingOf(step: Step, isRevealed: boolean, query = ''): Showing {
  const { panel = 'registers', panes = FOLDING_PANES, show } = viewOf(step, isRevealed);
  const [parameters, linked] = [new URLSearchParams(query), decodeArrangement(query)];
  const unneeded = FOLDING_PANES.filter((pane) => !panes.includes(pane) && !(linked.panel && pane === 'diagrams'));
  return {
    options: { ...optionsOf(step, isRevealed), ...decodeOptions(query) },
    arrangement: { panel, folded: parameters.has('fold') ? [] : unneeded, ...linked },
    sought: parameters.get('show') ?? (parameters.has('stage') || parameters.has('cpu') ? undefined : show),
  };
}

/** An exercise is checked under these, whatever the student picks. */
export function choicesIn(step: Step): Choices {
  const { banks = 'classic', optimizes = false } = optionsOf(step);
  return { banks, optimizes };
}
