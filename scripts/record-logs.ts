// Records the logs that the tests read, and the figures that each llc prints for the same run. Needs llc 15, 19 and 22.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { brotliCompressSync } from 'node:zlib';

const FOLDER = 'src/compiler/syntax/log/samples';

const RUNS: Readonly<Record<string, readonly string[]>> = {
  'after-15': ['llc-15', '-print-after-all'],
  'after-19': ['llc-19', '-print-after-all'],
  'after-22': ['llc-22', '-print-after-all'],
  'global-isel-22': ['llc-22', '-print-after-all', '-global-isel'],
  'before-22': ['llc-22', '-print-before-all'],
  'changed-22': ['llc-22', '-print-changed'],
  'diff-22': ['llc-22', '-print-changed=diff'],
  'chosen-22': ['llc-22', '-print-before=machine-scheduler', '-print-after=machine-scheduler,virtregrewriter'],
};

const FIGURES = { vgprs: 'NumVgprs', waves: 'Occupancy', scratchBytes: 'ScratchSize' };

const input = readFileSync(`${FOLDER}/kernels.ll`, 'utf8');
const figures: Record<string, Record<string, object>> = {};
for (const [name, [llc, ...flags]] of Object.entries(RUNS)) {
  const { stdout, stderr, status, error } = spawnSync(llc, flags, { input, encoding: 'utf8', maxBuffer: Infinity });
  if (status !== 0) throw error ?? new Error(`${llc} failed: ${stderr.slice(-2000)}`);
  writeFileSync(`${FOLDER}/${name}.log.br`, brotliCompressSync(stderr));
  figures[name] = {};
  for (const part of stdout.split('-- Begin function ').filter((each) => each.includes('; Kernel info:'))) {
    const numbers = Object.entries(FIGURES).map(([key, word]) => [
      key,
      Number(new RegExp(`; ${word}: (\\d+)`).exec(part)![1]),
    ]);
    const [spills, reloads] = ['Spill', 'Reload'].map((word) => part.split(`Folded ${word}`).length - 1);
    figures[name][/^\w+/.exec(part)![0]] = { ...Object.fromEntries(numbers), spills: { spills, reloads } };
  }
}
writeFileSync(`${FOLDER}/figures.json`, `${JSON.stringify(figures, undefined, 2)}\n`);
