// Answers questions about one function's way through its stages.
import { changesSomething } from '../rewrite/trace.ts';
import { debugInfoOf, dumpCommentsIn } from '../syntax/debug-info.ts';
import { once } from '../timeline/once.ts';
import { isShown, reached, snapshotAt } from '../timeline/timeline.ts';
import type { Snapshot, State, Timeline, Trace } from '../timeline/timeline.ts';
import { accountOf } from './account.ts';
import { changesOf } from './changes.ts';
import { copiesOf } from './copies.ts';
import { divergenceChain, uniformitySubject } from './divergence.ts';
import { exportsOf } from './exports/stage-exports.ts';
import { historyOf } from './history.ts';
import { byInstruction, irListingOf, listingOf } from './listing.ts';
import { courseOf } from './pass-figures.ts';
import type { Course } from './pass-figures.ts';
import { StageRuns } from './stage-runs.ts';
import { summaryOf } from './summary.ts';
import type { Account, AccountRequest, Compilation, CompileResult, DivergenceStep, ExplanationView } from './types.ts';
import type { Exports, History, Link, Listing, OutlineChange, StageId, StageSummary, StageView } from './types.ts';

/** What is known of a source before any pass has run. */
export type Reading = Omit<CompileResult, 'stages' | 'suggestedStage'>;

const listings = new WeakMap<State, Listing>();

export class Journey implements Compilation {
  readonly runs: StageRuns;
  readonly mir: Exports['mir'];
  readonly litTest: Exports['litTest'];
  readonly llcInput: Exports['llcInput'];
  readonly llcArguments: Exports['llcArguments'];

  /** Of the snapshots that have been looked at so far, which are the first `settled`. */
  private readonly stages: StageSummary[] = [];
  private settled = 0;
  private readonly dumpComments = once(() => dumpCommentsIn(this.text));
  private readonly finish = once((): CompileResult => {
    while (this.pending.length > 0) this.advance();
    return this.resultSoFar();
  });

  /** `focus` is the stage that the source is about, if it says so. */
  constructor(
    readonly timeline: Timeline,
    readonly reading: Reading,
    private readonly text: string,
    readonly focus?: StageId,
  ) {
    this.runs = new StageRuns(timeline, text);
    ({
      mir: this.mir,
      litTest: this.litTest,
      llcInput: this.llcInput,
      llcArguments: this.llcArguments,
    } = exportsOf(timeline));
  }

  get result(): CompileResult {
    return this.finish();
  }

  /** The stages that have not been run yet. None, once one has stopped. */
  get pending(): readonly Snapshot[] {
    const hasStopped = this.stages.some(({ outcome }) => outcome.kind !== 'done');
    return hasStopped ? [] : this.timeline.snapshots.slice(this.settled);
  }

  /** Runs the first pending stage. */
  advance(): void {
    const [snapshot] = this.pending;
    if (isShown(snapshot)) this.stages.push(summaryOf(snapshot));
    this.settled++;
  }

  /** What `result` would be if the pending stages did not exist. */
  resultSoFar(): CompileResult {
    const stages = [...this.stages];
    const suggested =
      stages.find(({ id }) => id === this.focus) ??
      stages.find(({ outcome }) => outcome.kind !== 'done') ??
      stages.find(({ stepCount }) => stepCount > 0) ??
      stages.at(0);
    return { ...this.reading, stages, suggestedStage: suggested?.id };
  }

  /** The stage itself, or else the last one before it: the pipeline may have stopped early or joined late. */
  nearestStage(wanted: StageId): StageSummary {
    const isInRange = (key: StageId): boolean => this.timeline.rankOf(key)! <= (this.timeline.rankOf(wanted) ?? -1);
    while (this.pending.length > 0 && (this.settled === 0 || isInRange(this.pending[0].key))) this.advance();
    return this.stages.findLast(({ id }) => isInRange(id)) ?? this.stages[0];
  }

  view(id: StageId, stepCount = Infinity): StageView {
    const snapshot = snapshotAt(this.timeline, id);
    const state = stateOf(snapshot, stepCount);
    const before = this.listing(snapshot.previous ?? snapshot);
    const after = this.listing(snapshot, state);
    return {
      stage: summaryOf(snapshot),
      before,
      after,
      links: markChanges(state.links(), before, after, snapshot.inEarlierNames),
      steps: snapshot.trace()?.steps ?? [],
      outline: outlineOf(snapshot.trace(), stepCount),
      copies: copiesOf(snapshot, state),
    };
  }

  explain(id: StageId, step: number): ExplanationView | undefined {
    return snapshotAt(this.timeline, id).trace()?.explain(step);
  }

  account(id: StageId, request: AccountRequest): Account {
    return accountOf(snapshotAt(this.timeline, id), request);
  }

  changes(id: StageId): string[] {
    return changesOf(snapshotAt(this.timeline, id), this.timeline, this.view(id));
  }

  course(onProgress?: (share: number) => void): Course {
    return courseOf(this.timeline, onProgress);
  }

  history(id: StageId, instruction: number): History {
    return historyOf([...reached(this.timeline)], snapshotAt(this.timeline, id), instruction);
  }

  divergence(id: StageId, register: string, stepCount = Infinity): DivergenceStep[] {
    const snapshot = snapshotAt(this.timeline, id);
    const fn = uniformitySubject(snapshot, stateOf(snapshot, stepCount));
    return fn ? divergenceChain(fn, register, this.timeline.target) : [];
  }

  listing(snapshot: Snapshot, state: State = snapshot): Listing {
    if (!listings.has(state)) {
      const code = state.code();
      listings.set(
        state,
        code.language === 'ir'
          ? irListingOf(code)
          : listingOf(code.fn, state.lines(), this.timeline.target, {
              analysed: uniformitySubject(snapshot, state),
              assembly: snapshot.assembly,
              guessesBudget: this.timeline.guessesBudget,
              calleesOf: this.timeline.callees,
              debugInfo: snapshot.assembly?.debugInfo ?? debugInfoOf(code.fn, this.commentsIn(snapshot, state)),
            }),
      );
    }
    return listings.get(state)!;
  }

  /** Where a dump was read as MIR, an instruction has the comment of the line that it descends from. */
  private commentsIn(snapshot: Snapshot, state: State): (id: number) => string | undefined {
    const [own, pasted] = [snapshot.comments?.(), this.dumpComments()];
    return (id) => (pasted.size > 0 ? pasted.get(state.lines().get(id)?.[0] ?? 0) : own?.get(id));
  }
}

function stateOf(snapshot: Snapshot, stepCount: number): State {
  return snapshot.trace()?.partway(stepCount) ?? snapshot;
}

function outlineOf(trace: Trace | undefined, stepCount: number): OutlineChange[] {
  const done = trace?.rewrites.slice(0, trace.steps[stepCount]?.step) ?? [];
  return done.filter((rewrite) => rewrite.outline && !changesSomething(rewrite)).flatMap(({ outline }) => outline!);
}

function markChanges(
  links: readonly Link[],
  before: Listing,
  after: Listing,
  renamed = (text: string) => text,
): Link[] {
  const [old, current] = [before, after].map(({ rows }) => byInstruction(rows, ({ text }) => text));
  return links.map((link) =>
    link.kind === 'same' && old[link.before!] !== renamed(current[link.after!]) ? { ...link, kind: 'changed' } : link,
  );
}
