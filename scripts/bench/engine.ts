// The built library against llc, in turns on the same input.
import assert from 'node:assert/strict';
import { median } from 'd3-array';
import type * as Library from '../../src/compiler/index.ts';
import { backToBackRow, growthRow, memoryRow } from './growth.ts';
import { FLAGS, millisecondsFor, timeLlc } from './llc.ts';
import { programOf } from './program.ts';
import { amount, type Row } from './rows.ts';

const LIBRARY = new URL('../../lib/index.js', import.meta.url);

export const loadLibrary = (): Promise<typeof Library> => import(LIBRARY.href);

const SIZES = [
  { instructions: 30, warmUps: 500, turns: 41, limit: 0.05 },
  { instructions: 900, warmUps: 60, turns: 21, limit: 0.3 },
  { instructions: 9000, warmUps: 8, turns: 31, limit: 1 },
  { instructions: 90_000, warmUps: 0, turns: 7, limit: undefined },
];

/** Median milliseconds, from text to text. */
export function timeInTurns(
  { llc }: typeof Library,
  flags: readonly string[],
  input: string,
  { warmUps, turns }: { readonly warmUps: number; readonly turns: number },
): { ours: number; theirs: number } {
  const compile = (): void => {
    const { status, stderr, stdout } = llc(flags, input);
    assert.equal(status, 0, stderr);
    // A JavaScript string may stay in pieces until it is read.
    Buffer.from(stdout);
  };
  for (let round = 0; round < warmUps; round++) compile();
  const pairs = Array.from({ length: turns }, () => ({
    theirs: timeLlc(input, flags),
    ours: millisecondsFor(compile),
  }));
  return { ours: median(pairs, (pair) => pair.ours)!, theirs: median(pairs, (pair) => pair.theirs)! };
}

export async function engineRows(): Promise<Row[]> {
  const memory = memoryRow();
  const library = await loadLibrary();
  const times = SIZES.map((size) => timeInTurns(library, FLAGS, programOf(size.instructions), size));
  const rows = SIZES.map(({ instructions, limit }, index): Row => {
    const { ours, theirs } = times[index];
    return {
      work: `Warm engine, text to text, ${instructions.toLocaleString('en')} instructions`,
      measured: amount(ours, 'ms'),
      reference: `llc, ${amount(theirs, 'ms')}`,
      ratio: ours / theirs,
      limit,
    };
  });
  const [small, large] = times.slice(-2);
  return [...rows, growthRow('time', [small.ours, large.ours], 'ms'), await backToBackRow(SIZES), memory];
}
