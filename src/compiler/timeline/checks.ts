// Runs the interpreter on the stages of a function, or on two versions of it.
import { mirOf } from '../driver/code.ts';
import type { StageTraits } from '../driver/entries.ts';
import { passesToMir } from '../driver/plan.ts';
import { runPasses } from '../driver/run.ts';
import type { Run } from '../driver/run.ts';
import type { SourceFunction } from '../driver/source.ts';
import type { MachineFunction } from '../mir/function.ts';
import { Trials } from '../run/check.ts';
import type { TrialOptions, Verdict } from '../run/check.ts';
import type { Scope } from '../run/results.ts';
import { Signature } from '../run/signature.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { reached } from './timeline.ts';
import type { Snapshot, Timeline } from './timeline.ts';

export interface Runnable {
  readonly snapshot: Snapshot;
  readonly fn: MachineFunction;
}

export interface StageVerdict {
  readonly snapshot: Snapshot;
  readonly verdict: Verdict;
}

export const VERSION_SCOPE: Scope = { overwritten: false, leftInRegisters: true };

export function scopeOf({ assignsRegisters }: StageTraits): Scope {
  return { overwritten: true, leftInRegisters: !assignsRegisters };
}

/** The finished stages whose output is MIR with a body. */
export function* runnableIn(timeline: Timeline): Generator<Runnable, void> {
  for (const snapshot of reached(timeline)) {
    // A dump lacks too much of its function to be run, and so does assembly.
    if (snapshot.traits.author === 'llc itself' || snapshot.assembly) return;
    const fn = mirOf(snapshot.code());
    if (fn?.blocks.length && !snapshot.stop()) yield { snapshot, fn };
  }
}

/** LLVM IR is run as the translator leaves it. */
export function runnableOf({ code, target }: SourceFunction): MachineFunction | undefined {
  if (code?.language !== 'ir') return code?.fn;
  let run: Run = { output: code, rewrites: [] };
  for (const pass of passesToMir(code, { unknown: [] })) if (!run.failure) run = runPasses(run.output, [pass], target);
  return run.failure ? undefined : mirOf(run.output);
}

/** Each stage against the one before it, worked out as it is asked for. */
export function* stageVerdicts(
  [first, ...rest]: readonly Runnable[],
  target: Subtarget,
  options?: TrialOptions,
): Generator<StageVerdict, void> {
  if (rest.length === 0) return;
  let earlier = Trials.choose(first.fn, target, options);
  for (const { snapshot, fn } of rest) {
    const later = snapshot.isIdle() ? earlier : earlier.repeat(fn);
    yield { snapshot, verdict: earlier.judge(later, scopeOf(snapshot.traits)) };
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
