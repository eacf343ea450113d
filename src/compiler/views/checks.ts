// Runs the interpreter on the stages of a function, or on two versions of it.
import type { MachineFunction } from '../mir/function.ts';
import { Trials } from '../run/check.ts';
import type { TrialOptions, Verdict } from '../run/check.ts';
import type { Scope } from '../run/results.ts';
import { Signature } from '../run/signature.ts';
import type { SourceFunction } from '../source.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { runStages } from './stages.ts';
import type { Stage } from './stages.ts';
import type { StageId } from './types.ts';

export interface StageVerdict {
  readonly stage: StageId;
  readonly verdict: Verdict;
}

export const VERSION_SCOPE: Scope = { overwritten: false, leftInRegisters: true };

export function scopeOf(stage: StageId): Scope {
  return { overwritten: true, leftInRegisters: stage !== 'allocate' };
}

/** LLVM IR is not run, so there the first is Translate's output. */
export function runnableStages(stages: readonly Stage[]): Stage[] {
  return stages.filter(({ after, failure }) => after.blocks.length > 0 && !failure);
}

/** LLVM IR is run as the translator leaves it. */
export function runnableOf({ fn, translator, target }: SourceFunction): MachineFunction | undefined {
  const last = fn && runStages(fn, translator ? [translator] : [], target).at(-1);
  return last?.failure ? undefined : last?.after;
}

/** Each finished stage against the one before it, worked out as it is asked for. */
export function* stageVerdicts(
  stages: readonly Stage[],
  target: Subtarget,
  options?: TrialOptions,
): Generator<StageVerdict, void> {
  const [first, ...rest] = runnableStages(stages);
  if (rest.length === 0) return;
  let earlier = Trials.choose(first.after, target, options);
  for (const { id, after, steps } of rest) {
    const later = steps.length > 0 ? earlier.repeat(after) : earlier;
    yield { stage: id, verdict: earlier.judge(later, scopeOf(id)) };
    earlier = later;
  }
}

export function checkVersions(
  original: MachineFunction,
  version: MachineFunction,
  target: Subtarget,
  options?: TrialOptions,
): Verdict {
  return Trials.choose(original, target, options, new Signature(original, target, version)).judge(
    version,
    VERSION_SCOPE,
  );
}
