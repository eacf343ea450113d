// The timeline of a function that our own passes compile.
import { translationAdvice } from '../driver/advice.ts';
import { copyOf } from '../driver/code.ts';
import type { Code } from '../driver/code.ts';
import { runPasses } from '../driver/run.ts';
import type { Run, RunOptions } from '../driver/run.ts';
import { findStage, INPUT, PASSES } from '../driver/stages.ts';
import type { Stage, StagePass } from '../driver/stages.ts';
import { BudgetNotMet, FatalError, NotModelled } from '../rewrite/failures.ts';
import type { Rewrite, TraceOptions } from '../rewrite/trace.ts';
import { printInstruction } from '../syntax/mir/print.ts';
import { isRetiredTuple } from '../target/physical-registers.ts';
import { firstState, stateAfter } from './ancestry.ts';
import type { Stop } from './data.ts';
import { once } from './once.ts';
import { Replays } from './replays.ts';
import type { Snapshot, State, Timeline } from './timeline.ts';

export type Setting = Pick<Timeline, 'target' | 'triple' | 'module' | 'moduleWith'> & Pick<RunOptions, 'calleeVectors'>;

/** What has been made of some code or snapshot, by the passes that made it. It goes when they go. */
const sequels = new WeakMap<Code | Snapshot, Map<string, Snapshot>>();

function sequelOf(start: Code | Snapshot, passes: readonly StagePass[], make: () => Snapshot): Snapshot {
  const known = sequels.get(start) ?? sequels.set(start, new Map()).get(start)!;
  const key = JSON.stringify(passes.map(({ stage, name, isFirst }) => [stage.key, name, isFirst]));
  return known.get(key) ?? known.set(key, make()).get(key)!;
}

/**
 * Has a snapshot for each stage that the passes belong to. No pass runs until a snapshot needs it. Timelines of one
 * `code` share snapshots for as long as their passes agree, so it must always come with the same setting.
 */
export function tracedTimeline(code: Code, passes: readonly StagePass[], setting: Setting): Timeline {
  const snapshots = [sequelOf(code, [], () => inputSnapshot(code))];
  for (const stage of new Set(passes.map((pass) => pass.stage))) {
    const [own, previous] = [passes.filter((pass) => pass.stage === stage), snapshots.at(-1)!];
    snapshots.push(sequelOf(previous, own, () => stageSnapshot(stage, own, previous, setting)));
  }
  return {
    ...emptyTimeline(setting),
    snapshots,
    passFlags(from, to) {
      const [first, last] = [findStage(from.key)!, findStage(to.key)!];
      const between = passes.filter(({ stage }) => first.rank < stage.rank && stage.rank <= last.rank);
      return passFlagsOf(between, from);
    },
  };
}

/** For a function that cannot be read. */
export function emptyTimeline({ target, triple, module, moduleWith }: Setting): Timeline {
  return {
    target,
    triple,
    module,
    moduleWith,
    snapshots: [],
    rankOf: (key) => findStage(key)?.rank,
    passFlags: () => undefined,
  };
}

function inputSnapshot(code: Code): Snapshot {
  return {
    ...firstState(code),
    key: INPUT.key,
    traits: { ...INPUT, language: code.language },
    passes: [],
    previous: undefined,
    stop: () => undefined,
    isIdle: () => true,
    trace: () => undefined,
  };
}

function stageSnapshot(stage: Stage, passes: readonly StagePass[], previous: Snapshot, setting: Setting): Snapshot {
  const { target, calleeVectors } = setting;
  const start = (options: TraceOptions): Run =>
    runPasses(copyOf(previous.code()), passes, target, { ...options, calleeVectors });
  const run = once(() => start({ records: true }));
  const stateOf = (code: Code, rewrites: readonly Rewrite[]): State => stateAfter(previous, code, rewrites);
  const state = once(() => stateOf(run().output, run().rewrites));
  const trace = once(() => new Replays(run(), start, stateOf));
  return {
    key: stage.key,
    traits: stage,
    passes: passes.map(({ name }) => name),
    previous,
    code: () => run().output,
    links: () => state().links(),
    lines: () => state().lines(),
    stop: once(() => stopOf(run(), state(), stage, setting)),
    isIdle: () => trace().steps.length === 0,
    trace,
  };
}

function stopOf({ failure }: Run, state: State, { reads }: Stage, { triple, target }: Setting): Stop | undefined {
  if (!failure) return undefined;
  const instruction = failure.instruction?.isErased ? undefined : failure.instruction;
  return {
    kind: failure instanceof NotModelled ? 'not modelled' : 'rejected',
    message:
      reads === 'ir' && failure instanceof NotModelled
        ? `${failure.message}. ${translationAdvice(triple, target)}`
        : failure.message,
    instruction: instruction?.id,
    text: instruction && printInstruction(instruction),
    line: instruction ? state.lines().get(instruction.id)?.[0] : failure.span?.line,
    candidates: failure.candidates,
    ...(failure instanceof FatalError && { isFatal: true }),
    ...(failure instanceof BudgetNotMet && { isOverBudget: true }),
  };
}

function passFlagsOf(passes: readonly StagePass[], from: Snapshot): string[] | undefined {
  if (passes.some(({ stage }) => stage.author === 'ours') || namesRetiredTuple(from.code())) return undefined;
  if (from.traits.language === 'mir') return [`-run-pass=${passes.map(({ name }) => name).join(',') || 'none'}`];
  // From LLVM IR, llc cannot be told to leave out its combiners.
  const last = passes.at(-1)?.stage;
  const isWhole = last?.reads === 'ir' || (!!last && optimizesWholly(passes, last));
  const isUsual = passes.every(({ only }) => only?.banks !== 'uniformity');
  const stop = isWhole && isUsual && last?.llcStop;
  const start = passes[0] && (passes[0].isFirst || from.previous) ? [`-start-before=${passes[0].name}`] : [];
  return stop ? ['-global-isel', ...start, stop] : undefined;
}

function optimizesWholly(passes: readonly StagePass[], last: Stage): boolean {
  const due = PASSES.filter(
    ({ only, stage }) => only?.optimizes && passes[0].stage.rank <= stage.rank && stage.rank <= last.rank,
  );
  return due.length > 0 && due.every(({ name }) => passes.some((pass) => pass.name === name));
}

/** llc 22 cannot read such code. */
function namesRetiredTuple(code: Code): boolean {
  if (code.language !== 'mir') return false;
  const { blocks, instructions } = code.fn;
  return [...blocks.flatMap(({ liveIns }) => liveIns), ...instructions.flatMap(({ operands }) => operands)].some(
    (part) => 'register' in part && !part.register.isVirtual && isRetiredTuple(part.register),
  );
}
