// From LLVM IR to Expand: a whole kernel against llc, and what ten times the length of a block costs.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { greatest, median, range } from 'd3-array';
import type * as Library from '../../src/compiler/index.ts';
import { irOf, kernelsIn } from '../kernels/build.ts';
import { millisecondsFor } from './llc.ts';
import { amount, type Row } from './rows.ts';

const TO_EXPAND = ['-global-isel', '-stop-after=postrapseudos'];
const TURNS = { warmUp: 60, timed: 21, long: 5 };
const [TILE, DEPTH, FACTOR] = [4, 32, 10];

/**
 * One block that loads two strips of matrices and then sums their products, cell by cell. Schedule must move nearly
 * all of it. With a barrier after the loads it cannot, and Allocate spills nearly all of them.
 */
function stripKernel(depth: number, hasBarrier: boolean): string {
  const lines = [
    'define amdgpu_kernel void @strips(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %c) {',
    '%lane = call i32 @llvm.amdgcn.workitem.id.x()',
    ...['a', 'b', 'c'].map(
      (side) => `%${side}.own = getelementptr [4096 x float], ptr addrspace(1) %${side}, i32 %lane`,
    ),
    ...range(depth * TILE).flatMap((at) =>
      ['a', 'b'].flatMap((side) => [
        `%${side}${at}.p = getelementptr float, ptr addrspace(1) %${side}.own, i32 ${at}`,
        `%${side}${at} = load float, ptr addrspace(1) %${side}${at}.p`,
      ]),
    ),
    ...(hasBarrier ? ['call void @llvm.amdgcn.sched.barrier(i32 0)'] : []),
    ...range(TILE * TILE).flatMap((cell) =>
      range(depth).map((k) => {
        const factors = `float %a${k * TILE + (cell % TILE)}, float %b${k * TILE + Math.floor(cell / TILE)}`;
        return `%c${cell}.${k + 1} = call float @llvm.fma.f32(${factors}, float ${k ? `%c${cell}.${k}` : '0.0'})`;
      }),
    ),
    ...range(TILE * TILE).flatMap((cell) => [
      `%c${cell}.p = getelementptr float, ptr addrspace(1) %c.own, i32 ${cell}`,
      `store float %c${cell}.${depth}, ptr addrspace(1) %c${cell}.p`,
    ]),
    'ret void\n}',
  ];
  return lines.join('\n');
}

/** `places` has the kernels of which the one with the most IR is timed. */
export function backEndRows({ llc }: typeof Library, places?: readonly string[]): Row[] {
  const timeOurs = (ir: string, ...flags: string[]): number =>
    millisecondsFor(() => {
      const { status, stderr, stdout } = llc([...TO_EXPAND, ...flags], ir);
      assert.equal(status, 0, stderr);
      // A JavaScript string may stay in pieces until it is read.
      Buffer.from(stdout);
    });
  const timeLlc = (input: string): number =>
    millisecondsFor(() => execFileSync('llc-22', ['-global-isel', '-O2', '-o', '-'], { input, maxBuffer: Infinity }));

  const builds = kernelsIn(places).map((kernel) => ({ ...kernel, ir: irOf(kernel) }));
  const { name, gpu, ir } = greatest(builds, (each) => each.ir.length)!;
  for (let round = 0; round < TURNS.warmUp; round++) timeOurs(ir);
  const turns = range(TURNS.timed).map(() => [timeOurs(ir), timeLlc(ir)]);
  const [ours, theirs] = [0, 1].map((side) => median(turns, (turn) => turn[side])!);

  const growthRow = (what: string, hasBarrier: boolean): Row => {
    const kernels = [DEPTH, FACTOR * DEPTH].map((depth) => stripKernel(depth, hasBarrier));
    // Under the usual budget the short block would spill only half of its values, and the long one nearly all.
    const flags = ['-mtriple=amdgcn-amd-amdhsa', '-mcpu=gfx942', ...(hasBarrier ? ['-vgpr-budget=32'] : [])];
    const time = (kernel: string): number => timeOurs(kernel, ...flags);
    const times = range(1 + TURNS.long).map(() => [median(range(FACTOR), () => time(kernels[0]))!, time(kernels[1])]);
    const [short, long] = [0, 1].map((side) => median(times.slice(1), (turn) => turn[side])!);
    return {
      work: `IR to Expand, ten times a block that is ${what}`,
      measured: amount(long, 'ms'),
      reference: `${amount(short, 'ms')} for ${amount(kernels[0].split('\n').length, 'lines')}`,
      ratio: long / short,
      limit: 15,
    };
  };
  return [
    {
      work: `Warm engine, IR to Expand, ${name} on ${gpu}`,
      measured: amount(ours, 'ms'),
      reference: `llc -global-isel -O2, ${amount(theirs, 'ms')}`,
      ratio: ours / theirs,
      limit: 1,
    },
    growthRow('reordered', false),
    growthRow('spilled', true),
  ];
}
