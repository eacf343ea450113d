// Gives every value its columns: one for each 32-bit register. Both sides share the regions and their widths.
import { range, sum } from 'd3-array';
import type { Listing, Pool, RegisterFile, TupleSlice, ValueView } from '../../compiler/views/types.ts';
import { POOLS, SIDES } from '../../link/selection.ts';
import { bothSides } from '../../state/focus.ts';
import { poolOf } from '../../state/peak.ts';
import type { Sides } from '../../worker/scene.ts';
import { remembered } from '../remembered.ts';
import { hasLane } from './bar-shape.ts';

export interface Region {
  readonly name: Pool;
  readonly column: number;
  readonly width: number;
}

export interface Bar {
  readonly value: ValueView;
  column: number;
  /** The first and last rows at which any of it is live. */
  readonly from: number;
  readonly to: number;
}

/** A physical register's column. */
export interface Cell {
  readonly file: RegisterFile;
  readonly number: number;
  readonly column: number;
  /** Below the highest register in use, and so paid for, but never used. */
  readonly isHole: boolean;
  /** Unused registers were left out just before it. */
  readonly followsBreak: boolean;
}

export interface SideLayout {
  readonly bars: readonly Bar[];
  readonly cells: readonly Cell[];
  /** Where virtual registers are stacked, in no particular register. */
  readonly stacks: readonly Region[];
}

export interface RegisterLayout extends Sides<SideLayout> {
  readonly regions: readonly Region[];
  readonly width: number;
}

/** The widest alignment that a tuple needs. Physical registers are shown in whole groups of this many. */
export const GROUP = 4;
const BREAK_WIDTH = 1;

/** The slow parts of `layOutRegisters`. */
export function registerLayoutSteps(listings: Sides<Listing>): (() => unknown)[] {
  return SIDES.flatMap((side) => [
    () => barsByRegion(listings[side]),
    ...POOLS.map((name) => () => stackWidth(barsByRegion(listings[side])[name].virtual)),
  ]);
}

export function layOutRegisters(listings: Sides<Listing>): RegisterLayout {
  const bars = bothSides((side) => barsByRegion(listings[side]));
  const contents = POOLS.map((name) =>
    fillRegion(
      name,
      listings,
      bothSides((side) => bars[side][name]),
    ),
  ).filter(({ name, width }) => width > 0 || name === 'sgpr' || name === 'vgpr');
  // A region keeps room for its title, however small it is beside the others.
  const total = sum(contents, ({ width }) => width);
  const [narrowest, gap] = [Math.max(3, total * 0.16), Math.max(0.6, total * 0.035)];
  const regions: Region[] = [];
  let end = -gap;
  for (const { name, width } of contents) {
    regions.push({ name, column: end + gap, width: Math.max(narrowest, width) });
    end += gap + Math.max(narrowest, width);
  }
  const sides = bothSides((side): SideLayout => {
    const shifted = <Item extends { column: number }>(itemsOf: (layout: SideLayout) => readonly Item[]): Item[] =>
      contents.flatMap((content, index) =>
        itemsOf(content[side]).map((item) => ({ ...item, column: item.column + regions[index].column })),
      );
    return {
      bars: ([] as Bar[]).concat(
        ...contents.map((content, index) => content[side].bars.map((bar) => movedBy(bar, regions[index].column))),
      ),
      cells: shifted(({ cells }) => cells),
      stacks: shifted(({ stacks }) => stacks),
    };
  });
  return { ...sides, regions, width: end };
}

export function columnOf({ cells }: SideLayout, { file, first }: TupleSlice): number | undefined {
  return cells.find((cell) => cell.file === file && cell.number === first)?.column;
}

function fillRegion(
  name: Pool,
  listings: Sides<Listing>,
  bars: Sides<RegionBars>,
): Sides<SideLayout> & { name: Pool; width: number } {
  const used = bothSides(
    (side) => new Set(bars[side].physical.flatMap(({ value: { first, dwords } }) => range(first!, first! + dwords))),
  );
  const isAllPhysical = SIDES.every((side) => listings[side].allocated);
  const sides = bothSides((side) => {
    const shown = isAllPhysical ? [...used.before, ...used.after] : [...used[side]];
    const cells = name === 'none' ? [] : cellsOf(name, shown, used[side], listings[side].allocated?.[name]);
    const columns = new Map(cells.map(({ number, column }) => [number, column]));
    const { physical, virtual } = bars[side];
    const start = cells.length > 0 ? cells[cells.length - 1].column + 1 : 0;
    const stackStart = start > 0 ? start + BREAK_WIDTH / 2 : 0;
    const width = stackWidth(virtual);
    const placed = physical
      .map((bar) => movedBy(bar, columns.get(bar.value.first!) ?? 0))
      .concat(stackStart > 0 ? virtual.map((bar) => movedBy(bar, stackStart)) : virtual);
    const stacks = width > 0 ? [{ name, column: stackStart, width }] : [];
    return { bars: placed, cells, stacks, width: width > 0 ? stackStart + width : start };
  });
  return { ...sides, name, width: Math.max(sides.before.width, sides.after.width) };
}

function cellsOf(
  file: RegisterFile,
  shown: readonly number[],
  used: ReadonlySet<number>,
  allocated: number | undefined,
): Cell[] {
  const groups = [...new Set(shown.map((number) => Math.floor(number / GROUP)))].sort((a, b) => a - b);
  // Before allocation the few physical registers are arguments and results, and get no more room than they need.
  const isWanted = (number: number): boolean => allocated !== undefined || used.has(number);
  const bridged = groups.flatMap((group, index) =>
    group - (groups[index - 1] ?? -1) === 2 ? [group - 1, group] : [group],
  );
  const numbers = bridged.flatMap((group) => range(group * GROUP, (group + 1) * GROUP)).filter(isWanted);
  let column = -1;
  return numbers.map((number, index) => {
    const followsBreak = index > 0 && number !== numbers[index - 1] + 1;
    column += followsBreak ? 1 + BREAK_WIDTH / 2 : 1;
    return { file, number, column, followsBreak, isHole: number < (allocated ?? 0) && !used.has(number) };
  });
}

type RegionBars = Record<'physical' | 'virtual', Bar[]>;

function movedBy({ value, column, from, to }: Bar, distance: number): Bar {
  return { value, column: column + distance, from, to };
}

const barsByRegion = remembered(({ values }: Listing): Record<Pool, RegionBars> => {
  const none = (): RegionBars => ({ physical: [], virtual: [] });
  const bars = { sgpr: none(), vgpr: none(), agpr: none(), none: none() };
  for (const value of values) {
    let from = Infinity;
    let to = 0;
    for (const segment of value.segments) {
      from = Math.min(from, segment.from);
      to = Math.max(to, segment.to);
    }
    const { physical, virtual } = bars[poolOf(value)];
    if (from <= to) (value.first === undefined ? virtual : physical).push({ value, column: 0, from, to });
  }
  return bars;
});

/** Sorts the bars, and puts each in the leftmost columns that are free from its first row on. Gives the width. */
const stackWidth = remembered((bars: Bar[]): number => {
  const busyUntil: number[] = [];
  for (const bar of bars.sort((a, b) => a.from - b.from || b.value.dwords - a.value.dwords)) {
    const { dwords, segments } = bar.value;
    const width = Math.max(1, dwords);
    let first = 0;
    for (let column = 0; column < first + width && column < busyUntil.length; column++) {
      if (busyUntil[column] > bar.from) first = column + 1;
    }
    for (let lane = 0; lane < width; lane++) {
      let end = bar.from + 1;
      for (const { to, lanes } of segments) if (hasLane(lanes, lane)) end = Math.max(end, to);
      busyUntil[first + lane] = end;
    }
    bar.column = first;
  }
  return busyUntil.length;
});
