// What ten times the input costs.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { median } from 'd3-array';
import { FLAGS } from './llc.ts';
import { programOf } from './program.ts';
import { amount, type Row } from './rows.ts';

const SMALL = 9000;
const FACTOR = 10;
const LIMIT = 12;
const TURNS = { warmUp: 2, timed: 9 };

interface WarmUp {
  readonly instructions: number;
  readonly warmUps: number;
}

type Pair = readonly [small: number, large: number];

export function growthRow(what: string, [small, large]: Pair, unit: string): Row {
  return {
    work: `Ten times the input: ${what}`,
    measured: amount(large, unit),
    reference: `${amount(small, unit)} for 9,000`,
    ratio: large / small,
    limit: LIMIT,
  };
}

function peakMegabytes(input: string): number {
  const script = join(import.meta.dirname, 'peak-memory.js');
  return Number(execFileSync(process.execPath, [script, ...FLAGS], { input, encoding: 'utf8' })) / 1024;
}

async function warmThread(warmUps: readonly WarmUp[]): Promise<Worker> {
  const thread = new Worker(join(import.meta.dirname, 'engine-thread.js'), { workerData: FLAGS, execArgv: [] });
  for (const { instructions, warmUps: rounds } of warmUps) {
    const input = programOf(instructions);
    for (let round = 0; round < rounds; round++) await timeIn(thread, input);
  }
  return thread;
}

async function timeIn(thread: Worker, input: string): Promise<number> {
  thread.postMessage(input);
  const [milliseconds] = await once(thread, 'message');
  return milliseconds;
}

/**
 * The sizes take turns, since a shared machine's speed drifts. Each has a heap of its own, so that neither pays for
 * the other's garbage.
 */
async function milliseconds(small: string, large: string, warmUps: readonly WarmUp[]): Promise<Pair> {
  const [smallThread, largeThread] = await Promise.all([warmThread(warmUps), warmThread(warmUps)]);
  const [smallTimes, largeTimes]: number[][] = [[], []];
  for (let turn = 0; turn < TURNS.warmUp + TURNS.timed; turn++) {
    for (let round = 0; round < FACTOR; round++) smallTimes.push(await timeIn(smallThread, small));
    largeTimes.push(await timeIn(largeThread, large));
  }
  await Promise.all([smallThread.terminate(), largeThread.terminate()]);
  return [median(smallTimes.slice(FACTOR * TURNS.warmUp))!, median(largeTimes.slice(TURNS.warmUp))!];
}

/** A child's peak starts from its parent's size, so call this before the process has grown. */
export function memoryRow(): Row {
  return growthRow('peak memory', [peakMegabytes(programOf(SMALL)), peakMegabytes(programOf(FACTOR * SMALL))], 'MB');
}

/** Harsher than turns with llc, since nothing empties the processor's caches between the small runs. */
export async function backToBackRow(warmUps: readonly WarmUp[]): Promise<Row> {
  return growthRow(
    'time, back to back',
    await milliseconds(programOf(SMALL), programOf(FACTOR * SMALL), warmUps),
    'ms',
  );
}
