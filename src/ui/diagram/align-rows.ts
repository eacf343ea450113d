// Lays the two listings out on one vertical axis, with each instruction level with what became of it.
import { bisectLeft, bisectRight } from 'd3-array';
import type { Side } from '../../link/selection.ts';
import type { Picture, Sides } from '../../worker/scene.ts';
import { remembered } from '../remembered.ts';

/** Two rows that are drawn level. */
export type Anchor = Sides<number>;

export interface Alignment {
  readonly tops: Sides<Float64Array>;
  readonly height: number;
}

/** An instruction sits at the middle of its expansion, but no further down than this many rows. */
const DEEPEST_ANCHOR = 4;

/** Worked out once for the lists and the register diagrams. */
export const anchorsOf = remembered(findAnchors);

/** As many pairs of related rows as can be level at once. They ascend on both sides. */
function findAnchors({ kind, panes, links }: Picture): Anchor[] {
  if (kind === 'input') return [];
  const targets = panes.before.listing.rows.map((): number[] | undefined => undefined);
  for (const link of links) {
    if (link.before !== undefined && link.after !== undefined && link.kind !== 'folded')
      (targets[link.before] ??= []).push(link.after);
  }
  const headers = new Map(panes.after.listing.blocks.map(({ number, firstRow }) => [number, firstRow]));
  for (const { number, firstRow } of panes.before.listing.blocks) {
    const header = headers.get(number);
    if (header !== undefined) targets[firstRow] ??= [header];
  }
  const pairs: Anchor[] = [];
  targets.forEach((rows, before) => {
    if (rows)
      pairs.push({ before, after: rows.sort((a, b) => a - b)[Math.min(DEEPEST_ANCHOR, (rows.length - 1) >> 1)] });
  });
  return longestAscent(pairs);
}

function longestAscent(pairs: readonly Anchor[]): Anchor[] {
  const ends: number[] = [];
  const endPairs: number[] = [];
  const previous = pairs.map(({ after }, index) => {
    const length = bisectLeft(ends, after);
    ends[length] = after;
    endPairs[length] = index;
    return endPairs[length - 1] ?? -1;
  });
  const chain: Anchor[] = [];
  for (let index = endPairs.at(-1) ?? -1; index >= 0; index = previous[index]) chain.push(pairs[index]);
  return chain.reverse();
}

export function alignRows(
  anchors: readonly Anchor[],
  counts: Sides<number>,
  heightOf: (side: Side, row: number) => number,
): Alignment {
  const tops = { before: new Float64Array(counts.before), after: new Float64Array(counts.after) };
  const next = { before: 0, after: 0 };
  let level = 0;
  const placeUpTo = (side: Side, end: number): number => {
    let y = level;
    for (; next[side] < end; next[side]++) {
      tops[side][next[side]] = y;
      y += heightOf(side, next[side]);
    }
    return y;
  };
  for (const anchor of [...anchors, counts])
    level = Math.max(placeUpTo('before', anchor.before), placeUpTo('after', anchor.after));
  return { tops, height: level };
}

/** The rows that reach into the span from `top` to `bottom`, as a first row and an end. */
export function rowsBetween(tops: Float64Array, top: number, bottom: number): [number, number] {
  return [Math.max(0, bisectRight(tops, top) - 1), bisectRight(tops, bottom)];
}
