// Schedules generated programs, and also shuffles them as far as their dependences allow. llc must verify each result,
// and the interpreter must find no difference.
import { program } from 'commander';
import fc from 'fast-check';
import { mirOf } from '../src/compiler/driver/code.ts';
import { readSource } from '../src/compiler/driver/source.ts';
import { cloneFunction } from '../src/compiler/mir/clone.ts';
import type { MachineFunction } from '../src/compiler/mir/function.ts';
import { selectedProgram } from '../src/compiler/passes/allocate/testing/programs.ts';
import { schedule } from '../src/compiler/passes/schedule/pass.ts';
import { tangledProgram } from '../src/compiler/passes/schedule/testing/programs.ts';
import { shuffled } from '../src/compiler/passes/schedule/testing/shuffle.ts';
import { Tracer } from '../src/compiler/rewrite/trace.ts';
import { describeVerdict, Trials } from '../src/compiler/run/check.ts';
import { printMir } from '../src/compiler/syntax/mir/print.ts';
import { createSubtarget } from '../src/compiler/target/subtarget.ts';
import { complaintsOfLlc } from './fixtures/installed-llc.ts';

program.option('--count <n>', 'how many programs', Number, 200).option('--seed <n>', 'the seed', Number, 1).parse();
const options = program.opts<{ count: number; seed: number }>();
const tally = { programs: 0, 'that Schedule changes': 0, faults: 0 };

const CPU = 'gfx906';
/** Starting llc takes longer than verifying a function, so several go in one file. */
const BATCH = 50;
const target = createSubtarget({ cpu: CPU });

function fault(message: string): void {
  tally.faults++;
  console.error(message);
}

/** The scheduled function and the shuffled one. */
function reorder(choices: readonly number[], name: string): MachineFunction[] {
  const text = tally.programs++ % 2 ? tangledProgram(choices, name) : selectedProgram(choices, target, name);
  const fn = mirOf(readSource(text, { cpu: CPU, unknown: [] }).functions[0].code)!;
  const scheduled = cloneFunction(fn);
  const tracer = new Tracer(scheduled, { records: true });
  schedule.run({ fn: scheduled, target, tracer });
  tally['that Schedule changes'] += Number(tracer.rewrites.length > 0);

  const trials = Trials.choose(fn, target, { count: 4, waves: 0 });
  const results = [scheduled, shuffled(fn, target, choices)];
  for (const result of results) {
    const verdict = trials.judge(result, { overwritten: true, leftInRegisters: true });
    if (verdict.kind !== 'same') fault(`${name}: ${describeVerdict(verdict)}`);
  }
  return results;
}

const choices = fc.array(fc.nat(1000), { minLength: 100, maxLength: 400, size: 'max' });
const samples = fc.sample(fc.noBias(choices), { seed: options.seed, numRuns: options.count });
for (let first = 0; first < samples.length; first += BATCH) {
  const pairs = samples.slice(first, first + BATCH).map((each, index) => reorder(each, `program${first + index}`));
  for (const side of [0, 1]) {
    const mir = printMir(
      pairs.map((pair) => pair[side]),
      undefined,
      target,
    );
    complaintsOfLlc(['-mtriple=amdgcn', `-mcpu=${CPU}`], mir).forEach(fault);
  }
}
for (const [what, count] of Object.entries(tally)) console.log(`${what}: ${count}`);
process.exitCode = Number(tally.faults > 0);
