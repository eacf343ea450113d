import type { ValueView } from '../../compiler/views/types.ts';

/** Adjacent dwords of a value that are live over the same rows. */
export interface Patch {
  readonly lane: number;
  lanes: number;
  readonly from: number;
  to: number;
}

const MASK_BITS = 32;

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
