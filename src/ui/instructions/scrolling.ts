// Where the lists scroll to, and what stays in view as they do.
import { type Side, SIDES } from '../../link/selection.ts';
import type { Place } from '../../state/focus.ts';
import type { Sides } from '../../worker/scene.ts';
import { rowsBetween } from '../diagram/align-rows.ts';
import { extentOf, type ListLayout, ROW_HEIGHT } from './list-layout.ts';
import type { Extent } from './ribbons.ts';

/** A smaller gap in one list passes without comment. */
const LONG_GAP = 3 * ROW_HEIGHT;

export function extentOfRow(layout: ListLayout, { side, row }: Place): Extent {
  return extentOf(layout, side, { first: row, last: row });
}

/** The new top of a view, so that it has `primary`, and as many of the related rows nearest to that as fit. */
export function topShowing(
  layout: ListLayout,
  primary: Place,
  related: Sides<Iterable<number>> | undefined,
  [top, bottom]: Extent,
): number {
  const height = bottom - top;
  let [from, to] = extentOfRow(layout, primary);
  const start = from;
  const near = SIDES.flatMap((side) => [...(related?.[side] ?? [])].map((row) => extentOfRow(layout, { side, row })))
    .filter(([each]) => Math.abs(each - start) < height)
    .sort((a, b) => Math.abs(a[0] - start) - Math.abs(b[0] - start));
  for (const [upper, lower] of near) {
    if (Math.max(to, lower) - Math.min(from, upper) <= height)
      [from, to] = [Math.min(from, upper), Math.max(to, lower)];
  }
  const spare = Math.max(0, height - (to - from));
  if (from >= top && to <= bottom) return top;
  // A step to a neighbour moves the view a little. After a jump, what comes before and after shows too.
  const isNear = to > top - ROW_HEIGHT && from < bottom + ROW_HEIGHT;
  const margin = Math.min(ROW_HEIGHT, spare / 2);
  return (
    from -
    (!isNear ? Math.floor(spare / 3 / ROW_HEIGHT) * ROW_HEIGHT : from < top ? margin : Math.max(0, spare - margin))
  );
}

/** Where a list has a long gap at `top`, the row above it slides down the gap, so that no list is ever blank. */
export function withRowsHeld(layout: ListLayout, top: number): ListLayout {
  const held = (side: Side): Float64Array => {
    const tops = layout.tops[side];
    const [row] = rowsBetween(tops, top, top);
    const lowest = (tops[row + 1] ?? layout.height) - layout.heights[side][row];
    return tops[row] < top && lowest - tops[row] >= LONG_GAP ? tops.with(row, Math.min(top, lowest)) : tops;
  };
  const [before, after] = SIDES.map(held);
  return before === layout.tops.before && after === layout.tops.after ? layout : { ...layout, tops: { before, after } };
}
