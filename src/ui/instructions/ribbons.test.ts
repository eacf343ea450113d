import { describe, expect, it } from 'vitest';
import { changesByRow, ribbonPath, ribbonsOf } from './ribbons.ts';

const link = (before, after, kind) => ({ before, after, kind });
const run = (first, last = first) => ({ first, last });

describe('ribbons', () => {
  it('joins an expansion into one, and splits it where its rows are apart', () => {
    expect(ribbonsOf([link(1, 5, 'rewritten'), link(1, 2, 'changed'), link(1, 1, 'rewritten')])).toEqual([
      { before: run(1), after: run(1, 2), kind: 'rewritten' },
      { before: run(1), after: run(5), kind: 'rewritten' },
    ]);
  });

  it('keeps a fold apart from the rewrite that took it in', () => {
    expect(ribbonsOf([link(1, 1, 'folded'), link(2, 1, 'rewritten')]).map(({ kind }) => kind)).toEqual([
      'folded',
      'rewritten',
    ]);
  });

  it('marks a row by its own change rather than by a fold', () => {
    expect(changesByRow([link(0, 1, 'folded'), link(1, 1, 'rewritten')], 'after', 2)).toEqual([undefined, 'rewritten']);
  });

  it('spans both ends, or tapers to a point for a removed instruction', () => {
    expect(ribbonPath(0, 60, { before: [10, 20], after: [0, 40] })).toBe(
      'M0,20C30,20,30,40,60,40L60,0C30,0,30,10,0,10Z',
    );
    expect(ribbonPath(0, 60, { before: [10, 20], after: undefined })).toContain('30,15L30,15');
  });
});
