// Allocates generated programs under tight budgets, and puts each result to the allocation checker, the interpreter and
// llc's verifier.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { program } from 'commander';
import { judgeTightCase, TIGHT_GPUS, tightCases } from './fixtures/tight-budgets.ts';
import type { Judgement, TightCase } from './fixtures/tight-budgets.ts';
import { PassFailure } from '../src/compiler/rewrite/failures.ts';
import { printMir } from '../src/compiler/syntax/mir/print.ts';
import { createSubtarget } from '../src/compiler/target/subtarget.ts';
import { complaintsOfLlc } from './fixtures/installed-llc.ts';

program
  .option('--count <n>', 'how many programs', Number, 2000)
  .option('--seed <n>', 'the seed', Number, 1)
  .option('--keep <folder>', 'write the programs that fail there')
  .parse();
const options = program.opts<{ count: number; seed: number; keep?: string }>();
const tally = { programs: 0, 'that spill to memory': 0, 'that spill to lanes': 0, faults: 0 };

const MOST_CHOICES = 300;
/** Starting llc takes longer than verifying a function, so several go in one file. */
const BATCH = 50;

function report(where: string, faults: readonly string[]): void {
  tally.faults += faults.length;
  if (faults.length > 0) console.error(`${where}:\n  ${faults.slice(0, 6).join('\n  ')}`);
}

function tryCase(each: TightCase): Judgement | string {
  try {
    return judgeTightCase(each);
  } catch (error) {
    if (error instanceof PassFailure) return error.message;
    throw error;
  }
}

function judge(each: TightCase): Judgement[] {
  const name = `${each.cpu}-${tally.programs++}-budget-${each.vgprBudget ?? 'none'}.mir`;
  const judgement = tryCase(each);
  const faults = typeof judgement === 'string' ? [judgement] : judgement.faults;
  report(name, faults);
  if (faults.length > 0 && options.keep) {
    mkdirSync(options.keep, { recursive: true });
    writeFileSync(join(options.keep, name), each.text);
  }
  if (typeof judgement === 'string') return [];
  tally['that spill to memory'] += Number(judgement.spills.some(({ place }) => place === 'memory'));
  tally['that spill to lanes'] += Number(judgement.spills.some(({ place }) => place === 'lane'));
  return [judgement];
}

for (const [turn, cpu] of TIGHT_GPUS.entries()) {
  const count = Math.ceil(options.count / TIGHT_GPUS.length);
  const cases = tightCases(cpu, count, options.seed * TIGHT_GPUS.length + turn, MOST_CHOICES);
  for (let first = 0; first < count; first += BATCH) {
    const judgements = cases.slice(first, first + BATCH).flatMap(judge);
    const module = judgements.map((each) => each.module).join('\n');
    for (const [side, stage] of ['Allocate', 'Expand'].entries()) {
      const functions = judgements.map(({ results }) => results[side]);
      const mir = printMir(functions, module, createSubtarget({ cpu }));
      report(`llc on ${cpu} after ${stage}`, complaintsOfLlc(['-mtriple=amdgcn', `-mcpu=${cpu}`], mir));
    }
  }
}
for (const [what, count] of Object.entries(tally)) console.log(`${what}: ${count}`);
process.exitCode = Number(tally.faults > 0);
