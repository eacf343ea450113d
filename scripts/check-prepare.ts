// Compiles seeded IR with MIRscope and with llc, and runs the selected code of each against the IR's own results.
// From the IR that llc prepares, the code must equal llc's.
// Usage: npm run check:prepare -- [FIRST_SEED [COUNT [LLC_FLAG...]]]
import { llc } from '../src/compiler/command/llc.ts';
import { mirOf } from '../src/compiler/driver/code.ts';
import { parseKnownFlags } from '../src/compiler/driver/flags.ts';
import { readSource } from '../src/compiler/driver/source.ts';
import { readIr } from '../src/compiler/syntax/ir/read/module.ts';
import { branchingIr } from '../src/compiler/testing/branching-ir.ts';
import { judgePaths } from '../src/compiler/testing/path-results.ts';
import { runInstalledLlc } from './fixtures/installed-llc.ts';
import { agreementOn } from './fixtures/prepared.ts';

const [first = '1000', count = '100', ...more] = process.argv.slice(2);
const target = ['-mtriple=amdgcn', '-mcpu=gfx900', ...more];
const args = [...target, '-global-isel', '-global-isel-abort=0', '-stop-after=instruction-select'];
const seeds = Array.from({ length: Number(count) }, (_, index) => Number(first) + index);
const text = seeds
  .map((seed) => branchingIr(seed, { blockCount: 3 + (seed % 14), isIrreducible: seed % 3 === 0 }))
  .join('\n');
const { definitions } = readIr(text).module;

function pathVerdicts(mir: string): [name: string, verdict: string][] {
  const compiled = new Map(readSource(mir, parseKnownFlags(args)).functions.map((entry) => [entry.name, entry]));
  return definitions.map((definition) => {
    const entry = compiled.get(definition.name);
    const fn = mirOf(entry?.code);
    return [definition.name, fn ? judgePaths(definition, fn, entry!.target) : 'not selected'];
  });
}

function report(subject: string, verdicts: Iterable<[name: string, verdict: string]>): boolean {
  const names = new Map<string, string[]>();
  for (const [name, verdict] of verdicts) names.set(verdict, [...(names.get(verdict) ?? []), name]);
  for (const [verdict, found] of names)
    console.log(
      `${subject}: ${found.length} ${verdict}${verdict === 'same' ? '' : `: ${found.slice(0, 8).join(' ')}`}`,
    );
  return !names.has('wrong');
}

const isRight = report('Results of MIRscope', pathVerdicts(llc(args, text).stdout));
report('Results of llc', pathVerdicts(runInstalledLlc(args, text, 'ir').stdout));
const isEqual = report('Code from llc’s IR', agreementOn(text, target));
process.exitCode = isRight && isEqual ? 0 : 1;
