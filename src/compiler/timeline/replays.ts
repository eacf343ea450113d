// Looks inside a stage by running it again and stopping early, so that rules see what they saw then.
import type { MirCode } from '../driver/code.ts';
import type { Run } from '../driver/run.ts';
import { changesSomething } from '../rewrite/trace.ts';
import type { Cause, Rewrite, TraceOptions } from '../rewrite/trace.ts';
import { printInstruction } from '../syntax/mir/print.ts';
import type { ExplanationView, RewriteView } from './data.ts';
import type { State, Trace } from './timeline.ts';

export class Replays implements Trace {
  readonly steps: readonly Rewrite[];

  constructor(
    readonly rewrites: readonly Rewrite[],
    private readonly replay: (options: TraceOptions) => Run,
    private readonly stateOf: (code: MirCode, done: readonly Rewrite[]) => State,
  ) {
    this.steps = rewrites.filter(changesSomething);
  }

  partway(stepCount: number): State | undefined {
    const stopAt = this.steps[stepCount]?.step;
    if (stopAt === undefined) return undefined;
    return this.stateOf(this.replay({ stopAt }).output, this.rewrites.slice(0, stopAt));
  }

  explain(step: number): ExplanationView | undefined {
    if (!this.rewrites[step]) return undefined;
    const { output, explanation } = this.replay({ stopAt: step });
    const root = output.fn.instructions.find(({ id }) => id === this.rewrites[step].root);
    return explanation && { ...explanation, root: root && printInstruction(root) };
  }

  describe(steps: readonly number[]): RewriteView[] {
    const described: RewriteView[] = [];
    const hear = (cause: Cause): void =>
      void described.push({ rule: cause.rule, why: cause.why(), root: cause.root && printInstruction(cause.root) });
    this.replay({ stopAt: steps.at(-1), listener: { steps: new Set(steps), hear } });
    return described;
  }
}
