// Finds where lanes are switched off, and where they take up their work again.
import { writesExec } from './effects.ts';
import { mnemonicOf, successorsOf } from './flow.ts';
import type { Step } from './flow.ts';

/** Some lanes sit out from `start` to `end`, and keep what their vector registers hold. */
export interface Pause {
  readonly start: Step;
  /** They are running again once this step is done. */
  readonly end: Step;
  /** Where they are the other side of an `if`: the step that switches off the first side, and that they pass. */
  readonly swap: Step | undefined;
}

/** `swaps` wakes some lanes and stops the rest. `all` runs every lane for a while, as whole-wave code does. */
type Change = 'narrows' | 'widens' | 'swaps' | 'all';

/** No search for the end of a pause goes further. */
const FARTHEST = 20_000;

function changesIn(steps: readonly Step[]): Map<Step, Change> {
  const changes = new Map<Step, Change>();
  /** The first SGPRs of those that hold an earlier EXEC. */
  const saved = new Set<number>();
  let isInverted = false;
  let last: Change | undefined;
  for (const step of steps) {
    const { effects } = step;
    if (!effects) continue;
    const [mnemonic, { fields }] = [mnemonicOf(step), effects.operations[0]];
    const source = effects.reads.findLast(({ file }) => file === 'sgpr');
    const isSaved = source !== undefined && saved.has(source.first);
    const isAll = fields.at(-1) === '-1';
    if (writesExec(effects)) {
      let change: Change = 'narrows';
      if (mnemonic.startsWith('s_or_saveexec') && isAll) change = 'all';
      else if (/^s_(?:or_|wqm)/.test(mnemonic)) change = 'widens';
      else if (/^s_and(?:n2|_not1)_saveexec/.test(mnemonic)) change = 'swaps';
      else if (last === 'narrows' && isSaved && turnsToTheRest(mnemonic, fields)) change = 'swaps';
      else if (mnemonic.startsWith('s_not')) change = last === 'narrows' && isInverted ? 'widens' : 'narrows';
      else if (mnemonic.startsWith('s_mov') && (isAll || isSaved)) change = 'widens';
      changes.set(step, change);
      [last, isInverted] = [change, mnemonic.startsWith('s_not')];
    }
    const saves = mnemonic.includes('saveexec') || (mnemonic.startsWith('s_mov') && effects.reads[0]?.file === 'exec');
    for (const { file, first } of effects.writes) if (file === 'sgpr') saved[saves ? 'add' : 'delete'](first);
  }
  return changes;
}

/** From the lanes that are running to the rest of a saved mask, as at the end of a waterfall loop. */
function turnsToTheRest(mnemonic: string, fields: readonly string[]): boolean {
  return mnemonic.startsWith('s_xor_b') || (/^s_and(?:n2|_not1)_b/.test(mnemonic) && /^exec/.test(fields[2]));
}

export function pausesIn(steps: readonly Step[]): Pause[] {
  const changes = changesIn(steps);
  return [...changes].flatMap(([start, change]) => {
    const end = change === 'narrows' || change === 'swaps' ? endOf(start, changes) : undefined;
    return end ? { start, end, swap: swapAfter(end, changes) } : [];
  });
}

/** The way that a wave takes when no lane is left leads straight to the end. Without such a branch, changes nest. */
function endOf(start: Step, changes: ReadonlyMap<Step, Change>): Step | undefined {
  let [step, depth, hasSkipped] = [start.next, 0, false];
  for (let count = 0; step && count < FARTHEST; count++) {
    const [change, mnemonic] = [changes.get(step), mnemonicOf(step)];
    if (change === 'all' || (change === 'narrows' && !hasSkipped)) depth++;
    else if (change && change !== 'narrows' && depth === 0) return step;
    else if (change === 'widens') depth--;
    hasSkipped ||= depth === 0 && mnemonic.startsWith('s_cbranch_exec');
    step = mnemonic === 's_cbranch_execz' ? (step.target ?? step.next) : (step.next ?? step.target);
  }
  return undefined;
}

function swapAfter(end: Step, changes: ReadonlyMap<Step, Change>): Step | undefined {
  if (changes.get(end) === 'swaps') return end;
  if (!mnemonicOf(end).startsWith('s_or_saveexec')) return undefined;
  let step = end.next;
  while (step && !changes.has(step)) step = step.next;
  return step && mnemonicOf(step).startsWith('s_xor_b') ? step : undefined;
}

/** The steps that other lanes run meanwhile. Empty for lanes that leave a loop, whose registers LLVM reuses in it. */
export function stepsDuring({ start, end }: Pause): Step[] {
  const met = new Set(successorsOf(start));
  for (const step of met) {
    if (step === start || met.size > FARTHEST) return [];
    if (step !== end) for (const successor of successorsOf(step)) met.add(successor);
  }
  met.delete(end);
  return [...met];
}
