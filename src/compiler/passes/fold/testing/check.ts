import { cloneFunction } from '../../../mir/clone.ts';
import type { MachineFunction } from '../../../mir/function.ts';
import { Tracer } from '../../../rewrite/trace.ts';
import { describeVerdict, Trials } from '../../../run/check.ts';
import type { TrialOptions, Verdict } from '../../../run/check.ts';
import type { Subtarget } from '../../../target/subtarget.ts';
import { verifyFunction } from '../../../verify/verify.ts';
import { fold } from '../pass.ts';

export interface CheckedFolding {
  readonly folded: MachineFunction;
  readonly verdict: Verdict;
  readonly faults: readonly string[];
}

/** Folds a copy of a selected function, and puts the result to the verifier and the interpreter. */
export function foldAndCheck(selected: MachineFunction, target: Subtarget, options?: TrialOptions): CheckedFolding {
  const folded = cloneFunction(selected);
  fold.run({ fn: folded, target, tracer: new Tracer(folded) });
  const errors = verifyFunction(folded, target).filter(({ severity }) => severity === 'error');
  const verdict = Trials.choose(selected, target, options).judge(folded, { overwritten: true, leftInRegisters: true });
  const differences = verdict.kind === 'different' ? [describeVerdict(verdict)] : [];
  return { folded, verdict, faults: [...errors.map(({ message }) => message), ...differences] };
}
