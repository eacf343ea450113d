// Opening a log, against the time that llc takes to write it. Each turn is a fresh process, as a user's first look is.
import { execFileSync, spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { median } from 'd3-array';
import { millisecondsFor } from './llc.ts';
import { amount, type Row } from './rows.ts';

const TURNS = 5;
const [TILE, DEPTH] = [8, 8];
const READER = fileURLToPath(new URL('log-reader.js', import.meta.url));

/** A tile of a matrix product, with its inner loop unrolled. */
function tileKernel(): string {
  const range = (length: number): number[] => [...Array(length).keys()];
  const cells = range(TILE).flatMap((row) =>
    range(TILE).map((column) => ({ row, column, name: `%c${row}.${column}` })),
  );
  const load = (name: string, base: string, offset: number): string =>
    `${name}.p = getelementptr float, ptr addrspace(1) ${base}, i32 ${offset}\n${name} = load float, ptr addrspace(1) ${name}.p`;
  const lines = [
    'define amdgpu_kernel void @tile(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %c, i32 %n) "amdgpu-flat-work-group-size"="256,256" {',
    'entry:\n%lane = call i32 @llvm.amdgcn.workitem.id.x()\nbr label %loop',
    'loop:\n%k = phi i32 [ %lane, %entry ], [ %next, %loop ]',
    ...cells.map(({ name }) => `${name}.0 = phi float [ 0.0, %entry ], [ ${name}.${DEPTH}, %loop ]`),
    ...['a', 'b'].map((side) => `%${side}.k = getelementptr [64 x float], ptr addrspace(1) %${side}, i32 %k`),
    ...range(DEPTH).flatMap((k) => [
      ...['a', 'b'].flatMap((side) => range(TILE).map((at) => load(`%${side}${at}.${k}`, `%${side}.k`, k * TILE + at))),
      ...cells.map(
        ({ row, column, name }) =>
          `${name}.${k + 1} = call float @llvm.fma.f32(float %a${row}.${k}, float %b${column}.${k}, float ${name}.${k})`,
      ),
    ]),
    '%next = add i32 %k, 256\n%again = icmp slt i32 %next, %n\nbr i1 %again, label %loop, label %done\ndone:',
    ...cells.map(
      ({ name }, at) =>
        `${name}.p = getelementptr [64 x float], ptr addrspace(1) %c, i32 %lane, i32 ${at}\nstore float ${name}.${DEPTH}, ptr addrspace(1) ${name}.p`,
    ),
    'ret void\n}',
  ];
  return lines.join('\n');
}

export function logRows(): Row[] {
  const folder = mkdtempSync(join(tmpdir(), 'mirscope-bench-'));
  const path = join(folder, 'tile.log');
  try {
    const turns = Array.from({ length: TURNS }, () => {
      const log = openSync(path, 'w');
      const flags = ['-mtriple=amdgcn-amd-amdhsa', '-mcpu=gfx942', '-print-after-all'];
      const llc = millisecondsFor(() =>
        spawnSync('llc-22', flags, { input: tileKernel(), stdio: ['pipe', 'ignore', log] }),
      );
      closeSync(log);
      const ours: Record<'picture' | 'chart', number> = JSON.parse(
        execFileSync(process.execPath, [READER, path], { encoding: 'utf8' }),
      );
      return { llc, ...ours };
    });
    const llc = median(turns, (turn) => turn.llc)!;
    const row = (part: 'picture' | 'chart', work: string, limit: number): Row => {
      const ours = median(turns, (turn) => turn[part])!;
      return {
        work: `Cold engine, a log of ${amount(statSync(path).size / 2 ** 20, 'MB')}: ${work}`,
        measured: amount(ours, 'ms'),
        reference: `llc writing it, ${amount(llc, 'ms')}`,
        ratio: ours / llc,
        limit,
      };
    };
    return [row('picture', 'first picture', 0.1), row('chart', 'whole chart', 0.5)];
  } finally {
    rmSync(folder, { recursive: true });
  }
}
