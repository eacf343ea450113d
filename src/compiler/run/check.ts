// Tests whether one version of a function gives the results of another.
import type { Block } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import { printInstruction } from '../syntax/mir/print.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { formatBits, ones, slice } from './bits.ts';
import type { Bits } from './bits.ts';
import { execute } from './execute.ts';
import type { Run } from './execute.ts';
import { Fusions } from './fusions.ts';
import { FIRST_NARROW_SEED, Inputs, STYLE_COUNT } from './inputs.ts';
import type { Callees, InputChoice } from './inputs.ts';
import { differenceInEffects, resultPairs } from './results.ts';
import type { Difference, Scope } from './results.ts';
import { doubtfulUnknown, unknownFunctionsIn } from './semantics/unknown.ts';
import { Signature } from './signature.ts';
import { ValueKinds } from './value-kinds.ts';
import { describeLimits } from './verdict-limits.ts';
import type { Limits } from './verdict-limits.ts';
import { MOST_VARIABLES_TO_ORDER, ordersOf, unplacedVariablesOf } from './variables.ts';

export type Verdict =
  | ({
      readonly kind: 'same';
      readonly inputs: number;
      /** Values of at most a dword, and how many of them had any defined bit. */
      readonly compared: number;
      readonly defined: number;
    } & Limits)
  | ({ readonly kind: 'different'; readonly input: InputChoice } & Difference)
  /** No defined value was compared, so nothing was shown. */
  | { readonly kind: 'inconclusive'; readonly reason: string }
  | { readonly kind: 'not modelled'; readonly reason: string };

export interface TrialOptions {
  /** How many inputs to run. */
  readonly count?: number;
  /** Values to use in all of them, and the first seed to try. */
  readonly given?: Partial<InputChoice>;
  /** Both versions call the same code. */
  readonly callees?: Callees;
}

/** A function of up to this many instructions is quick to run, so it gets a whole wave of every style. */
const SHORT_FUNCTION = 200;
const WAVES_FOR_A_LONG_FUNCTION = 4;
/** One is a whole wave, and the others are narrow. */
export const INPUTS_PER_WAVE = 6;
/** A kernel's narrow inputs cost as much as any. */
const INPUTS_PER_KERNEL_WAVE = 2;
/** Two versions of a function this short get more inputs, as a person's slip is harder to meet than a pass's. */
const SHORT_VERSION = 60;
const EFFORT_FOR_SHORT_VERSIONS = 3;
const SEEDS_PER_WAVE = 4;
/** Inputs that loop for longer than this are passed over, unless no others end. */
const STEP_LIMITS = [1500, 20_000];
const LONG_RUNS = 2;
/** A later version may need this many steps for each of the first: a waterfall loop has a trip for each lane. */
const STEP_ALLOWANCE = 100;

interface Trial {
  readonly inputs: Inputs;
  readonly run: Run;
}

const isReached = (block: Block, trials: readonly Trial[]): boolean =>
  trials.some(({ run }) => !run.stop && run.reached.has(block));

interface Tally {
  compared: number;
  defined: number;
}

/** One of the differing bits, if all are in hexadecimal digits that would show as `?`. */
function hiddenBit(differing: bigint, wanted: Bits): number | undefined {
  const bits = [...differing.toString(2)].reverse().flatMap((digit, bit) => (digit === '1' ? bit : []));
  return bits.every((bit) => slice(wanted, bit - (bit % 4), 4).unknown) ? bits[0] : undefined;
}

/** The first of the differences, or else how much agrees. */
function compare(expected: Run, actual: Run, scope: Scope): Difference | Tally {
  if (actual.stop) return { place: 'the run', lane: undefined, expected: 'an end', actual: describeStop(actual) };
  const tally = { compared: 0, defined: 0 };
  for (const pair of resultPairs(expected, actual, scope)) {
    const { expected: wanted, actual: given, width } = pair;
    const differing = ((wanted.value ^ given.value) | given.unknown) & ~wanted.unknown;
    if (differing) {
      const bit = hiddenBit(differing, wanted);
      if (bit !== undefined) {
        const [expected, actual] = [wanted, given].map((bits) => formatBits(slice(bits, bit, 1), 1));
        return { place: `bit ${bit} of ${pair.place()}`, lane: pair.lane, expected, actual, valueKind: 'integer' };
      }
      return {
        place: pair.place(),
        lane: pair.lane,
        expected: formatBits(wanted, width),
        actual: formatBits(given, width),
        valueKind: pair.kind(new ValueKinds(expected.wave.fn, expected.wave.target)),
      };
    }
    if (pair.isBystander) continue;
    tally.compared++;
    if (wanted.unknown !== ones(width)) tally.defined++;
  }
  return differenceInEffects(expected, actual) ?? tally;
}

/** Before a difference is believed, the first run is made again with all that its code leaves open undefined. */
function compareFairly({ inputs, run }: Trial, actual: Run, scope: Scope): Difference | Tally | undefined {
  const outcome = compare(run, actual, scope);
  if (!('place' in outcome)) return outcome;
  const { fn, target } = run.wave;
  const fusions = mayContract(fn) || run.wave.frame.makesCalls ? new Fusions() : undefined;
  if (fusions) execute(actual.wave.fn, target, inputs, { stepLimit: actual.steps, fusionsMade: fusions });
  const choices = { leavesChoicesOpen: true, frameModel: actual.wave.fn, fusionsFollowed: fusions };
  const open = execute(fn, target, inputs, { stepLimit: 2 * run.steps, ...choices });
  return open.stop ? undefined : compare(open, actual, scope);
}

const mayContract = ({ instructions }: MachineFunction): boolean =>
  instructions.some((instruction) => instruction.isGeneric && instruction.has('contract'));

function describeStop({ stop }: Run): string {
  const text = stop?.instruction && stop.kind !== 'step limit' ? `: ${printInstruction(stop.instruction)}` : '';
  return `${stop?.message}${text}`;
}

/** One version of a function, run on a set of inputs. */
export class Trials {
  private constructor(
    private readonly target: Subtarget,
    private readonly trials: readonly Trial[],
  ) {}

  /** Keeps every input on which `fn` ends. `waves` says how many inputs are not narrow, where `count` does not. */
  static choose(
    fn: MachineFunction,
    target: Subtarget,
    { count, waves, given = {}, callees }: TrialOptions & { readonly waves?: number } = {},
    signature = new Signature(fn, target),
  ): Trials {
    const usual = fn.instructions.length <= SHORT_FUNCTION ? STYLE_COUNT : WAVES_FOR_A_LONG_FUNCTION;
    const perWave = signature.isKernel ? INPUTS_PER_KERNEL_WAVE : INPUTS_PER_WAVE;
    const effort = signature.hasRival && fn.instructions.length <= SHORT_VERSION ? EFFORT_FOR_SHORT_VERSIONS : 1;
    count ??= (waves ?? usual * effort) * perWave;
    waves ??= Math.min(count, Math.max(usual, Math.ceil(count / perWave)));

    const [ended, stopped]: Trial[][] = [[], []];
    const attempt = (offset: number, limit = STEP_LIMITS[0]): void => {
      const inputs = new Inputs(signature, { ...given, seed: (given.seed ?? 0) + offset }, callees);
      const run = execute(fn, target, inputs, { stepLimit: limit + 2 * fn.nextInstructionId });
      (run.stop ? stopped : ended).push({ inputs, run });
    };
    const refusal = (): Trial | undefined => stopped.find(({ run }) => run.stop?.kind === 'not modelled');
    for (let offset = 0; offset < waves * SEEDS_PER_WAVE && ended.length < waves && !refusal(); offset++)
      attempt(offset);
    for (let offset = 0; offset < count - waves && !refusal(); offset++) attempt(FIRST_NARROW_SEED + offset);
    if (ended.length === 0 && !refusal()) attempt(0, STEP_LIMITS[1]);
    else if (signature.isKernel) {
      // The inputs that end soon may be just those that skip a kernel's main loop.
      const goesFurther = ({ run }: Trial): boolean =>
        run.stop?.kind === 'step limit' && [...run.reached].some((block) => !isReached(block, ended));
      for (const trial of stopped.filter(goesFurther).slice(0, LONG_RUNS))
        if (goesFurther(trial)) attempt(trial.inputs.choice.seed - (given.seed ?? 0), STEP_LIMITS[1]);
    }
    return new Trials(target, refusal() ? [refusal()!] : ended.length > 0 ? ended : stopped.slice(-1));
  }

  /** On exactly this input. */
  static given(fn: MachineFunction, target: Subtarget, inputs: Inputs): Trials {
    const stepLimit = STEP_LIMITS[1] + 2 * fn.nextInstructionId;
    return new Trials(target, [{ inputs, run: execute(fn, target, inputs, { stepLimit }) }]);
  }

  /** Without the inputs that are of this sort. */
  without(isOfSort: (inputs: Inputs) => boolean): Trials {
    return new Trials(
      this.target,
      this.trials.filter(({ inputs }) => !isOfSort(inputs)),
    );
  }

  /** Another version, on the same inputs. */
  repeat(fn: MachineFunction): Trials {
    return new Trials(
      this.target,
      this.trials.map((trial) => ({ inputs: trial.inputs, run: this.rerun(trial, fn) })),
    );
  }

  /** Whether `later` has every bit that is defined here. A function is run only as far as the first difference. */
  judge(later: Trials | MachineFunction, scope: Scope): Verdict {
    const verdict = this.judgeAsPlaced(later, scope);
    if (verdict.kind !== 'same' && verdict.kind !== 'different') return verdict;
    const [first, second] = [this, later].map((each) => (each instanceof Trials ? each.trials[0].run.wave.fn : each));
    const placed = verdict.kind === 'same' ? verdict : this.judgeInOtherPlaces(first, second, scope, verdict);
    if (placed.kind === 'same') {
      const unknown = [...new Set(unknownFunctionsIn(first).map(({ operation }) => operation))];
      const unreached = first.instructions.filter(
        ({ block, isDebug }) => !isDebug && !isReached(block!, this.trials),
      ).length;
      return { ...placed, ...(unknown.length > 0 && { unknown }), ...(unreached > 0 && { unreached }) };
    }
    const doubt = doubtfulUnknown(first, second);
    return doubt ? { kind: 'not modelled', reason: `${doubt.operation}: ${printInstruction(doubt)}` } : placed;
  }

  /** LDS variables may lie in any order, so a version that has placed them is right if it is so for some order. */
  private judgeInOtherPlaces(first: MachineFunction, second: MachineFunction, scope: Scope, verdict: Verdict): Verdict {
    const [open, left] = [first, second].map((fn) => unplacedVariablesOf(fn).length);
    if (open < 2 || left >= open) return verdict;
    const { unplacedVariables } = this.trials[0].inputs.signature;
    if (unplacedVariables.length > MOST_VARIABLES_TO_ORDER)
      return { kind: 'not modelled', reason: `the placing of more than ${MOST_VARIABLES_TO_ORDER} variables in LDS` };
    for (const ldsOrder of [...ordersOf([...unplacedVariables.keys()])].slice(1)) {
      const trials = this.trials.map((trial) => {
        const inputs = new Inputs(
          trial.inputs.signature,
          { ...trial.inputs.choice, ldsOrder },
          trial.inputs.calleeNamed,
        );
        return { inputs, run: this.rerun({ ...trial, inputs }, first) };
      });
      const other = new Trials(this.target, trials).judgeAsPlaced(second, scope);
      if (other.kind === 'same') return other;
    }
    return verdict;
  }

  private judgeAsPlaced(later: Trials | MachineFunction, scope: Scope): Verdict {
    const total = { inputs: 0, compared: 0, defined: 0 };
    for (const [index, trial] of this.trials.entries()) {
      const other = later instanceof Trials ? later.trials[index].run : this.rerun(trial, later);
      const refusal = [trial.run, other].find(({ stop }) => stop?.kind === 'not modelled');
      if (refusal) return { kind: 'not modelled', reason: describeStop(refusal) };
      const outcome = !trial.run.stop && compareFairly(trial, other, scope);
      if (!outcome) continue;
      if ('place' in outcome) return { kind: 'different', input: trial.inputs.choice, ...outcome };
      total.inputs++;
      total.compared += outcome.compared;
      total.defined += outcome.defined;
    }
    if (total.defined > 0) return { kind: 'same', ...total };
    return { kind: 'inconclusive', reason: this.whyNothingWasCompared(total.inputs, total.compared) };
  }

  private rerun({ inputs, run: { steps, stop } }: Trial, fn: MachineFunction): Run {
    const stepLimit = stop ? STEP_LIMITS[0] : STEP_LIMITS[0] + STEP_ALLOWANCE * steps;
    return execute(fn, this.target, inputs, { stepLimit: stepLimit + 2 * fn.nextInstructionId });
  }

  private whyNothingWasCompared(inputs: number, compared: number): string {
    const stopped = this.trials.find(({ run }) => run.stop);
    if (inputs === 0 && stopped) return `every run stopped early, with ${describeStop(stopped.run)}`;
    return compared > 0 || inputs === 0
      ? 'every result was undefined'
      : 'the function stores nothing and returns nothing';
  }
}

/** One sentence, without its full stop. */
export function describeVerdict(verdict: Verdict): string {
  switch (verdict.kind) {
    case 'same': {
      const { inputs, compared, defined } = verdict;
      const share = Math.floor((100 * defined) / compared);
      return `same results on ${inputs} ${inputs === 1 ? 'input' : 'inputs'} (${compared} values, ${share}% defined)${describeLimits(verdict)}`;
    }
    case 'different': {
      const { place, lane, expected, actual, input } = verdict;
      return `differs with seed ${input.seed}: ${place}${lane === undefined ? '' : `, lane ${lane},`} should have ${expected} and has ${actual}`;
    }
    case 'inconclusive':
      return `nothing was compared: ${verdict.reason}`;
    case 'not modelled':
      return `not modelled: ${verdict.reason}`;
  }
}
