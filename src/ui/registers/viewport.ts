// Zooming and panning, shared by both register diagrams. Each axis stops magnifying once it is legible.
import { type ScaleLinear, scaleLinear } from 'd3-scale';

export interface Viewport {
  /** 1 fits everything in. */
  readonly zoom: number;
  /** The first column and the first row in view. */
  readonly column: number;
  readonly row: number;
}

/** The plot's place in the figure, and how many columns and rows there are to show in it. */
export interface Frame {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
  readonly columns: number;
  readonly rows: number;
}

export interface Scales {
  readonly x: ScaleLinear<number, number>;
  readonly y: ScaleLinear<number, number>;
  readonly columnWidth: number;
  readonly rowHeight: number;
}

export const WHOLE: Viewport = { zoom: 1, column: 0, row: 0 };

const WIDEST_COLUMN = 30;
const TALLEST_ROW = 28;
const HEADER_HEIGHT = 29;
const BOTTOM_MARGIN = 5;
const ROW_NUMBERS_WIDTH = 36;

/** Smaller rows are numbered here and there, rather than each labelled with its opcode. */
export const SMALLEST_LABELLED_ROW = 9;

export function frameOf(size: { width: number; height: number }, columns: number, rows: number, zoom: number): Frame {
  const height = Math.max(1, size.height - HEADER_HEIGHT - BOTTOM_MARGIN);
  const left = (zoom * height) / rows >= SMALLEST_LABELLED_ROW ? Math.min(150, size.width * 0.2) : ROW_NUMBERS_WIDTH;
  const pressureWidth = Math.min(130, size.width * 0.16);
  return { left, top: HEADER_HEIGHT, width: Math.max(1, size.width - left - pressureWidth), height, columns, rows };
}

function cellSize(frame: Frame, zoom: number): { columnWidth: number; rowHeight: number } {
  const rowHeight = Math.min(TALLEST_ROW, (zoom * frame.height) / Math.max(1, frame.rows));
  const fitted = frame.width / frame.columns;
  // In a long function, columns stay put until the rows have caught up with them.
  const magnified = Math.min(zoom * fitted, rowHeight < TALLEST_ROW ? rowHeight / 2 : Infinity);
  return { columnWidth: Math.min(WIDEST_COLUMN, Math.max(fitted, magnified)), rowHeight };
}

export function greatestZoom({ width, height, columns, rows }: Frame): number {
  return Math.max(1, (TALLEST_ROW * rows) / height, (WIDEST_COLUMN * columns) / width);
}

export function confine(frame: Frame, viewport: Viewport): Viewport {
  const zoom = Math.max(1, Math.min(greatestZoom(frame), viewport.zoom));
  const { columnWidth, rowHeight } = cellSize(frame, zoom);
  return {
    zoom,
    column: Math.max(0, Math.min(frame.columns - frame.width / columnWidth, viewport.column)),
    row: Math.max(0, Math.min(frame.rows - frame.height / rowHeight, viewport.row)),
  };
}

export function scalesOf(frame: Frame, { zoom, column, row }: Viewport): Scales {
  const { columnWidth, rowHeight } = cellSize(frame, zoom);
  return {
    x: scaleLinear([column, column + frame.width / columnWidth], [frame.left, frame.left + frame.width]),
    y: scaleLinear([row, row + frame.height / rowHeight], [frame.top, frame.top + frame.height]),
    columnWidth,
    rowHeight,
  };
}

/** Keeps what is under the point `[x, y]` where it is. */
export function zoomAbout(
  frame: Frame,
  viewport: Viewport,
  factor: number,
  [x, y]: readonly [number, number],
): Viewport {
  const scales = scalesOf(frame, viewport);
  const { zoom } = confine(frame, { ...viewport, zoom: viewport.zoom * factor });
  const { columnWidth, rowHeight } = cellSize(frame, zoom);
  const column = scales.x.invert(x) - (x - frame.left) / columnWidth;
  return confine(frame, { zoom, column, row: scales.y.invert(y) - (y - frame.top) / rowHeight });
}

export function panBy(frame: Frame, viewport: Viewport, x: number, y: number): Viewport {
  const { columnWidth, rowHeight } = cellSize(frame, viewport.zoom);
  return confine(frame, { ...viewport, column: viewport.column - x / columnWidth, row: viewport.row - y / rowHeight });
}

export function revealRow(frame: Frame, viewport: Viewport, row: number): Viewport {
  const inView = frame.height / cellSize(frame, viewport.zoom).rowHeight;
  return row >= viewport.row && row + 1 <= viewport.row + inView
    ? viewport
    : confine(frame, { ...viewport, row: row - inView / 2 });
}
