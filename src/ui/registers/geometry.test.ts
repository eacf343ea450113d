import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { patchesOf } from './bar-shape.ts';
import { describeMoves, layOutMoves } from './move-layout.ts';
import { pressurePoints } from './pressure-curve.ts';
import { layOutRegisters } from './register-layout.ts';
import { frameOf, panBy, revealRow, scalesOf, WHOLE, zoomAbout } from './viewport.ts';

const value = (bank, dwords, from, to, first) => ({
  bank,
  dwords,
  first,
  segments: [{ from, to, lanes: 2 ** dwords - 1 }],
});
const sides = (before, after = before) => layOutRegisters({ before, after });

describe('the columns of the register diagram', () => {
  it('puts physical tuples at their numbers, and marks the holes between', () => {
    const { after } = sides({ values: [value('sgpr', 1, 0, 1, 0), value('sgpr', 4, 0, 1, 4)], allocated: { sgpr: 8 } });
    expect(after.bars.map(({ column }) => column)).toEqual([0, 4]);
    expect(after.cells.filter(({ isHole }) => isHole).map(({ number }) => number)).toEqual([1, 2, 3]);
  });

  it('skips a long run of unused registers', () => {
    const { after } = sides({
      values: [value('sgpr', 1, 0, 1, 0), value('sgpr', 2, 0, 1, 30)],
      allocated: { sgpr: 32 },
    });
    expect(after.cells.map(({ number }) => number)).toEqual([0, 1, 2, 3, 28, 29, 30, 31]);
    expect(after.cells.find(({ followsBreak }) => followsBreak).number).toBe(28);
  });

  it('gives a register the same column on both sides', () => {
    const listing = (...values) => ({ values, allocated: { vgpr: 24 } });
    const { before, after } = sides(
      listing(value('vgpr', 4, 0, 1, 20)),
      listing(value('vgpr', 1, 0, 1, 0), value('vgpr', 4, 0, 1, 20)),
    );
    expect(before.bars[0].column).toBe(after.bars[1].column);
  });

  it('stacks lane masks with the SGPRs, and values without a bank apart', () => {
    const { regions, after } = sides({ values: [value('vcc', 2, 0, 1), value(undefined, 1, 0, 1)] });
    expect(regions.map(({ name }) => name)).toEqual(['sgpr', 'vgpr', 'none']);
    expect(after.bars.map(({ column }) => column)).toEqual([regions[0].column, regions[2].column]);
  });

  it('reuses the columns of a value that has died', () => {
    const { after } = sides({ values: [value('sgpr', 2, 0, 3), value('sgpr', 1, 1, 5), value('sgpr', 2, 3, 5)] });
    expect(after.bars.map(({ column }) => column)).toEqual([0, 2, 0]);
  });

  it('never overlaps two virtual tuples that are live together', () => {
    const values = fc.array(fc.tuple(fc.constantFrom(1, 2, 3, 4, 32), fc.nat(20), fc.nat(10)));
    const holds = fc.property(values, (shapes) => {
      const { bars } = sides({
        values: shapes.map(([dwords, from, length]) => value('vgpr', dwords, from, from + length)),
      }).after;
      const collide = (a, b) =>
        a !== b &&
        a.from < b.to &&
        b.from < a.to &&
        a.column <= b.column &&
        b.column < a.column + a.value.dwords - 1e-6;
      return bars.length === shapes.length && !bars.some((a) => bars.some((b) => collide(a, b)));
    });
    fc.assert(holds, { seed: 11 });
  });
});

describe('the shape of a bar', () => {
  it('is one rectangle for a whole 1024-bit tuple', () => {
    expect(patchesOf(value('vgpr', 32, 1, 4), () => false)).toEqual([{ lane: 0, lanes: 32, from: 1, to: 4 }]);
  });

  it('steps where lanes die early', () => {
    const segments = [
      { from: 0, to: 2, lanes: 0b111 },
      { from: 2, to: 5, lanes: 0b100 },
    ];
    expect(patchesOf({ dwords: 3, segments }, () => false)).toEqual([
      { lane: 0, lanes: 2, from: 0, to: 2 },
      { lane: 2, lanes: 1, from: 0, to: 5 },
    ]);
  });

  it('runs on into the next block, but not across a dead stretch', () => {
    const segments = [
      { from: 0, to: 2, lanes: 1 },
      { from: 3, to: 4, lanes: 1 },
    ];
    expect(patchesOf({ dwords: 1, segments }, (row) => row === 3)).toHaveLength(1);
    expect(patchesOf({ dwords: 1, segments }, () => false)).toHaveLength(2);
  });
});

describe('the moves of a copy', () => {
  const slice = (first, count, file = 'vgpr') => ({ file, first, count });

  it('shifts an overlapping destination, and keeps the order', () => {
    const copy = {
      from: slice(0, 2),
      to: slice(1, 2),
      moves: [1, 0].map((lane) => ({ from: slice(lane, 1), to: slice(lane + 1, 1) })),
    };
    const { columns, source, arrows } = layOutMoves(copy);
    expect([columns, source.map(({ isShared }) => isShared)]).toEqual([3, [false, true]]);
    expect(arrows.map(({ from, to }) => [from, to])).toEqual([
      [1, 2],
      [0, 1],
    ]);
    expect(describeMoves(copy)).toMatch(/^2 moves, highest register first/);
  });

  it('sets tuples of different files one above the other', () => {
    const [from, to] = [slice(0, 2, 'sgpr'), slice(1, 2)];
    expect(layOutMoves({ from, to, moves: [{ from, to }] })).toMatchObject({
      columns: 2,
      arrows: [{ from: 0, to: 0, width: 2 }],
    });
  });
});

describe('zooming', () => {
  const frame = frameOf({ width: 480, height: 234 }, 40, 3000, 1);

  it('starts with the whole function in view', () => {
    expect(scalesOf(frame, WHOLE).y.domain()).toEqual([0, 3000]);
  });

  it('keeps the row under the pointer still', () => {
    const zoomed = zoomAbout(frame, WHOLE, 8, [100, 120]);
    expect(scalesOf(frame, zoomed).y.invert(120)).toBeCloseTo(scalesOf(frame, WHOLE).y.invert(120));
  });

  it('stops at the edges, and once rows are legible', () => {
    const closest = panBy(frame, zoomAbout(frame, WHOLE, 1e6, [0, 0]), 0, -1e9);
    expect(scalesOf(frame, closest).rowHeight).toBeCloseTo(28);
    expect(scalesOf(frame, closest).y.domain()[1]).toBeCloseTo(3000);
    expect(zoomAbout(frame, closest, 1e-9, [50, 50])).toEqual(WHOLE);
  });

  it('centres a row that is out of view', () => {
    expect(
      scalesOf(frame, revealRow(frame, { ...WHOLE, zoom: 30 }, 1000))
        .y.domain()
        .map(Math.round),
    ).toEqual([950, 1050]);
  });

  it('loses no peak when many rows share a pixel', () => {
    expect(pressurePoints([1, 9, 1, 2, 2, 2], [0, 6], (row) => row / 3).map(({ count }) => count)).toEqual([9, 2]);
  });
});
