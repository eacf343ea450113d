import { describe, expect, it } from 'vitest';
import { momentsOf } from './moments.ts';

const links = (...pairs) => pairs.map(([before, after]) => ({ before, after, kind: 'rewritten', step: 0 }));
const spelt = (moments) => moments.map(({ before, after }) => `${before}:${after}`).join(' ');

describe('two runs side by side', () => {
  it('hold an instruction still while those made from it run', () => {
    expect(spelt(momentsOf([1, 2], [3, 4, 2], links([1, 3], [1, 4], [2, 2])))).toBe('0:0 1:1 1:2 2:3');
  });

  it('give a removed instruction a moment of its own', () => {
    expect(spelt(momentsOf([1, 2, 3], [1, 3], links([1, 1], [3, 3])))).toBe('0:0 1:1 2:1 3:2');
  });

  it('keep the trips of a loop together', () => {
    expect(spelt(momentsOf([1, 1], [2, 3, 2, 3], links([1, 2], [1, 3])))).toBe('0:0 1:1 1:2 2:3 2:4');
  });

  it('are not dragged ahead by a hoisted instruction', () => {
    const moments = momentsOf([1, 2, 3], [4, 1, 2, 3], links([3, 4], [1, 1], [2, 2], [3, 3]));
    expect(spelt(moments)).toBe('0:0 0:1 1:2 2:3 3:4');
  });

  it('go in lockstep when nothing links them', () => {
    expect(spelt(momentsOf([1, 2], [1, 2, 3, 4], []))).toBe('0:0 1:1 1:2 1:3 2:4');
  });
});
