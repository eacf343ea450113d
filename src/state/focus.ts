// What the one selection means for the picture on show: which rows, values and source lines light up.
import type { Listing, Stop, ValueView } from '../compiler/views/types.ts';
import { type RegisterSelection, type Selection, type Side, SIDES } from '../link/selection.ts';
import type { Featured, Picture, Sides } from '../worker/scene.ts';
import { liveAtPeak } from './peak.ts';
import { pickedValues } from './picked-values.ts';

export interface Place {
  readonly side: Side;
  readonly row: number;
}

export interface Focus {
  /** The row that was picked, or that best stands for what was. */
  readonly primary: Place | undefined;
  readonly rows: Sides<ReadonlySet<number>>;
  readonly values: Sides<ReadonlySet<ValueView>>;
  readonly lines: readonly number[];
  /** The rewrite that the page points at, while nothing is picked. */
  readonly step: number | undefined;
  /** Set where the focus is on what stopped a stage. */
  readonly stop: Stop | undefined;
}

export const NO_FOCUS: Focus = {
  primary: undefined,
  rows: { before: new Set(), after: new Set() },
  values: { before: new Set(), after: new Set() },
  lines: [],
  step: undefined,
  stop: undefined,
};

export function bothSides<Value>(make: (side: Side) => Value): Sides<Value> {
  return { before: make('before'), after: make('after') };
}

export function sidesOf({ kind }: Picture): readonly Side[] {
  return kind === 'input' ? ['after'] : SIDES;
}

/** The labels of LLVM IR have ids, as does the `define` above them, which heads no block. */
export function isHeader({ rows }: Listing, row: number): boolean {
  const { id, text } = rows[row];
  return id === undefined || /^(?:[\w.$-]+|"[^"]*"):/.test(text);
}

export function selectionAt({ kind, panes }: Picture, { side, row }: Place): Selection | undefined {
  const { stage, listing } = panes[side];
  if (!listing.rows[row]) return undefined;
  const { id, block } = listing.rows[row];
  if (id === undefined || isHeader(listing, row)) return { kind: 'block', side, number: block };
  return { kind: kind === 'comparison' && side === 'after' ? 'compared' : 'instruction', stage: stage.id, id };
}

export function focusOf(picture: Picture | undefined, selection: Selection | undefined): Focus {
  if (!picture) return NO_FOCUS;
  const listings = bothSides((side) => picture.panes[side].listing);
  if (!selection) return unselectedFocus(picture);
  switch (selection.kind) {
    case 'line': {
      const rows = bothSides((side) =>
        rowsWhere(listings[side], ({ id, lines }) => id !== undefined && lines.includes(selection.line)),
      );
      return { ...rowFocus(picture, rows), lines: [selection.line] };
    }
    case 'source': {
      const rows = bothSides((side) => {
        const { lines = [], ofRows = [] } = listings[side].source ?? {};
        const wanted = lines.findIndex(({ file, line }) => file === selection.file && line === selection.line);
        return wanted < 0 ? [] : ofRows.flatMap((index, row) => (index === wanted ? row : []));
      });
      return rowFocus(picture, rows);
    }
    case 'register':
      return registerFocus(picture, selection);
    case 'peak': {
      const { row } = listings[selection.side].peak[selection.file];
      const live = [...liveAtPeak(listings[selection.side], selection.file).keys()];
      const focus = rowFocus(
        picture,
        bothSides((side) => (side === selection.side ? [row] : [])),
      );
      return { ...focus, values: bothSides((side) => new Set(side === selection.side ? live : [])), stop: undefined };
    }
    case 'block':
      return blockFocus(picture, picture.kind === 'input' ? 'after' : selection.side, selection.number);
    default: {
      const isLocal = (side: Side): boolean =>
        picture.panes[side].stage.id === selection.stage &&
        (selection.kind === 'compared') === Boolean(picture.panes[side].overrides);
      const side = sidesOf(picture).find(isLocal);
      const ids = bothSides((each) => (side ? (each === side ? [selection.id] : []) : picture.relatives[each]));
      return linkedFocus(picture, ids);
    }
  }
}

/** With nothing picked, the page points at the instruction that stopped the stage, or at its featured rewrite. */
function unselectedFocus(picture: Picture): Focus {
  for (const side of SIDES) {
    const stop = stopOf(picture, side);
    if (!stop) continue;
    const ids = stop.instruction === undefined ? [] : [stop.instruction];
    const isStopped = (each: Side): boolean =>
      picture.kind === 'comparison' ? each === side : hasStageIds(picture, each);
    const rows = bothSides((each) => (isStopped(each) ? rowsWithIds(picture.panes[each].listing, ids) : []));
    return { ...rowFocus(picture, rows), stop };
  }
  if (picture.kind === 'comparison') return firstDifference(picture);
  return picture.featured ? featuredFocus(picture, picture.featured) : NO_FOCUS;
}

/** Whether the ids in the stage's trace mean anything on this side. They do not in the code that it translates. */
function hasStageIds({ kind, panes, stage }: Picture, side: Side): boolean {
  return kind === 'comparison' || panes[side].stage.language === stage.language;
}

/** What stopped the stage that this side belongs to. While stepping, that is yet to come. */
function stopOf({ kind, stage, panes, step }: Picture, side: Side): Stop | undefined {
  const { outcome } = kind === 'comparison' ? panes[side].stage : stage;
  return outcome.kind === 'done' || step !== undefined ? undefined : outcome;
}

function featuredFocus(picture: Picture, { ids, step }: Featured): Focus {
  const rows = bothSides((side) => rowsWithIds(picture.panes[side].listing, ids[side]));
  const [root] = ids.after;
  const rootRows = bothSides((side) =>
    rows[side].filter((row) => hasStageIds(picture, side) && picture.panes[side].listing.rows[row].id === root),
  );
  if (picture.step === undefined) {
    // What the rewrite made may have been rewritten since.
    for (const { before, after, kind } of picture.links) {
      if (before === rootRows.before[0] && before !== undefined && after !== undefined && kind !== 'folded')
        rows.after.push(after);
    }
  }
  const primary = firstPlace(picture, rootRows) ?? firstPlace(picture, { ...rows, before: [] });
  return { ...rowFocus(picture, rows, primary), step };
}

function firstDifference(picture: Picture): Focus {
  const link = picture.links.find(({ kind }) => kind !== 'same');
  return link
    ? rowFocus(
        picture,
        bothSides((side) => (link[side] === undefined ? [] : [link[side]])),
      )
    : NO_FOCUS;
}

function registerFocus(picture: Picture, selection: RegisterSelection): Focus {
  const values = pickedValues(picture, selection);
  const rows = bothSides((side) => values[side].flatMap((value) => [...value.definitionRows, ...value.useRows]));
  const side = [selection.side, 'after' as const].find((each) => each && values[each].length > 0) ?? 'before';
  const row = values[side].flatMap(({ definitionRows }) => definitionRows).at(0);
  const focus = rowFocus(picture, rows, row === undefined ? undefined : { side, row });
  return { ...focus, values: bothSides((each) => new Set(values[each])) };
}

/** The block's rows, and those across the ribbons from them. */
function blockFocus(picture: Picture, side: Side, number: number): Focus {
  const { listing } = picture.panes[side];
  const own = rowsWhere(listing, ({ block }) => block === number);
  if (own.length === 0) return NO_FOCUS;
  const isOwn = (row = -1): boolean => row >= own[0] && row <= own.at(-1)!;
  const rows = bothSides((each) =>
    each === side ? own : picture.links.flatMap((link) => (isOwn(link[side]) ? (link[each] ?? []) : [])),
  );
  return rowFocus(picture, rows, { side, row: own.find((row) => isHeader(listing, row)) ?? own[0] });
}

/** The instructions with these ids, and the rows across the ribbons from them. */
function linkedFocus(picture: Picture, ids: Sides<readonly number[]>): Focus {
  const seeds = bothSides((side) => new Set(rowsWithIds(picture.panes[side].listing, ids[side])));
  const rows = bothSides((side) => [...seeds[side]]);
  const primary = firstPlace(picture, rows);
  if (seeds.before.size === 0 || seeds.after.size === 0) {
    for (const { before, after } of picture.links) {
      if (before === undefined || after === undefined) continue;
      if (seeds.before.has(before)) rows.after.push(after);
      if (seeds.after.has(after)) rows.before.push(before);
    }
  }
  return rowFocus(picture, rows, primary);
}

function rowFocus(
  picture: Picture,
  rowLists: Sides<readonly number[]>,
  primary = firstPlace(picture, rowLists),
): Focus {
  const rows = bothSides((side) => new Set(rowLists[side]));
  const listings = bothSides((side) => picture.panes[side].listing);
  const lineSide = primary?.side ?? 'after';
  const stop = primary && hasStageIds(picture, primary.side) ? stopOf(picture, primary.side) : undefined;
  const id = primary && listings[primary.side].rows[primary.row]?.id;
  return {
    primary,
    rows,
    values: bothSides(
      (side) =>
        new Set(listings[side].values.filter((value) => value.definitionRows.some((row) => rows[side].has(row)))),
    ),
    lines: [...new Set(rowLists[lineSide].flatMap((row) => listings[lineSide].rows[row]?.lines ?? []))],
    step: undefined,
    stop: id !== undefined && id === stop?.instruction ? stop : undefined,
  };
}

function firstPlace(picture: Picture, rows: Sides<readonly number[]>): Place | undefined {
  const side = sidesOf(picture).find((each) => rows[each].length > 0);
  return side && { side, row: rows[side][0] };
}

function rowsWithIds(listing: Listing, ids: readonly number[]): number[] {
  const wanted = new Set<number | undefined>(ids);
  return wanted.size === 0 ? [] : rowsWhere(listing, ({ id }) => wanted.has(id));
}

function rowsWhere({ rows }: Listing, holds: (row: Listing['rows'][number]) => boolean): number[] {
  const found: number[] = [];
  rows.forEach((row, index) => holds(row) && found.push(index));
  return found;
}
