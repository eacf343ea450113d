// Compiles seeded IR with MIRscope and with llc, and runs the selected code of each against the IR's own results.
// Usage: npm run check:prepare -- [FIRST_SEED [COUNT [LLC_FLAG...]]]
import { llc } from '../src/compiler/command/llc.ts';
import { mirOf } from '../src/compiler/driver/code.ts';
import { parseKnownFlags } from '../src/compiler/driver/flags.ts';
import { readSource } from '../src/compiler/driver/source.ts';
import { readIr } from '../src/compiler/syntax/ir/read/module.ts';
import { branchingIr } from '../src/compiler/testing/branching-ir.ts';
import { judgePaths } from '../src/compiler/testing/path-results.ts';
import { runInstalledLlc } from './fixtures/installed-llc.ts';

const [first = '1000', count = '100', ...more] = process.argv.slice(2);
const args = [
  '-mtriple=amdgcn',
  '-mcpu=gfx900',
  '-global-isel',
  '-global-isel-abort=0',
  '-stop-after=instruction-select',
  ...more,
];
const seeds = Array.from({ length: Number(count) }, (_, index) => Number(first) + index);
const text = seeds
  .map((seed) => branchingIr(seed, { blockCount: 3 + (seed % 14), isIrreducible: seed % 3 === 0 }))
  .join('\n');
const { definitions } = readIr(text).module;

function report(compiler: string, mir: string): boolean {
  const compiled = new Map(readSource(mir, parseKnownFlags(args)).functions.map((entry) => [entry.name, entry]));
  const names = new Map<string, string[]>();
  for (const definition of definitions) {
    const entry = compiled.get(definition.name);
    const fn = mirOf(entry?.code);
    const verdict = fn ? judgePaths(definition, fn, entry!.target) : 'not selected';
    names.set(verdict, [...(names.get(verdict) ?? []), definition.name]);
  }
  for (const [verdict, found] of names)
    console.log(
      `${compiler}: ${found.length} ${verdict}${verdict === 'same' ? '' : `: ${found.slice(0, 8).join(' ')}`}`,
    );
  return !names.has('wrong');
}

const isRight = report('MIRscope', llc(args, text).stdout);
report('llc', runInstalledLlc(args, text, 'ir').stdout);
process.exitCode = isRight ? 0 : 1;
