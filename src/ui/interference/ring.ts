// Where the nodes of a graph around one value go: that one in the middle, and the others on a ring.
import { range } from 'd3-array';
import { scalePoint } from 'd3-scale';

export const NODE = { width: 58, height: 28 };
const GAP = 5;
const MOST_NODES = 48;

export type Point = readonly [x: number, y: number];

/** Relative to the middle, clockwise from the left. As many as fit without touching, up to `count`. */
export function ringOf(count: number, width: number, height: number): Point[] {
  const columns = Math.max(1, Math.floor(width / (NODE.width + GAP)));
  const shown = Math.min(count, 2 * columns, MOST_NODES);
  const [above, below] = [Math.ceil(shown / 2), Math.floor(shown / 2)];
  const span = Math.min(width, 2 * above * (NODE.width + GAP));
  const nearest = NODE.height + GAP;
  const farthest = Math.max(nearest, Math.min(span / 2, (height - NODE.height) / 2 - GAP));
  const arc = (length: number, side: 1 | -1): Point[] => {
    const across = scalePoint(range(length), [-1, 1]).padding(0.5);
    return range(length).map((index) => {
      const share = across(index)!;
      return [(-side * share * span) / 2, side * (nearest + (farthest - nearest) * Math.sqrt(1 - share ** 2))];
    });
  };
  return [...arc(above, -1), ...arc(below, 1)];
}
