// Where the rows of the two instruction lists go.
import type { Listing } from '../../compiler/views/types.ts';
import { type Side, SIDES } from '../../link/selection.ts';
import { bothSides } from '../../state/focus.ts';
import type { Picture, Sides } from '../../worker/scene.ts';
import { type Alignment, alignRows, anchorsOf } from '../diagram/align-rows.ts';
import type { Size } from '../diagram/use-size.ts';
import { displayText } from '../mir-text/tokens.ts';
import { lineCount } from '../mir-text/wrap.ts';
import { remembered } from '../remembered.ts';
import type { Extent, Run } from './ribbons.ts';

export const LINE_HEIGHT = 15;
export const ROW_PADDING = 3;
export const TEXT_INSET = 24;
export const RIGHT_MARGIN = 6;
const RIBBON_WIDTH = 60;
const FEWEST_COLUMNS = 12;
const NARROW_WIDTH = 560;
const PHONE_PIXELS = 450;
const PHONE_SCALE = 0.85;

/** Passes mostly make instructions longer, so the right list gets more room. */
const LEFT_SHARE = 0.45;

export interface Column {
  readonly x: number;
  readonly width: number;
  /** Characters to a line. */
  readonly characters: number;
}

export interface ListLayout extends Alignment {
  readonly columns: Sides<Column>;
  readonly heights: Sides<readonly number[]>;
}

/** `reserved` characters at the right of each row are kept for its source line. */
export function listColumns(kind: Picture['kind'], width: number, characterWidth: number, reserved = 0): Sides<Column> {
  const column = (x: number, columnWidth: number): Column => ({
    x,
    width: columnWidth,
    characters: Math.max(
      FEWEST_COLUMNS,
      Math.floor((columnWidth - TEXT_INSET - RIGHT_MARGIN) / characterWidth) - reserved,
    ),
  });
  if (kind === 'input') return { before: column(0, width), after: column(0, width) };
  const isNarrow = width < NARROW_WIDTH;
  const ribbonWidth = isNarrow ? RIBBON_WIDTH / 3 : RIBBON_WIDTH;
  const left = Math.round(Math.max(0, width - ribbonWidth) * (isNarrow || kind === 'comparison' ? 0.5 : LEFT_SHARE));
  return { before: column(0, left), after: column(left + ribbonWidth, Math.max(0, width - left - ribbonWidth)) };
}

/** On a phone the text shrinks a little, so that both lists fit. */
export function fitToPhone(size: Size): Size {
  const shrink = size.width * size.scale < PHONE_PIXELS ? PHONE_SCALE : 1;
  return { width: size.width / shrink, height: size.height / shrink, scale: size.scale * shrink };
}

const rowHeights = remembered(({ rows }: Listing, characters: number, isExact: boolean) =>
  rows.map(({ text }) => {
    const lines = text.length <= characters ? 1 : lineCount(displayText(text, isExact), characters);
    return lines * LINE_HEIGHT + 2 * ROW_PADDING;
  }),
);

/** The slow parts of `layOutLists`. */
export function listLayoutSteps(picture: Picture, columns: Sides<Column>, isExact: boolean): (() => unknown)[] {
  return [
    () => anchorsOf(picture),
    ...SIDES.map((side) => () => rowHeights(picture.panes[side].listing, columns[side].characters, isExact)),
  ];
}

export function layOutLists(picture: Picture, columns: Sides<Column>, isExact: boolean): ListLayout {
  const heights = bothSides((side) => [...rowHeights(picture.panes[side].listing, columns[side].characters, isExact)]);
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
