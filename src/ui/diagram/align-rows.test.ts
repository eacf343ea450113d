import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { alignRows, anchorsOf, rowsBetween } from './align-rows.ts';

const pane = (count) => ({ listing: { rows: Array.from({ length: count }, () => ({})), blocks: [] } });
const picture = (counts, pairs, kind = 'rewritten') => ({
  kind: 'stage',
  panes: { before: pane(counts.before), after: pane(counts.after) },
  links: pairs.map(([before, after]) => ({ before, after, kind })),
});

describe('aligning two listings', () => {
  it('sets an instruction beside the middle of its expansion', () => {
    const counts = { before: 2, after: 4 };
    const anchors = anchorsOf(
      picture(counts, [
        [0, 0],
        [0, 1],
        [0, 2],
        [1, 3],
      ]),
    );
    const { tops, height } = alignRows(anchors, counts, () => 10);
    expect([[...tops.before], [...tops.after], height]).toEqual([[10, 30], [0, 10, 20, 30], 40]);
  });

  it('lets one moved instruction cross the others', () => {
    const anchors = anchorsOf(
      picture({ before: 4, after: 4 }, [
        [0, 3],
        [1, 0],
        [2, 1],
        [3, 2],
      ]),
    );
    expect(anchors.map(({ before }) => before)).toEqual([1, 2, 3]);
  });

  it('does not anchor an instruction to one that it was folded into', () => {
    expect(anchorsOf(picture({ before: 1, after: 1 }, [[0, 0]], 'folded'))).toEqual([]);
  });

  it('keeps anchors level and rows apart, whatever the links', () => {
    const counts = { before: 12, after: 20 };
    const heightOf = (side, row) => 1 + ((row * side.length) % 3);
    const holds = fc.property(fc.array(fc.tuple(fc.nat(11), fc.nat(19))), (pairs) => {
      const anchors = anchorsOf(picture(counts, pairs));
      const { tops, height } = alignRows(anchors, counts, heightOf);
      for (const { before, after } of anchors) expect(tops.before[before]).toBe(tops.after[after]);
      for (const side of ['before', 'after']) {
        tops[side].forEach((top, row) =>
          expect(top + heightOf(side, row)).toBeLessThanOrEqual(tops[side][row + 1] ?? height),
        );
      }
    });
    fc.assert(holds, { seed: 4 });
  });

  it('finds the rows in view', () => {
    expect(rowsBetween(Float64Array.of(0, 10, 20, 30, 40), 15, 32)).toEqual([1, 4]);
  });
});
