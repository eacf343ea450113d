// What every view reads: one function as an ordered list of lazy snapshots.
import type { CalleeNeeds } from '../analysis/callee-needs.ts';
import type { Code } from '../driver/code.ts';
import type { StageTraits } from '../driver/entries.ts';
import type { Source } from '../driver/source.ts';
import type { Rewrite } from '../rewrite/trace.ts';
import type { Assembly } from '../syntax/assembly/build.ts';
import type { Subtarget } from '../target/subtarget.ts';
import type { ExplanationView, Link, RewriteView, Stop } from './data.ts';

export interface Timeline {
  readonly target: Subtarget;
  readonly triple: string;
  /** The LLVM IR that goes at the head of a file of this code. */
  readonly module: string | undefined;
  /** The same, once a stage has changed the function's LLVM IR. */
  readonly moduleWith?: Source['moduleWith'];
  /** The input, then all that is planned. Those after one that stops must not be asked for anything: see `reached`. */
  readonly snapshots: readonly Snapshot[];
  /** Orders keys, including those of stages that this timeline skips. Undefined for a key that means nothing here. */
  rankOf(key: string): number | undefined;
  /** The flags that name the passes with which llc gets from one snapshot to a later one, if it has such. */
  passFlags(from: Snapshot, to: Snapshot): string[] | undefined;
  /** What all of its figures take for granted. */
  readonly assumptions?: readonly string[];
  /** The source is real output that names no GPU, so `target` is only the default. */
  readonly guessesGpu?: boolean;
  /** The source does not say how many registers the function may use, so it is never said to pass that. */
  readonly guessesBudget?: boolean;
  /** Absent where the source lacks the final code of other functions. */
  readonly callees?: () => CalleeNeeds | undefined;
}

/** The source lines of each instruction, by id. */
export type SourceLines = Pick<ReadonlyMap<number, readonly number[]>, 'get'>;

/** The code at one moment. Each method does its work when it is first called. */
export interface State {
  code(): Code;
  /** To the snapshot before. The first snapshot links each instruction to itself. */
  links(): readonly Link[];
  lines(): SourceLines;
}

/** The code after a stage. */
export interface Snapshot extends State {
  readonly key: string;
  readonly traits: StageTraits;
  /** The names that `-run-pass` takes. */
  readonly passes: readonly string[];
  /** In a log, the last before it that changed something. */
  readonly previous: Snapshot | undefined;
  /** What ended the stage early, and the timeline with it. */
  stop(): Stop | undefined;
  /** The stage changed nothing. */
  isIdle(): boolean;
  /** Undefined where no rules are known. The links are then inferred. */
  trace(): Trace | undefined;
  /** What its figures take for granted about code that we do not know. */
  assumptions?(): readonly string[];
  /** As a real compiler wrote it. */
  text?(): string;
  /** Where it names registers in a way of its own: an instruction's text with the names of the snapshot before. */
  inEarlierNames?(text: string): string;
  /** What follows each instruction's `;` in a dump, by its id. */
  comments?(): ReadonlyMap<number, string> | undefined;
  /** What `code` was made from, if it stands for assembly. It can then be measured, but not run or printed as MIR. */
  readonly assembly?: Assembly;
}

export interface Trace {
  readonly rewrites: readonly Rewrite[];
  /** The rewrites that change something. */
  readonly steps: readonly Rewrite[];
  /** Once this many of `steps` are done. Undefined if that is all of them. */
  partway(stepCount: number): State | undefined;
  explain(step: number): ExplanationView | undefined;
  /** Describes several rewrites, given in their order, for the price of one. */
  describe(steps: readonly number[]): RewriteView[];
}

/** The snapshots up to the first that stops. None is worked out until the one after it is wanted. */
export function* reached({ snapshots }: Pick<Timeline, 'snapshots'>): Generator<Snapshot, void> {
  for (const snapshot of snapshots) {
    yield snapshot;
    if (snapshot.stop()) return;
  }
}

export function lastReached(timeline: Pick<Timeline, 'snapshots'>): Snapshot {
  return [...reached(timeline)].at(-1)!;
}

export function findSnapshot(timeline: Pick<Timeline, 'snapshots'>, key: string): Snapshot | undefined {
  if (!timeline.snapshots.some((snapshot) => snapshot.key === key)) return undefined;
  for (const snapshot of reached(timeline)) if (snapshot.key === key) return snapshot;
  return undefined;
}

export function snapshotAt(timeline: Pick<Timeline, 'snapshots'>, key: string): Snapshot {
  const snapshot = findSnapshot(timeline, key);
  if (!snapshot) throw new RangeError(`This compilation has no stage '${key}'.`);
  return snapshot;
}

export function isShown(snapshot: Snapshot): boolean {
  return !snapshot.traits.hidesWhenIdle || !snapshot.isIdle() || snapshot.stop() !== undefined;
}

/** Whether the stage's input is in another language, so that ids do not carry across it. */
export function translates({ previous, traits }: Snapshot): boolean {
  return previous !== undefined && previous.traits.language !== traits.language;
}
