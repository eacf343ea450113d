import { describe, expect, it } from 'vitest';
import { EXAMPLES } from '../../examples/index.ts';
import { compile } from './compile.ts';

const example = (id) => compile({ source: EXAMPLES.find((each) => each.id === id).source });
const storesOf = ({ after }) => after.steps.flatMap(({ stores }) => stores);

describe('a kernel', () => {
  it.each([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 500_001])('reads the memory that is typed, on seed %i', (seed) => {
    const playback = example('kernel-collatz').runs.playback('input', {
      inputs: { seed, memory: [1, 2, 3, 6, 7, 9, 0, 8] },
    });
    const counts = storesOf(playback).map(({ value }) => Number(value));
    expect(counts.slice(0, 8)).toEqual([0, 1, 7, 8, 16, 19, 0, 3]);
    expect(counts).toHaveLength(64);
  });

  it.each(['input', 'expand'])('has a field for each argument, at %s', (stage) => {
    const { runs } = example('kernel-blend');
    const { after } = runs.playback(stage, { inputs: { registers: { 'arg 3': 0x3e800000 } } });
    expect(after.arguments.map(({ name, kinds }) => `${name}: ${kinds}`).slice(4)).toEqual([
      'arg 2[0]: address',
      'arg 2[1]: address',
      'arg 3: float',
    ]);
    expect(after.arguments.at(-1).dwords).toEqual([['0x3e800000']]);
    expect(after.steps.some(({ written }) => written.some(({ dwords }) => dwords[0][0] === '0x3f400000'))).toBe(true);
  });

  it('stores to aligned addresses on every seed', () => {
    const { runs } = example('kernel-blend');
    for (let seed = 0; seed < 10; seed++) {
      const [{ address }] = storesOf(runs.playback('input', { inputs: { seed } }));
      expect(Number(BigInt(address) % 16n)).toBe(0);
    }
  });
});

describe('the kind', () => {
  it.each([
    ['kernel-blend', 'float'],
    ['kernel-collatz', 'integer'],
    ['folds', 'float'],
  ])('of what %s stores is %s at every stage', (name, kind) => {
    const { runs, result } = example(name);
    for (const { id } of result.stages) {
      const stores = storesOf(runs.playback(id, { inputs: { seed: 5 } }));
      expect([...new Set(stores.map((store) => store.kind))], id).toEqual([kind]);
    }
  });
});
