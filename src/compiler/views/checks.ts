// Runs the interpreter on the stages of a function, or on two versions of it.
import type { MachineFunction } from '../mir/function.ts';
import { Trials } from '../run/check.ts';
import type { TrialOptions, Verdict } from '../run/check.ts';
import type { Subtarget } from '../target/subtarget.ts';
import type { Stage } from './stages.ts';
import type { StageId } from './types.ts';

export interface StageVerdict {
  readonly stage: StageId;
  readonly verdict: Verdict;
}

/** Each finished stage against the one before it. LLVM IR is not run, so there the first is Translate's output. */
export function checkStages(stages: readonly Stage[], target: Subtarget, options?: TrialOptions): StageVerdict[] {
  const [first, ...rest] = stages.filter(({ after, failure }) => after.blocks.length > 0 && !failure);
  if (!first) return [];
  let earlier = Trials.choose(first.after, target, options);
  return rest.map(({ id, after, steps }) => {
    const later = steps.length > 0 ? earlier.repeat(after) : earlier;
    const verdict = earlier.judge(later, { overwritten: true, leftInRegisters: id !== 'allocate' });
    earlier = later;
    return { stage: id, verdict };
  });
}

export function checkVersions(
  original: MachineFunction,
  version: MachineFunction,
  target: Subtarget,
  options?: TrialOptions,
): Verdict {
  const trials = Trials.choose(original, target, options);
  return trials.judge(trials.repeat(version), { overwritten: false, leftInRegisters: true });
}
