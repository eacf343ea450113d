// The built library against llc, in turns on the same input.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { median } from 'd3-array';
import type * as Library from '../../src/compiler/index.ts';
import { FLAGS, millisecondsFor, timeLlc } from './llc.ts';
import { programOf } from './program.ts';
import { amount, type Row } from './rows.ts';

const LIBRARY = new URL('../../lib/index.js', import.meta.url);

const SIZES = [
  { instructions: 30, warmUps: 500, turns: 41, limit: 0.05 },
  { instructions: 900, warmUps: 60, turns: 21, limit: 0.3 },
  { instructions: 9000, warmUps: 8, turns: 11, limit: 1 },
  { instructions: 90_000, warmUps: 0, turns: 3, limit: undefined },
];
const GROWTH_LIMIT = 12;

function peakMegabytes(input: string): number {
  const script = join(import.meta.dirname, 'peak-memory.js');
  return Number(execFileSync(process.execPath, [script, ...FLAGS], { input, encoding: 'utf8' })) / 1024;
}

function growthRow(what: string, [small, large]: readonly number[], unit: string): Row {
  return {
    work: `Ten times the input: ${what}`,
    measured: amount(large, unit),
    reference: `${amount(small, unit)} for 9,000`,
    ratio: large / small,
    limit: GROWTH_LIMIT,
  };
}

export async function engineRows(): Promise<Row[]> {
  // A child's peak starts from its parent's size, so these go before this process has grown.
  const peaks = SIZES.slice(-2).map(({ instructions }) => peakMegabytes(programOf(instructions)));
  const { llc }: typeof Library = await import(LIBRARY.href);
  const times: number[] = [];
  const rows = SIZES.map(({ instructions, warmUps, turns, limit }): Row => {
    const input = programOf(instructions);
    const compile = (): void => {
      const { status, stderr, stdout } = llc(FLAGS, input);
      assert.equal(status, 0, stderr);
      // A JavaScript string may stay in pieces until it is read.
      Buffer.from(stdout);
    };
    for (let round = 0; round < warmUps; round++) compile();
    const pairs = Array.from({ length: turns }, () => ({ theirs: timeLlc(input), ours: millisecondsFor(compile) }));
    const [ours, theirs] = [median(pairs, (pair) => pair.ours)!, median(pairs, (pair) => pair.theirs)!];
    times.push(ours);
    return {
      work: `Warm engine, text to text, ${instructions.toLocaleString('en')} instructions`,
      measured: amount(ours, 'ms'),
      reference: `llc, ${amount(theirs, 'ms')}`,
      ratio: ours / theirs,
      limit,
    };
  });
  return [...rows, growthRow('time', times.slice(-2), 'ms'), growthRow('peak memory', peaks, 'MB')];
}
