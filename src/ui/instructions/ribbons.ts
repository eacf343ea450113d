// The bands that join instructions on the left to what became of them on the right.
import { area, curveBumpX } from 'd3-shape';
import type { Side } from '../../link/selection.ts';
import type { RowLink, Sides } from '../../worker/scene.ts';

export type Change = RowLink['kind'];

/** Adjacent rows, from `first` to `last`. */
export interface Run {
  first: number;
  last: number;
}

export interface Ribbon extends Sides<Run | undefined> {
  kind: Change;
}

/** A top and a bottom. */
export type Extent = readonly [number, number];

/** When a row takes part in several changes, the first of these names it. */
const PRECEDENCE: readonly Change[] = ['changed', 'same', 'rewritten', 'folded', 'added', 'removed'];

export function changesByRow(links: readonly RowLink[], side: Side, rowCount: number): (Change | undefined)[] {
  const changes = new Array<Change | undefined>(rowCount);
  for (const { [side]: row, kind } of links) {
    if (row === undefined) continue;
    const known = changes[row];
    if (!known || PRECEDENCE.indexOf(kind) < PRECEDENCE.indexOf(known)) changes[row] = kind;
  }
  return changes;
}

/** Links from one row to adjacent rows merge into one ribbon. */
export function ribbonsOf(links: readonly RowLink[]): Ribbon[] {
  const ribbons: Ribbon[] = [];
  const run = (row: number | undefined): Run | undefined => (row === undefined ? undefined : { first: row, last: row });
  const ordered = links.toSorted((a, b) => (a.before ?? -1) - (b.before ?? -1) || (a.after ?? -1) - (b.after ?? -1));
  for (const { before, after, kind } of ordered) {
    const last = ribbons.at(-1);
    const continues =
      last?.after &&
      last.before?.first === before &&
      last.after.last + 1 === after &&
      (last.kind === 'folded') === (kind === 'folded');
    if (continues && last.after) {
      last.after.last++;
      if (last.kind !== kind) last.kind = 'rewritten';
    } else if (before !== undefined || after !== undefined)
      ribbons.push({ before: run(before), after: run(after), kind });
  }
  return ribbons;
}

const band = area<{ x: number; extent: Extent }>()
  .x(({ x }) => x)
  .y0(({ extent }) => extent[0])
  .y1(({ extent }) => extent[1])
  .curve(curveBumpX);

/** An end with no rows tapers to a point, halfway across. */
export function ribbonPath(left: number, right: number, ends: Sides<Extent | undefined>): string {
  const [top, bottom] = ends.before ?? ends.after ?? [0, 0];
  const tip = { x: (left + right) / 2, extent: [(top + bottom) / 2, (top + bottom) / 2] as const };
  return (
    band([ends.before ? { x: left, extent: ends.before } : tip, ends.after ? { x: right, extent: ends.after } : tip]) ??
    ''
  );
}
