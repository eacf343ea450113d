// Allocates generated programs under tight budgets, and puts each result to the allocation checker, the interpreter and
// llc's verifier.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { program } from 'commander';
import { llc } from '../src/compiler/index.ts';
import { judgeTightCase, TIGHT_GPUS, tightCases } from '../src/compiler/passes/allocate/testing/tight-budgets.ts';
import type { TightCase } from '../src/compiler/passes/allocate/testing/tight-budgets.ts';
import { PassFailure } from '../src/compiler/rewrite/failures.ts';
import { runInstalledLlc } from './fixtures/installed-llc.ts';

program
  .option('--count <n>', 'how many programs', Number, 2000)
  .option('--seed <n>', 'the seed', Number, 1)
  .option('--keep <folder>', 'write the programs that fail there')
  .parse();
const options = program.opts<{ count: number; seed: number; keep?: string }>();
const tally = { programs: 0, 'with spills to memory': 0, 'with spills to lanes': 0, faulty: 0 };

const MOST_CHOICES = 300;
/** Starting llc takes longer than verifying a function, so several go in one file. */
const BATCH = 50;

function faultsOf(each: TightCase): string[] {
  try {
    const { faults, spills } = judgeTightCase(each);
    tally['with spills to memory'] += Number(spills.some(({ place }) => place === 'memory'));
    tally['with spills to lanes'] += Number(spills.some(({ place }) => place === 'lane'));
    return faults;
  } catch (error) {
    if (error instanceof PassFailure) return [error.message];
    throw error;
  }
}

function complaintsOfLlc(cases: readonly TightCase[], passes: string): string[] {
  const flags = ['-mtriple=amdgcn', `-mcpu=${cases[0].cpu}`];
  const parts = cases.map(({ text, vgprBudget }, index) => {
    const { stdout } = llc([...flags, `-run-pass=${passes}`, `-vgpr-budget=${vgprBudget}`], text);
    const renamed = stdout.replaceAll('crowded', `crowded${index}`);
    return { definition: /^ *define .*/m.exec(text)![0].replace('crowded', `crowded${index}`), renamed };
  });
  const bodies = parts.map(({ renamed }) => renamed.slice(renamed.indexOf('\n---\n') + 1));
  const file = `--- |\n${parts.map(({ definition }) => definition).join('\n')}\n...\n${bodies.join('')}`;
  // In wave32, llc prints `$vcc_lo` for an implicit operand but reads only `$vcc`.
  const readable = file.replace(/(implicit(?:-def)?(?: dead)?) \$vcc_lo\b/g, '$1 $vcc');
  const { status, stdout, stderr } = runInstalledLlc([...flags, '-run-pass=none', '-verify-machineinstrs'], readable);
  if (status === 0 && stdout.match(/^name:/gm)?.length === cases.length) return [];
  return stderr.match(/^(\*\*\* Bad|- function|- instruction|error).*/gm) ?? ['llc did not read every function.'];
}

function report(where: string, faults: readonly string[]): void {
  tally.faulty++;
  console.error(`${where}:\n  ${faults.slice(0, 6).join('\n  ')}`);
}

for (const [turn, cpu] of TIGHT_GPUS.entries()) {
  const count = Math.ceil(options.count / TIGHT_GPUS.length);
  const cases = tightCases(cpu, count, options.seed * TIGHT_GPUS.length + turn, MOST_CHOICES);
  const sound = cases.filter((each, index) => {
    tally.programs++;
    const faults = faultsOf(each);
    if (faults.length === 0) return true;
    const name = `${cpu}-${index}-budget-${each.vgprBudget}.mir`;
    report(name, faults);
    if (options.keep) mkdirSync(options.keep, { recursive: true });
    if (options.keep) writeFileSync(join(options.keep, name), each.text);
    return false;
  });
  for (let first = 0; first < sound.length; first += BATCH) {
    for (const passes of ['allocate', 'allocate,postrapseudos']) {
      const complaints = complaintsOfLlc(sound.slice(first, first + BATCH), passes);
      if (complaints.length > 0) report(`llc on ${cpu} after ${passes}, counting from ${first}`, complaints);
    }
  }
}
console.log(
  Object.entries(tally)
    .map(([what, count]) => `${count} ${what}`)
    .join(', '),
);
process.exitCode = tally.faulty > 0 ? 1 : 0;
