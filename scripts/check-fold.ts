// Folds kernels and generated programs. llc must verify each result, and the interpreter must find no difference.
// Usage: npm run check:fold -- [--seed N] [--count N] [KERNEL_OR_FOLDER...]
import { parseArgs } from 'node:util';
import { mirOf } from '../src/compiler/driver/code.ts';
import { readSource } from '../src/compiler/driver/source.ts';
import { llc } from '../src/compiler/index.ts';
import { selectedProgram } from '../src/compiler/passes/allocate/testing/programs.ts';
import { foldAndCheck } from '../src/compiler/passes/fold/testing/check.ts';
import { arithmeticIr, DECLARATIONS } from '../src/compiler/passes/fold/testing/programs.ts';
import { describeVerdict } from '../src/compiler/run/check.ts';
import { noiseOf } from '../src/compiler/run/draws.ts';
import { printMir } from '../src/compiler/syntax/mir/print.ts';
import { createSubtarget } from '../src/compiler/target/subtarget.ts';
import { branchingIr } from '../src/compiler/testing/branching-ir.ts';
import { calleesIn } from '../src/compiler/timeline/callees.ts';
import { readableByLlc, runInstalledLlc } from './fixtures/installed-llc.ts';
import { irOf, kernelsIn } from './kernels/build.ts';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: 'string', default: '1' }, count: { type: 'string', default: '20' } },
});
const tally = new Map<string, number>();

function note(kind: string): void {
  tally.set(kind, (tally.get(kind) ?? 0) + 1);
}

function fault(where: string, message: string): void {
  note('faults');
  console.error(`${where}: ${message}`);
}

function checkMir(where: string, cpu: string, text: string, count: number): void {
  const source = readSource(text, { cpu, unknown: [] });
  const results = source.functions.flatMap(({ name, code, target }) => {
    const fn = mirOf(code);
    if (!fn) fault(`${where} ${name}`, 'it cannot be read');
    if (!fn || fn.properties.failedISel) return fn ?? [];
    const { folded, verdict, faults } = foldAndCheck(fn, target, { count, callees: calleesIn(source) });
    note(verdict.kind);
    if ('reason' in verdict) console.log(`${where} ${cpu} ${name}: ${describeVerdict(verdict).slice(0, 200)}`);
    for (const message of faults) fault(`${where} ${cpu} ${name}`, message);
    return folded;
  });
  const mir = readableByLlc(printMir(results, source.module, source.functions[0].target));
  const flags = [`-mtriple=${source.triple}`, `-mcpu=${cpu}`, '-run-pass=none', '-verify-machineinstrs'];
  const { status, stderr } = runInstalledLlc(flags, mir);
  const complaints = stderr.match(/^(\*\*\* Bad|- function|- instruction|error).*/gm) ?? [];
  if (status !== 0) fault(`${where} ${cpu}`, `llc rejects the result:\n${complaints.slice(0, 9).join('\n')}`);
}

function checkIr(where: string, cpu: string, ir: string, count: number): void {
  const flags = [`-mcpu=${cpu}`, '-global-isel', '-global-isel-abort=0', '-stop-after=instruction-select'];
  const { stdout, stderr } = llc(flags, ir);
  if (stdout) checkMir(where, cpu, stdout, count);
  else fault(`${where} ${cpu}`, stderr);
}

let firstSeed = Number(options.seed);
/** `count` programs, from seeds that no other call has. */
function generated(write: (seed: number) => string): string {
  return Array.from({ length: Number(options.count) }, () => write(firstSeed++)).join('\n');
}

for (const kernel of kernelsIn(positionals)) checkIr(kernel.name, kernel.gpu, irOf(kernel), 4);
for (const cpu of options.count === '0' ? [] : ['gfx906', 'gfx90a', 'gfx1030', 'gfx1200']) {
  const choicesOf = (seed: number): number[] => Array.from({ length: 150 }, (_, step) => noiseOf(seed, step) % 1000);
  const selected = generated((seed) => selectedProgram(choicesOf(seed), createSubtarget({ cpu }), `selected${seed}`));
  checkMir('selected', cpu, selected, 3);
  const branching = generated((seed) =>
    branchingIr(seed, { blockCount: 3 + (seed % 12), isIrreducible: seed % 3 === 0 }),
  );
  checkIr('branching', cpu, branching, 6);
}
for (const cpu of options.count === '0' ? [] : ['gfx600', 'gfx700', 'gfx803', 'gfx900', 'gfx942', 'gfx1030', 'gfx1100'])
  checkIr('arithmetic', cpu, DECLARATIONS + generated(arithmeticIr), 4);
for (const [kind, count] of tally) console.log(`${kind}: ${count}`);
process.exitCode = Number(tally.has('faults') || !tally.has('same'));
