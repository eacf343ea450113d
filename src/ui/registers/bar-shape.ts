import { greatest, min, sum } from 'd3-array';
import type { ValueView } from '../../compiler/views/types.ts';
import { LABEL_CHARACTER_WIDTH, middleOf, type Plot, rectanglePath } from './plot.ts';
import type { Bar } from './register-layout.ts';

/** Adjacent dwords of a value that are live over the same rows. */
export interface Patch {
  readonly lane: number;
  lanes: number;
  readonly from: number;
  to: number;
}

const MASK_BITS = 32;
const LABEL_HEIGHT = 10;

/** A mask's last bit stands for all the lanes of a value wider than any tuple. */
export function hasLane(lanes: number, lane: number): boolean {
  return ((lanes >>> Math.min(lane, MASK_BITS - 1)) & 1) === 1;
}

/**
 * The shape of a value's bar, in as few rectangles as its lanes allow. A lane that is live out of a block and into the
 * block printed next is drawn unbroken.
 */
export function patchesOf({ dwords, segments }: ValueView, isHeader: (row: number) => boolean): Patch[] {
  const patches: Patch[] = [];
  const ordered = segments.length > 1 ? segments.toSorted((a, b) => a.from - b.from) : segments;
  let previous: Patch[] = [];
  for (let lane = 0; lane < Math.max(1, dwords); lane++) {
    const spans: Patch[] = [];
    for (const { from, to, lanes } of ordered) {
      if (!hasLane(lanes, lane)) continue;
      const last = spans.at(-1);
      if (last && (from <= last.to || (from === last.to + 1 && isHeader(from)))) last.to = Math.max(last.to, to);
      else spans.push({ lane, lanes: 1, from, to });
    }
    previous = spans.map((span, index) => {
      const neighbour = previous[index];
      if (neighbour?.from === span.from && neighbour.to === span.to) {
        neighbour.lanes++;
        return neighbour;
      }
      patches.push(span);
      return span;
    });
  }
  return patches;
}

interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** A bar on the screen, as SVG attributes. */
export interface BarShape {
  readonly body: string;
  /** The edge at which it is written. */
  readonly cap: string;
  /** Undefined where the label does not fit. */
  readonly labelTransform: string | undefined;
}

export function barShape(plot: Plot, bar: Bar, label: string): BarShape {
  const boxes = boxesOf(plot, bar);
  const capHeight = Math.min(2, plot.rowHeight / 3);
  const roomiest = labelBox(boxes);
  return {
    body: boxes.map(({ x, y, width, height }) => rectanglePath(x, y, width, height)).join(''),
    cap: boxes.map(({ x, y, width }) => rectanglePath(x, y, width, capHeight)).join(''),
    labelTransform: roomiest && placeLabel(plot, roomiest, label.length * LABEL_CHARACTER_WIDTH),
  };
}

function boxesOf(plot: Plot, { value, column }: Bar): Box[] {
  const inset = Math.min(1, plot.columnWidth / 8);
  const gap = Math.min(1, plot.rowHeight / 8);
  return patchesOf(value, (row) => plot.listing.rows[row].id === undefined).map(({ lane, lanes, from, to }) => {
    const x = plot.x(column + lane) + (lane === 0 ? inset : 0);
    const right = plot.x(column + lane + lanes) - (lane + lanes >= value.dwords ? inset : 0);
    const y = middleOf(plot, from) + gap;
    return { x, y, width: right - x, height: Math.max(middleOf(plot, to) - gap - y, plot.rowHeight * 0.35, 1) };
  });
}

/** The largest rectangle; or, of a tuple whose lanes die one by one, the part where all are live. */
function labelBox(boxes: readonly Box[]): Box | undefined {
  const largest = greatest(boxes, ({ width, height }) => width * height);
  const isStaircase = boxes.every(
    ({ x, y }, index) =>
      index === 0 || (y === boxes[0].y && Math.abs(x - boxes[index - 1].x - boxes[index - 1].width) < 0.1),
  );
  const height = min(boxes, (box) => box.height) ?? 0;
  return isStaircase && height >= LABEL_HEIGHT
    ? { ...boxes[0], width: sum(boxes, ({ width }) => width), height }
    : largest;
}

/** Across the bar if it fits, or else along it. */
function placeLabel({ frame, bottom }: Plot, box: Box, length: number): string | undefined {
  const top = Math.max(box.y, frame.top);
  const height = Math.min(box.y + box.height, bottom) - top;
  const x = box.x + box.width / 2;
  if (box.width >= length && height >= LABEL_HEIGHT) return `translate(${x},${top + Math.min(9, height / 2 + 1)})`;
  return box.width >= LABEL_HEIGHT - 1 && height >= length + 5
    ? `translate(${x},${top + 4 + length / 2}) rotate(90)`
    : undefined;
}
