// A physical register holds one value after another. This finds the one that was picked.
import type { BlockView, Listing, ValueView } from '../compiler/views/types.ts';
import type { RegisterSelection, Side } from '../link/selection.ts';
import type { Picture, Sides } from '../worker/scene.ts';
import { isWrittenAt, overlapsRegister } from './register-names.ts';

const isPhysical = (name: string): boolean => name.startsWith('$');

/** For a name that stands in this row. */
export function selectName(
  listing: Listing,
  side: Side,
  row: number,
  name: string,
  isWritten = false,
): RegisterSelection {
  if (!isPhysical(name)) return { kind: 'register', name };
  const { id, block } = listing.rows[row];
  return { kind: 'register', name, side, isWritten, ...(id === undefined ? { block } : { id }) };
}

/** For a name that starts at this offset in the text of a source line. */
export function selectInSource(text: string, line: number, name: string, offset: number): RegisterSelection {
  return { kind: 'register', name, ...(isPhysical(name) && { line, isWritten: isWrittenAt(text, offset) }) };
}

export function selectValue(listing: Listing, side: Side, value: ValueView): RegisterSelection {
  const { name, definitionRows, segments } = value;
  return selectName(listing, side, segments[0]?.from ?? 0, name, definitionRows.length > 0);
}

/** On each side, those that were picked come first. Where the place of the pick is gone, all that have the name count. */
export function pickedValues({ kind, panes }: Picture, selection: RegisterSelection): Sides<readonly ValueView[]> {
  const overlaps = overlapsRegister(selection.name);
  const [before, after] = (['before', 'after'] as const).map((side) => {
    const { listing } = panes[side];
    const named = listing.values
      .filter(({ name }) => overlaps(name))
      .sort((a, b) => Number(b.name === selection.name) - Number(a.name === selection.name));
    // The two sides of a comparison number their instructions apart.
    const isForeign = kind === 'comparison' && selection.side !== undefined && selection.side !== side;
    return { named, picked: isForeign ? [] : acrossBlocks(valuesAt(listing, named, selection), named, listing) };
  });
  const which = before.picked.length + after.picked.length > 0 ? 'picked' : 'named';
  return { before: before[which], after: after[which] };
}

const startOf = ({ segments }: ValueView): number => segments[0].from;

function valuesAt({ rows }: Listing, named: readonly ValueView[], selection: RegisterSelection): ValueView[] {
  const { name, id, block, line, isWritten } = selection;
  if (!isPhysical(name)) return [];
  if (block !== undefined)
    return named.filter((value) => value.definitionRows.length === 0 && rows[startOf(value)].block === block);
  const isThere = (row: number): boolean =>
    line === undefined ? id !== undefined && rows[row].id === id : rows[row].lines.includes(line);
  const [written, read] = (['definitionRows', 'useRows'] as const).map((rows) =>
    named.filter((value) => value[rows].some(isThere)),
  );
  // Assembly does not show which operands are results.
  const [wanted, other] = isWritten ? [written, read] : [read, written];
  return wanted.length > 0 ? wanted : other;
}

/** A physical value has a bar in each block that it passes through. */
function acrossBlocks(picked: ValueView[], named: readonly ValueView[], { rows, blocks }: Listing): ValueView[] {
  const byNumber = new Map(blocks.map((block) => [block.number, block]));
  const blockOf = (value: ValueView): BlockView => byNumber.get(rows[startOf(value)].block)!;
  const flowsInto = (from: ValueView, to: ValueView): boolean => {
    const { successors, lastRow } = blockOf(from);
    if (to.definitionRows.length > 0 || !successors.includes(blockOf(to).number)) return false;
    const leaving = registersOf(from, Math.min(lastRow + 1, rows.length - 1));
    return registersOf(to, 0).some((number) => leaving.includes(number));
  };
  const found = new Set(picked);
  for (const value of found) {
    for (const other of named) if (flowsInto(value, other) || flowsInto(other, value)) found.add(other);
  }
  return [...found];
}

/** The numbers of the registers that it holds as far as this row, at least. */
function registersOf({ first = 0, dwords, segments }: ValueView, row: number): number[] {
  const lanes = segments.reduce((all, segment) => (segment.to >= row ? all | segment.lanes : all), 0);
  return Array.from({ length: dwords }, (_, dword) => first + dword).filter((_, dword) => (lanes >> dword) & 1);
}
