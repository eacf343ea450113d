// Takes kernels from clang to Expand, checks every stage after Select, and sets the outcome beside llc's.
import { program } from 'commander';
import { readSource } from '../src/compiler/driver/source.ts';
import { describeVerdict } from '../src/compiler/run/check.ts';
import { journeyOf } from '../src/compiler/views/compile.ts';
import { irOf, kernelsIn } from './kernels/build.ts';
import { outcomeOfLlc, outcomeOfOurs } from './outcomes/figures.ts';
import { judge } from './outcomes/judges.ts';
import { comparisonText, writeComparison } from './outcomes/table.ts';
import type { Comparison } from './outcomes/table.ts';

program
  .argument('[places...]', 'HIP or OpenCL files with one kernel each, or folders of them (default: scripts/kernels)')
  .option('--only <regex>', 'the builds whose "NAME GPU" matches', '')
  .option('--inputs <n>', 'how many the interpreter runs', Number, 2)
  .option('--vgpr-budget <n>', 'only run the checks, under this budget, so that they meet spill code', Number)
  .option('--no-checks', 'only compare the outcomes')
  .option('--write', 'put the table in docs/allocation.md')
  .parse();
const options = program.opts<{ only: string; inputs: number; checks: boolean; write?: boolean; vgprBudget?: number }>();
const { vgprBudget } = options;
const comparisons: Comparison[] = [];
const tally = { builds: 0, faults: 0, 'stages with the same results': 0, 'stages that could not be run': 0 };

function fault(label: string, message: string): void {
  tally.faults++;
  console.error(`${label}: ${message}`);
}

for (const kernel of kernelsIn(program.args.length > 0 ? program.args : undefined)) {
  const label = `${kernel.name} ${kernel.gpu}`;
  if (!new RegExp(options.only).test(label)) continue;
  tally.builds++;
  const ir = irOf(kernel);
  const source = readSource(ir, { vgprBudget, unknown: [] });
  const timelines = source.functions.map(
    ({ name }) => journeyOf({ source: ir, functionName: name, vgprBudget }).timeline,
  );
  const [ours, theirs] = [outcomeOfOurs(ir, timelines), outcomeOfLlc(ir)];
  if (typeof ours === 'string') {
    fault(label, ours);
    continue;
  }
  if (theirs) comparisons.push({ ...kernel, ours, theirs });
  else console.error(`${label}: left out of the table, since llc -global-isel fails on it`);
  for (const timeline of options.checks ? timelines : []) {
    const { faults, verdicts } = judge(timeline, source, options.inputs);
    for (const message of faults) fault(label, message);
    const unjudged = verdicts.filter(({ kind }) => kind === 'not modelled' || kind === 'inconclusive');
    if (unjudged.length > 0) console.error(`${label}: ${describeVerdict(unjudged[0])}`);
    tally['stages with the same results'] += verdicts.filter(({ kind }) => kind === 'same').length;
    tally['stages that could not be run'] += unjudged.length;
  }
}

const text = await comparisonText(comparisons);
if (vgprBudget === undefined) {
  if (options.write) writeComparison(text);
  console.log(text);
}
for (const [what, count] of Object.entries(tally)) console.log(`${what}: ${count}`);
process.exitCode = Number(tally.faults > 0 || tally.builds === 0);
