// Feeds the engine damaged copies of the fixtures, or of the given files, and saves each kind of input that breaks it.
// Usage: npm run fuzz -- [--trials 20000] [--seed 0] [FILES]
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { findFixtures } from './fixtures/files.ts';
import { faultIn, makeTrial } from './fuzz/trial.ts';

const HANG_MILLISECONDS = 30_000;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { trials: { type: 'string', default: '20000' }, seed: { type: 'string', default: '0' } },
});
const samples = (positionals.length > 0 ? positionals : findFixtures()).map((path) => readFileSync(path, 'utf8'));
const kinds = new Set<string>();
let directory: string | undefined;

for (let seed = Number(values.seed), left = Number(values.trials); left > 0; seed++, left--) {
  const trial = makeTrial(samples, seed);
  const fault = faultIn(trial, HANG_MILLISECONDS);
  const kind = fault?.replace(/\d+/g, '');
  if (!kind || kinds.has(kind)) continue;
  kinds.add(kind);
  directory ??= mkdtempSync(join(tmpdir(), 'mirscope-fuzz-'));
  const path = join(directory, `${seed}.txt`);
  writeFileSync(path, trial.source);
  console.log(`${path} ${trial.args.join(' ')}\n  ${fault}`);
}
console.log(`${values.trials} trials, ${kinds.size} kinds of fault`);
process.exitCode = kinds.size > 0 ? 1 : 0;
