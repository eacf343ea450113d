import { expect, it } from 'vitest';
import { layOutGraph } from './graph-layout.ts';

it('ranks blocks downwards, and keeps loops', () => {
  const { centres, edges } = layOutGraph([
    { number: 0, successors: [1] },
    { number: 1, successors: [1, 2] },
    { number: 2, successors: [] },
  ]);
  expect(centres.get(0).y).toBeLessThan(centres.get(1).y);
  expect(centres.get(1).y).toBeLessThan(centres.get(2).y);
  expect(edges.map(({ from, to, points }) => [from, to, points.length > 1])).toEqual([
    [0, 1, true],
    [1, 1, true],
    [1, 2, true],
  ]);
});
