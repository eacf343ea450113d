// Ties a listing to the program that it was compiled from: a line for each row, and each peak by line and variable.
import { laneCount, lanesOf } from '../analysis/accesses.ts';
import { byPool } from '../analysis/pressure.ts';
import type { Point } from '../analysis/pressure.ts';
import { Block } from '../mir/block.ts';
import type { DebugInfo, VariableMark } from '../mir/source-place.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { Bars } from './bars.ts';
import type { Listing, PeakGroup, PeakView, SourceLine, SourceView, ValueView } from './types.ts';

/** How many instructions with no line a search passes through. */
const FARTHEST = 3;

/** Undefined for code with no debug information. `points` are parallel to the rows. */
export function sourceViewOf(
  listing: Listing,
  points: readonly Point[],
  { placeOf, variables }: DebugInfo,
  target: Subtarget,
): SourceView | undefined {
  const indices = new Map<string, number>();
  const lines: SourceLine[] = [];
  const ofRows = points.map((point) => {
    const place = point instanceof Block || point.isDebug ? undefined : placeOf(point);
    if (!place) return NO_LINE;
    const { file, line } = place;
    if (!indices.has(`${line} ${file}`)) indices.set(`${line} ${file}`, lines.push({ file, line }) - 1);
    return indices.get(`${line} ${file}`)!;
  });
  if (lines.length === 0) return undefined;

  const bars = new Bars(listing);
  const rowOf = new Map(variables.length > 0 ? points.map((point, row) => [point, row]) : []);
  const namings = new Map<ValueView, Naming[]>();
  for (const mark of variables) {
    const row = rowOf.get(mark.point)!;
    for (const { value, lanes } of markedBy(mark, row, bars, target))
      (namings.get(value) ?? namings.set(value, []).get(value)!).push({ name: mark.name, row, lanes });
  }

  const groupsOf = ({ row, holders }: PeakView): PeakGroup[] => {
    const groups = new Map<string, { variable?: string; line?: SourceLine; registers: number; holders: number[] }>();
    holders.forEach(({ value, registers }, holder) => {
      const bar = listing.values[value];
      const earlier = bars.earlier(bar);
      const line = lines[lineOf(bar, earlier, row, ofRows, bars)] as SourceLine | undefined;
      const variable = earlier.map((each) => nameOf(namings.get(each) ?? [], row, registers)).find(Boolean);
      const key = `${variable} ${line?.line} ${line?.file}`;
      const group = groups.get(key) ?? groups.set(key, { variable, line, registers: 0, holders: [] }).get(key)!;
      group.registers += registers;
      group.holders.push(holder);
    });
    const isLoose = ({ variable, line }: PeakGroup): number => Number(!variable && !line);
    return [...groups.values()].sort((a, b) => isLoose(a) - isLoose(b) || b.registers - a.registers);
  };
  return { lines, ofRows, peak: byPool((pool) => groupsOf(listing.peak[pool])) };
}

const NO_LINE = -1;

interface Naming {
  readonly name: string;
  readonly row: number;
  readonly lanes: number;
}

function markedBy(
  { operand }: VariableMark,
  row: number,
  bars: Bars,
  target: Subtarget,
): { value: ValueView; lanes: number }[] {
  const { register } = operand;
  if (register.isVirtual) return bars.named(register.name).map((value) => ({ value, lanes: lanesOf(operand, target) }));
  return Array.from({ length: register.count }, (_, dword) => register.first + dword).flatMap((number) => {
    const value = bars.holding(register.file, number, row);
    return value ? { value, lanes: 1 << (number - value.first!) } : [];
  });
}

/** One register may hold one variable after another. A name that covers only some of what is live is no name for it. */
function nameOf(namings: readonly Naming[], peakRow: number, registers: number): string | undefined {
  const { name } = namings.findLast(({ row }) => row <= peakRow) ?? namings[0] ?? {};
  const lanes = namings.reduce((all, each) => (each.name === name ? all | each.lanes : all), 0);
  return laneCount(lanes) >= registers ? name : undefined;
}

/** The line that wrote a value. What the compiler made or moved has none, and goes with the line that needs it. */
function lineOf(
  bar: ValueView,
  earlier: readonly ValueView[],
  peakRow: number,
  ofRows: readonly number[],
  bars: Bars,
): number {
  const hasLine = (row: number): boolean => ofRows[row] !== NO_LINE;
  const writes = earlier.flatMap(({ definitionRows }) => definitionRows.filter(hasLine)).sort((a, b) => a - b);
  if (writes.length > 0) return ofRows[writes.findLast((row) => row <= peakRow) ?? writes[0]];
  let values = [bar];
  for (let distance = 0; distance <= FARTHEST; distance++) {
    const uses = [...new Set(values.flatMap((value) => bars.later(value)).flatMap(({ useRows }) => useRows))];
    const placed = uses.filter(hasLine).sort((a, b) => a - b);
    if (placed.length > 0) return ofRows[placed.find((row) => row >= peakRow) ?? placed[0]];
    values = uses.flatMap((row) => bars.writtenAt(row));
  }
  return NO_LINE;
}
