// Where the rows of the two instruction lists go.
import type { Listing } from '../../compiler/views/types.ts';
import { type Side, SIDES } from '../../link/selection.ts';
import { bothSides } from '../../state/focus.ts';
import type { Picture, Sides } from '../../worker/scene.ts';
import { type Alignment, alignRows, anchorsOf } from '../diagram/align-rows.ts';
import type { Size } from '../diagram/use-size.ts';
import { remembered } from '../remembered.ts';
import type { Extent, Run } from './ribbons.ts';
import { countLines, type RowForm, WRAPPED_CHARACTERS } from './row-lines.ts';

export const LINE_HEIGHT = 14;
export const ROW_PADDING = 1.5;
export const ROW_HEIGHT = LINE_HEIGHT + 2 * ROW_PADDING;
export const TEXT_INSET = 22;
export const RIGHT_MARGIN = 6;
const RIBBON_WIDTH = 48;
const FEWEST_COLUMNS = 12;
/** In fewer characters, one line would seldom get past the opcode. */
const SHORTEST_LINE = 32;
const NARROW_WIDTH = 560;
const PHONE_PIXELS = 450;
const PHONE_SCALE = 0.85;

/** Passes mostly make instructions longer, so the right list gets more room. */
const LEFT_SHARE = 0.47;

export interface Column {
  readonly x: number;
  readonly width: number;
  /** Characters to a line. */
  readonly characters: number;
  /** Of the rows that are not open. */
  readonly form: RowForm;
}

export interface ListLayout extends Alignment {
  readonly columns: Sides<Column>;
  readonly heights: Sides<readonly number[]>;
}

/**
 * `reserved` characters at the right of each row are kept for its source line. A lesson's code is short, and its text
 * speaks of banks and operands, so its rows wrap sooner than lose those.
 */
export function listColumns(
  kind: Picture['kind'],
  width: number,
  characterWidth: number,
  reserved: number,
  isExact: boolean,
  isLesson = false,
): Sides<Column> {
  const charactersIn = (columnWidth: number): number =>
    Math.max(FEWEST_COLUMNS, Math.floor((columnWidth - TEXT_INSET - RIGHT_MARGIN) / characterWidth) - reserved);
  const isNarrow = width < NARROW_WIDTH;
  const ribbonWidth = isNarrow ? RIBBON_WIDTH / 3 : RIBBON_WIDTH;
  const share = isNarrow || kind === 'comparison' ? 0.5 : LEFT_SHARE;
  const left = kind === 'input' ? width : Math.round(Math.max(0, width - ribbonWidth) * share);
  const shortestLine = isLesson ? WRAPPED_CHARACTERS : SHORTEST_LINE;
  // Before it is measured, and while it is folded, the pane has no width.
  const form = isExact ? 'exact' : width > 0 && charactersIn(left) < shortestLine ? 'wrapped' : 'short';
  const column = (x: number, span: number): Column => ({ x, width: span, characters: charactersIn(span), form });
  return {
    before: column(0, left),
    after: kind === 'input' ? column(0, left) : column(left + ribbonWidth, Math.max(0, width - left - ribbonWidth)),
  };
}

/** On a phone the text shrinks a little, so that both lists fit. */
export function fitToPhone(size: Size): Size {
  const shrink = size.width * size.scale < PHONE_PIXELS ? PHONE_SCALE : 1;
  return { width: size.width / shrink, height: size.height / shrink, scale: size.scale * shrink };
}

function heightOf(text: string, form: RowForm, characters: number): number {
  return countLines(text, form, characters) * LINE_HEIGHT + 2 * ROW_PADDING;
}

const rowHeights = remembered(({ rows }: Listing, form: RowForm, characters: number) =>
  rows.map(({ text }) => heightOf(text, form, characters)),
);

/** The slow parts of `layOutLists`. */
export function listLayoutSteps(picture: Picture, columns: Sides<Column>): (() => unknown)[] {
  return [
    () => anchorsOf(picture),
    ...SIDES.map((side) => () => rowHeights(picture.panes[side].listing, columns[side].form, columns[side].characters)),
  ];
}

export function formOf({ form }: Column, isOpen: boolean): RowForm {
  return isOpen && form !== 'exact' ? 'open' : form;
}

export function layOutLists(picture: Picture, columns: Sides<Column>, open: Sides<ReadonlySet<number>>): ListLayout {
  const heights = bothSides((side) => {
    const [{ listing }, column] = [picture.panes[side], columns[side]];
    const own = [...rowHeights(listing, column.form, column.characters)];
    for (const row of open[side]) own[row] = heightOf(listing.rows[row].text, formOf(column, true), column.characters);
    return own;
  });
  const counts = bothSides((side) => heights[side].length);
  const anchors = anchorsOf(picture);
  // A row and its only counterpart get the same height, so that the ribbon between them is straight.
  anchors.forEach(({ before, after }, index) => {
    const next = anchors[index + 1] ?? counts;
    if (next.before !== before + 1 || next.after !== after + 1) return;
    heights.before[before] = heights.after[after] = Math.max(heights.before[before], heights.after[after]);
  });
  return { ...alignRows(anchors, counts, (side, row) => heights[side][row]), columns, heights };
}

/** Half a unit is left clear at each edge, which draws a hairline between neighbours. */
export function extentOf({ tops, heights }: ListLayout, side: Side, { first, last }: Run): Extent {
  return [tops[side][first] + 0.5, tops[side][last] + heights[side][last] - 0.5];
}
