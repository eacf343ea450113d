// Tests whether one version of a function gives the results of another.
import type { MachineFunction } from '../mir/function.ts';
import { printInstruction } from '../syntax/print.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { formatBits, ones } from './bits.ts';
import { execute } from './execute.ts';
import type { Run } from './execute.ts';
import { Inputs, Signature, STYLE_COUNT } from './inputs.ts';
import type { InputChoice } from './inputs.ts';
import { resultPairs } from './results.ts';
import type { Scope } from './results.ts';

export type Verdict =
  | {
      readonly kind: 'same';
      readonly inputs: number;
      /** Values of at most a dword, and how many of them had any defined bit. */
      readonly compared: number;
      readonly defined: number;
    }
  | {
      readonly kind: 'different';
      readonly input: InputChoice;
      readonly place: string;
      readonly lane: number | undefined;
      readonly expected: string;
      readonly actual: string;
    }
  /** No defined value was compared, so nothing was shown. */
  | { readonly kind: 'inconclusive'; readonly reason: string }
  | { readonly kind: 'not modelled'; readonly reason: string };

export interface TrialOptions {
  /** How many inputs to run. */
  readonly count?: number;
  /** Values to use in all of them, and the first seed to try. */
  readonly given?: Partial<InputChoice>;
}

/** A function of up to this many instructions is quick to run, so it gets an input of every style. */
const SHORT_FUNCTION = 60;
const INPUTS_FOR_A_LONG_FUNCTION = 4;
const SEEDS_PER_INPUT = 4;
const WANTED_DEFINED_SHARE = 0.95;
/** Inputs that loop for longer than this are passed over, unless no others end. */
const STEP_LIMITS = [1500, 20_000];
/** A later version may need this many steps for each of the first: a waterfall loop has a trip for each lane. */
const STEP_ALLOWANCE = 100;

const ALL_RESULTS: Scope = { overwritten: true, leftInRegisters: true };

function definedShare(run: Run): number {
  const pairs = [...resultPairs(run, run, ALL_RESULTS)];
  return pairs.filter(({ expected }) => expected.unknown === 0n).length / pairs.length || 0;
}

/** One version of a function, run on a set of inputs. */
export class Trials {
  private constructor(
    private readonly target: Subtarget,
    private readonly inputs: readonly Inputs[],
    private readonly runs: readonly Run[],
  ) {}

  /** Picks inputs on which `fn` ends, and gives as few undefined results as can be found. */
  static choose(
    fn: MachineFunction,
    target: Subtarget,
    {
      count = fn.instructions.length <= SHORT_FUNCTION ? STYLE_COUNT : INPUTS_FOR_A_LONG_FUNCTION,
      given = {},
    }: TrialOptions = {},
  ): Trials {
    const signature = new Signature(fn, target);
    const tried: { inputs: Inputs; run: Run; share: number }[] = [];
    const attempt = (offset: number, limit: number): void => {
      const inputs = new Inputs(signature, { ...given, seed: (given.seed ?? 0) + offset });
      const run = execute(fn, target, inputs, { stepLimit: limit + 2 * fn.nextInstructionId });
      tried.push({ inputs, run, share: run.stop ? -1 : definedShare(run) });
    };
    const good = (): typeof tried => tried.filter(({ share }) => share >= WANTED_DEFINED_SHARE);
    for (let offset = 0; offset < count * SEEDS_PER_INPUT && good().length < count; offset++)
      attempt(offset, STEP_LIMITS[0]);
    if (tried.every(({ share }) => share < 0)) attempt(0, STEP_LIMITS[1]);

    const ended = tried.filter(({ share }) => share >= 0).sort((a, b) => b.share - a.share);
    const refused = tried.filter(({ run }) => run.stop?.kind === 'not modelled');
    const chosen = [refused, good(), ended, tried.slice(-1)].find(({ length }) => length > 0)!.slice(0, count);
    return new Trials(
      target,
      chosen.map(({ inputs }) => inputs),
      chosen.map(({ run }) => run),
    );
  }

  /** On exactly this input. `first` is the earliest version of the function, which says what its inputs are. */
  static given(fn: MachineFunction, first: MachineFunction, target: Subtarget, choice: InputChoice): Trials {
    const inputs = new Inputs(new Signature(first, target), choice);
    const stepLimit = STEP_LIMITS[1] + 2 * fn.nextInstructionId;
    return new Trials(target, [inputs], [execute(fn, target, inputs, { stepLimit })]);
  }

  get choices(): InputChoice[] {
    return this.inputs.map(({ choice }) => choice);
  }

  /** Another version, on the same inputs. */
  repeat(fn: MachineFunction): Trials {
    const runs = this.inputs.map((inputs, index) => {
      const { steps, stop } = this.runs[index];
      const stepLimit = stop ? STEP_LIMITS[0] : STEP_LIMITS[0] + STEP_ALLOWANCE * steps;
      return execute(fn, this.target, inputs, { stepLimit: stepLimit + 2 * fn.nextInstructionId });
    });
    return new Trials(this.target, this.inputs, runs);
  }

  /** Whether `later` has every bit that is defined here. */
  judge(later: Trials, scope: Scope): Verdict {
    const refusal = [...this.runs, ...later.runs].find(({ stop }) => stop?.kind === 'not modelled');
    if (refusal) return { kind: 'not modelled', reason: this.describeStop(refusal) };
    const tally = { inputs: 0, compared: 0, defined: 0 };
    for (const [index, run] of this.runs.entries()) {
      if (run.stop) continue;
      const [other, input] = [later.runs[index], this.inputs[index].choice];
      if (other.stop)
        return {
          kind: 'different',
          input,
          place: 'the run',
          lane: undefined,
          expected: 'an end',
          actual: this.describeStop(other),
        };
      tally.inputs++;
      for (const { place, lane, width, expected, actual } of resultPairs(run, other, scope)) {
        if (((expected.value ^ actual.value) | actual.unknown) & ~expected.unknown) {
          return {
            kind: 'different',
            input,
            place: place(),
            lane,
            expected: formatBits(expected, width),
            actual: formatBits(actual, width),
          };
        }
        tally.compared++;
        if (expected.unknown !== ones(width)) tally.defined++;
      }
    }
    if (tally.defined > 0) return { kind: 'same', ...tally };
    return { kind: 'inconclusive', reason: this.whyNothingWasCompared(tally.inputs, tally.compared) };
  }

  private whyNothingWasCompared(inputs: number, compared: number): string {
    if (inputs === 0) return `every run stopped early, with ${this.describeStop(this.runs[0])}`;
    return compared > 0 ? 'every result was undefined' : 'the function stores nothing and returns nothing';
  }

  private describeStop({ stop }: Run): string {
    const text = stop?.instruction && stop.kind !== 'step limit' ? `: ${printInstruction(stop.instruction)}` : '';
    return `${stop?.message}${text}`;
  }
}

/** One sentence, without its full stop. */
export function describeVerdict(verdict: Verdict): string {
  switch (verdict.kind) {
    case 'same': {
      const { inputs, compared, defined } = verdict;
      const share = Math.floor((100 * defined) / compared);
      return `same results on ${inputs} ${inputs === 1 ? 'input' : 'inputs'} (${compared} values, ${share}% defined)`;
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
