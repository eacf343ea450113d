import fc from 'fast-check';
import { expect, it } from 'vitest';
import { alignRows } from '../diagram/align-rows.ts';
import { ROW_HEIGHT } from './list-layout.ts';
import { extentOfRow, topShowing, withRowsHeld } from './scrolling.ts';

// The second instruction on the left becomes 98 on the right.
const counts = { before: 3, after: 100 };
const anchors = [0, 1, 2].map((before) => ({ before, after: [0, 5, 99][before] }));
const layout = {
  ...alignRows(anchors, counts, () => ROW_HEIGHT),
  heights: { before: Array(3).fill(ROW_HEIGHT), after: Array(100).fill(ROW_HEIGHT) },
};
const HEIGHT = 10 * ROW_HEIGHT;
const anyTop = fc.integer({ min: 0, max: layout.height - HEIGHT });
const isWithin = ([from, to], top) => from >= top && to <= top + HEIGHT;
const seeded = { seed: 17, numRuns: 300 };

it('leaves no list blank, wherever it is scrolled to', () => {
  const hasRow = fc.property(anyTop, (top) =>
    [0, 1, 2].some((row) => isWithin(extentOfRow(withRowsHeld(layout, top), { side: 'before', row }), top)),
  );
  fc.assert(hasRow, seeded);
});

it('shows the picked row from anywhere, with its neighbours if they fit, and then stays', () => {
  const shows = fc.property(anyTop, fc.integer({ min: 0, max: 95 }), (top, row) => {
    const [place, related] = [
      { side: 'after', row },
      { before: [], after: [row + 4, 0, 99] },
    ];
    const moved = topShowing(layout, place, { before: [], after: [row + 4] }, [top, top + HEIGHT]);
    expect(isWithin(extentOfRow(layout, place), moved)).toBe(true);
    expect(isWithin(extentOfRow(layout, { side: 'after', row: row + 4 }), moved)).toBe(true);
    expect(topShowing(layout, place, undefined, [moved, moved + HEIGHT])).toBe(moved);
    expect(isWithin(extentOfRow(layout, place), topShowing(layout, place, related, [top, top + HEIGHT]))).toBe(true);
  });
  fc.assert(shows, seeded);
});
