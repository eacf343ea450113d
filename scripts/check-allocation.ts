// Allocates each function of some .mir files, after the passes of their RUN lines. Checks the result with our own
// checker and with llc's verifier, and prints our register counts beside peak pressure and those of a full llc run.
import { readFileSync } from 'node:fs';
import { program } from 'commander';
import { allocatedRegisters, measurePressure } from '../src/compiler/analysis/pressure.ts';
import { mirOf } from '../src/compiler/driver/code.ts';
import { parseFlags } from '../src/compiler/driver/flags.ts';
import { llc } from '../src/compiler/index.ts';
import { allocateAndCheck } from '../src/compiler/passes/allocate/testing/check.ts';
import { PassFailure } from '../src/compiler/rewrite/failures.ts';
import { readSource } from '../src/compiler/driver/source.ts';
import type { SourceFunction } from '../src/compiler/driver/source.ts';
import { runsOf } from './fixtures/files.ts';
import { readableByLlc, runInstalledLlc } from './fixtures/installed-llc.ts';

program
  .argument('<files...>', '.mir files whose RUN lines end in selected code')
  .option('--no-table', 'print only faults and the totals')
  .parse();
const options = program.opts<{ table: boolean }>();
const tally = { checked: 0, declined: 0, faults: 0 };

const RUN_PASS = /^--?run-pass=/;

function fault(where: string, message: string): void {
  tally.faults++;
  console.error(`${where}: ${message}`);
}

/** The passes of a RUN line that come before allocation. */
function earlierPasses(args: readonly string[]): string {
  const passes = parseFlags(args).runPasses?.filter((pass) => pass !== 'allocate' && pass !== 'postrapseudos');
  return `-run-pass=${passes?.join() || 'none'}`;
}

function reportFunction({ name, code, target }: SourceFunction, where: string, assembly: string): void {
  const fn = mirOf(code);
  if (!fn || fn.properties.failedISel) return;
  try {
    const { allocated, faults } = allocateAndCheck(fn, target);
    tally.checked++;
    for (const message of faults) fault(`${where} ${name}`, message);
    const [peak, ours] = [measurePressure(fn, target).peak, allocatedRegisters(allocated)];
    const theirs = (symbol: string): string => /^\d+/.exec(assembly.split(`${name}.${symbol}, `)[1] ?? '')?.[0] ?? '?';
    const row = [
      name,
      target.name,
      peak.vgpr.count,
      ours.vgpr,
      theirs('num_vgpr'),
      peak.sgpr.count,
      ours.sgpr,
      theirs('numbered_sgpr'),
    ];
    if (options.table) console.log(`| ${row.join(' | ')} |`);
  } catch (error) {
    if (!(error instanceof PassFailure)) throw error;
    tally.declined++;
    console.error(`${where} ${name}: not modelled: ${error.message}`);
  }
}

function checkRun(path: string, source: string, args: readonly string[]): void {
  const flags = args.filter((flag) => !RUN_PASS.test(flag));
  const where = `${path} ${flags.join(' ')}`;
  const selected = llc([...flags, earlierPasses(args)], source);
  if (selected.status === 1) return fault(where, selected.stderr);
  const fullRun = [...flags, '-global-isel', '-start-after=instruction-select'];
  const assembly = options.table ? runInstalledLlc(fullRun, readableByLlc(selected.stdout)).stdout : '';
  for (const entry of readSource(selected.stdout, parseFlags(flags)).functions) reportFunction(entry, where, assembly);

  for (const passes of ['allocate', 'allocate,postrapseudos']) {
    const ours = llc([...flags, `-run-pass=${passes}`], selected.stdout);
    if (ours.status === 1 || ours.stderr.includes('(postrapseudos)')) fault(where, ours.stderr);
    const verdict = runInstalledLlc([...flags, '-run-pass=none', '-verify-machineinstrs'], readableByLlc(ours.stdout));
    const complaints = verdict.stderr.match(/^(\*\*\* Bad|- function|- instruction|error).*/gm) ?? [];
    if (verdict.status !== 0) fault(where, `llc rejects the result of ${passes}:\n${complaints.join('\n')}`);
  }
}

if (options.table) {
  console.log("| Function | GPU | Live VGPRs | Ours | llc's | Live SGPRs | Ours | llc's |");
  console.log('| --- | --- | --: | --: | --: | --: | --: | --: |');
}
for (const path of program.args) {
  const source = readFileSync(path, 'utf8');
  for (const { args } of runsOf(source)) checkRun(path, source, args);
}
console.log(`\nchecked ${tally.checked}, declined ${tally.declined}, faults ${tally.faults}`);
process.exitCode = tally.faults > 0 || tally.checked === 0 ? 1 : 0;
