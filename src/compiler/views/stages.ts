// Runs a function through its stages, keeping a snapshot and a trace of each.
import { cloneFunction } from '../mir/clone.ts';
import type { MachineFunction } from '../mir/function.ts';
import { runPass } from '../pipeline.ts';
import type { PassEntry } from '../pipeline.ts';
import type { Explanation } from '../rewrite/explanation.ts';
import type { PassFailure } from '../rewrite/failures.ts';
import { changesSomething, ReplayStop, Tracer } from '../rewrite/trace.ts';
import type { Cause, Rewrite, TraceOptions } from '../rewrite/trace.ts';
import { printInstruction } from '../syntax/mir/print.ts';
import type { Subtarget } from '../target/subtarget.ts';
import type { ExplanationView, RewriteView, StageId } from './types.ts';

export interface Stage {
  readonly id: StageId;
  readonly passes: readonly PassEntry[];
  readonly before: MachineFunction;
  readonly after: MachineFunction;
  readonly rewrites: readonly Rewrite[];
  /** The rewrites that change something. */
  readonly steps: readonly Rewrite[];
  readonly failure: PassFailure | undefined;
}

/** The input, and then a stage for each run of passes that belong together, up to the first that stops. */
export function runStages(input: MachineFunction, passes: readonly PassEntry[], target: Subtarget): Stage[] {
  const stages: Stage[] = [
    { id: 'input', passes: [], before: input, after: input, rewrites: [], steps: [], failure: undefined },
  ];
  for (const id of new Set(passes.map(({ stage }) => stage))) {
    const before = stages.at(-1)!.after;
    const after = cloneFunction(before);
    const own = passes.filter(({ stage }) => stage === id);
    const { rewrites, failure } = run(after, own, target, { records: true });
    stages.push({ id, passes: own, before, after, rewrites, steps: rewrites.filter(changesSomething), failure });
    if (failure) break;
  }
  return stages;
}

/** Runs a stage again from its snapshot, and stops just before one rewrite, so that rules see what they saw then. */
export function replay(
  stage: Stage,
  stopAt: number,
  target: Subtarget,
  listener?: TraceOptions['listener'],
): { fn: MachineFunction; explanation?: Explanation } {
  const fn = cloneFunction(stage.before);
  try {
    run(fn, stage.passes, target, { stopAt, listener });
    return { fn };
  } catch (error) {
    if (error instanceof ReplayStop) return { fn, explanation: error.explanation };
    throw error;
  }
}

export function explainRewrite(stage: Stage, step: number, target: Subtarget): ExplanationView | undefined {
  if (!stage.rewrites[step]) return undefined;
  const { fn, explanation } = replay(stage, step, target);
  const root = fn.instructions.find((instruction) => instruction.id === stage.rewrites[step].root);
  return explanation && { ...explanation, root: root && printInstruction(root) };
}

/** Describes several rewrites, given in their order, for the price of one replay. */
export function describeRewrites(stage: Stage, steps: readonly number[], target: Subtarget): RewriteView[] {
  const described: RewriteView[] = [];
  const hear = (cause: Cause): void =>
    void described.push({ rule: cause.rule, why: cause.why(), root: cause.root && printInstruction(cause.root) });
  replay(stage, steps.at(-1)!, target, { steps: new Set(steps), hear });
  return described;
}

function run(
  fn: MachineFunction,
  passes: readonly PassEntry[],
  target: Subtarget,
  options: TraceOptions,
): Pick<Stage, 'rewrites' | 'failure'> {
  const tracer = new Tracer(fn, options);
  let failure: PassFailure | undefined;
  for (const pass of passes) failure ??= runPass(pass, { fn, target, tracer });
  fn.readLog = undefined;
  return { rewrites: tracer.rewrites, failure };
}
