// A function's figures after each pass, as plain data for a chart or a table.
import { figuresOf } from '../analysis/figures.ts';
import type { RegisterCounts } from '../analysis/pressure.ts';
import { spillsOf } from '../analysis/spills.ts';
import type { Spill } from '../analysis/spills.ts';
import type { Waves } from '../analysis/waves.ts';
import type { MachineFunction } from '../mir/function.ts';
import { reached } from '../timeline/timeline.ts';
import type { Snapshot, Timeline } from '../timeline/timeline.ts';
import { instructionCountOf, irInstructionCountOf } from './listing.ts';
import type { StageId } from './types.ts';

export interface Registers {
  readonly sgprs: number;
  readonly vgprs: number;
  readonly agprs: number;
}

export interface SpillCounts {
  readonly spills: number;
  readonly reloads: number;
  readonly spillsInLoops: number;
  readonly reloadsInLoops: number;
}

/** LLVM IR has only `instructions`. */
export interface CodeFigures {
  /** Without debug instructions and the heads of bundles. */
  readonly instructions: number;
  /** The most that are live at once. Undefined until every value has a bank. */
  readonly live?: Registers;
  /** The highest in use plus one, with those of callees. Undefined while virtual registers remain. */
  readonly allocated?: Registers;
  /** An estimate until `allocated` is known. */
  readonly waves?: Waves;
  readonly spills?: SpillCounts;
  /** For each lane. */
  readonly scratchBytes?: number;
  /** What these figures take for granted. */
  readonly assumptions: readonly string[];
}

export interface PassFigures extends CodeFigures {
  readonly stage: StageId;
  /** llc's name for the pass, or else the stage's key. */
  readonly pass: string;
  /** All whose work shows here, of which `pass` is the last. */
  readonly passes: readonly string[];
  readonly label: string;
  readonly isIdle: boolean;
}

/** How a pass moved the peak of one file. */
export interface PeakMove {
  readonly stage: StageId;
  readonly label: string;
  readonly file: keyof Registers;
  readonly from: number;
  readonly to: number;
}

export interface Course {
  /** Every pass in order, also those that changed nothing. */
  readonly passes: readonly PassFigures[];
  /** The greatest first, and vector registers before SGPRs, which seldom cost a wave. */
  readonly moves: readonly PeakMove[];
}

const measured = new WeakMap<Snapshot, CodeFigures>();

export function courseOf(timeline: Timeline, onProgress?: (share: number) => void): Course {
  const snapshots = [...reached(timeline)];
  const passes = snapshots.map((snapshot, index): PassFigures => {
    const { key, passes, traits, previous } = snapshot;
    const figures = figuresAfter(snapshot, timeline);
    onProgress?.((index + 1) / snapshots.length);
    return {
      stage: key,
      pass: passes.at(-1) ?? key,
      passes,
      label: traits.label,
      isIdle: !!previous && snapshot.isIdle(),
      ...figures,
    };
  });
  return { passes, moves: movesIn(passes) };
}

export function figuresAfter(snapshot: Snapshot, timeline: Timeline): CodeFigures {
  if (!measured.has(snapshot)) measured.set(snapshot, measure(snapshot, timeline));
  return measured.get(snapshot)!;
}

function measure(snapshot: Snapshot, timeline: Timeline): CodeFigures {
  if (snapshot.previous && snapshot.isIdle()) return figuresAfter(snapshot.previous, timeline);
  const code = snapshot.code();
  if ('fn' in code) return machineFigures(code.fn, timeline, snapshot.assumptions?.() ?? []);
  return { instructions: irInstructionCountOf(code.rows), assumptions: [] };
}

function machineFigures(fn: MachineFunction, timeline: Timeline, assumptions: readonly string[]): CodeFigures {
  const { pressure, allocated, waves, usage, scratchBytes, callees } = figuresOf(fn, timeline.target, timeline.callees);
  const { sgpr, vgpr, agpr } = pressure.peak;
  return {
    instructions: instructionCountOf(fn),
    live: waves && { sgprs: sgpr.count, vgprs: vgpr.count, agprs: agpr.count },
    allocated: allocated && registersOf(usage),
    waves,
    spills: countSpills(spillsOf(fn)),
    scratchBytes,
    assumptions: [...assumptions, ...(callees?.assumptions ?? [])],
  };
}

function registersOf({ sgpr, vgpr, agpr }: RegisterCounts): Registers {
  return { sgprs: sgpr, vgprs: vgpr, agprs: agpr };
}

function countSpills(all: readonly Spill[]): SpillCounts {
  const count = (wanted: Spill['kind'], leastDepth: number): number =>
    all.filter(({ kind, loopDepth }) => kind === wanted && loopDepth >= leastDepth).length;
  return {
    spills: count('spill', 0),
    reloads: count('reload', 0),
    spillsInLoops: count('spill', 1),
    reloadsInLoops: count('reload', 1),
  };
}

function movesIn(passes: readonly PassFigures[]): PeakMove[] {
  const moves = passes.flatMap(({ stage, label, live }, index) => {
    const earlier = passes[index - 1]?.live;
    if (!live || !earlier) return [];
    const files = (['vgprs', 'agprs', 'sgprs'] as const).filter((file) => live[file] !== earlier[file]);
    return files.map((file): PeakMove => ({ stage, label, file, from: earlier[file], to: live[file] }));
  });
  const size = ({ from, to }: PeakMove): number => Math.abs(to - from);
  return moves.sort((a, b) => Number(a.file === 'sgprs') - Number(b.file === 'sgprs') || size(b) - size(a));
}
