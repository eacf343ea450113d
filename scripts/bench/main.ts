// Measures the built library and site against their speed targets. docs/speed.md describes the method.
import { availableParallelism, cpus, loadavg } from 'node:os';
import { Argument, program } from 'commander';
import { median } from 'd3-array';
import { engineRows } from './engine.ts';
import { timeLlc } from './llc.ts';
import { programOf } from './program.ts';
import { type Row, tableOf } from './rows.ts';

const LLC_RUNS = 41;

program
  .name('npm run bench --')
  .description('Prints the speed figures as Markdown. It needs llc-22, and `npm run build` first.')
  .addArgument(new Argument('[part]', 'measure only these rows').choices(['engine', 'page']))
  .parse();

const [part] = program.args;
const [load] = loadavg();
const rows: Row[] = [];
// A larger process is slower to start a child, so llc is timed before the engine or Playwright is loaded.
const small = programOf(30);
const llc = median(Array.from({ length: LLC_RUNS }, () => timeLlc(small)))!;
if (part !== 'page') rows.push(...(await engineRows()));
if (part !== 'engine') rows.push(...(await (await import('./page.ts')).pageRows(llc)));

console.log(tableOf(rows));
console.log(
  `\n${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}; load average ${load.toFixed(1)} at the start.`,
);
