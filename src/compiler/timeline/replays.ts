// Looks inside a stage by running it again and stopping early, so that rules see what they saw then.
import { copyOf, partsOf } from '../driver/code.ts';
import type { Code } from '../driver/code.ts';
import irCode from '../driver/ir.on-demand.ts';
import type { Run } from '../driver/run.ts';
import { MachineFunction } from '../mir/function.ts';
import { Instruction } from '../mir/instruction.ts';
import { changesSomething } from '../rewrite/trace.ts';
import type { Cause, Rewrite, Traced, TracedFunction, TraceOptions } from '../rewrite/trace.ts';
import { printInstruction } from '../syntax/mir/print.ts';
import type { ExplanationView, RewriteView } from './data.ts';
import type { State, Trace } from './timeline.ts';

/** A pass cannot be paused, so one replay keeps copies of the function for several steps: this many at most. */
const LOOK_AHEAD = { steps: 32, instructions: 80_000 };

export class Replays implements Trace {
  readonly rewrites: readonly Rewrite[];
  readonly steps: readonly Rewrite[];
  private readonly reach: number;
  /** From the latest replay that kept any, by how many steps are done. */
  private states = new Map<number, State>();
  private readonly explanations = new Map<number, ExplanationView>();
  private lastAsked = NaN;

  constructor(
    { rewrites, output }: Run,
    private readonly replay: (options: TraceOptions) => Run,
    private readonly stateOf: (code: Code, done: readonly Rewrite[]) => State,
  ) {
    this.rewrites = rewrites;
    this.steps = rewrites.filter(changesSomething);
    this.reach = Math.min(LOOK_AHEAD.steps, Math.ceil(LOOK_AHEAD.instructions / partsOf(output).length));
  }

  partway(stepCount: number): State | undefined {
    if (!this.steps[stepCount]) return undefined;
    if (!this.states.has(stepCount)) {
      // Whoever has just taken one step is likely to go on in that direction.
      const first = stepCount === this.lastAsked - 1 ? Math.max(0, stepCount + 1 - this.reach) : stepCount;
      const last =
        stepCount === this.lastAsked + 1 ? Math.min(this.steps.length, stepCount + this.reach) - 1 : stepCount;
      this.keepStates(first, last);
    }
    this.lastAsked = stepCount;
    return this.states.get(stepCount);
  }

  explain(step: number): ExplanationView | undefined {
    if (!this.rewrites[step]) return undefined;
    if (!this.explanations.has(step)) this.listen([step]);
    return this.explanations.get(step);
  }

  describe(steps: readonly number[]): RewriteView[] {
    const unheard = steps.filter((step) => !this.explanations.has(step));
    if (unheard.length > 0) this.listen(unheard);
    return steps.map((step) => {
      const { rule, why, root } = this.explanations.get(step)!;
      return { rule, why, root };
    });
  }

  /** Also hears the step before the first, since a state is shown with the rewrite that led to it. */
  private keepStates(first: number, last: number): void {
    const heard = this.steps.slice(Math.max(0, first - 1), last + 1).map(({ step }) => step);
    const states = new Map<number, State>();
    const keep = (code: Code): void => {
      const stepCount = first + states.size;
      states.set(stepCount, this.stateOf(code, this.rewrites.slice(0, this.steps[stepCount].step)));
    };
    const { output } = this.listen(heard, (step, fn) => {
      if (step >= this.steps[first].step && step < this.steps[last].step) keep(copyOfTraced(fn));
    });
    keep(output);
    this.states = states;
  }

  /** Replays up to the last of these rewrites, and keeps the explanation of each. */
  private listen(steps: readonly number[], visit?: (step: number, fn: TracedFunction) => void): Run {
    const hear = (cause: Cause<Traced>, step: number, fn: TracedFunction): void => {
      if (!this.explanations.has(step)) this.explanations.set(step, explanationOf(cause, this.rewrites[step], fn));
      visit?.(step, fn);
    };
    return this.replay({ stopAt: steps.at(-1), listener: { steps: new Set(steps), hear } });
  }
}

function copyOfTraced(fn: TracedFunction): Code {
  return fn instanceof MachineFunction ? copyOf({ language: 'mir', fn }) : irCode().copyOfIr(fn);
}

function textOf(root: Traced | undefined, fn: TracedFunction): string | undefined {
  if (root instanceof Instruction) return root.isErased ? undefined : printInstruction(root);
  return root && !(fn instanceof MachineFunction) ? irCode().printRow(fn, root) : undefined;
}

function explanationOf(cause: Cause<Traced>, { outline }: Rewrite, fn: TracedFunction): ExplanationView {
  return {
    rule: cause.rule,
    why: cause.why(),
    root: textOf(cause.root, fn),
    candidates: cause.candidates?.() ?? [],
    outline: outline ?? [],
  };
}
