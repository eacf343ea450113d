// Measures the built library and site against their speed targets. docs/speed.md describes the method.
import { availableParallelism, cpus, loadavg } from 'node:os';
import { Argument, program } from 'commander';
import { median } from 'd3-array';
import { backEndRows } from './back-end.ts';
import { engineRows, loadLibrary } from './engine.ts';
import { irRows } from './ir.ts';
import { timeLlc } from './llc.ts';
import { logRows } from './log.ts';
import { programOf } from './program.ts';
import { type Row, tableOf } from './rows.ts';
import { viewRows } from './views.ts';

const LLC_RUNS = 41;

program
  .name('npm run bench --')
  .description('Prints the speed figures as Markdown. It needs llc-22 and clang-22, and `npm run build` first.')
  .addArgument(
    new Argument('[part]', 'measure only these rows').choices(['engine', 'ir', 'kernels', 'views', 'log', 'page']),
  )
  .option(
    '--kernels <places...>',
    'HIP or OpenCL files or folders, of which the largest is timed (default: scripts/kernels)',
  )
  .parse();

const [part] = program.args;
const [load] = loadavg();
const rows: Row[] = [];
// A larger process is slower to start a child, so llc is timed before the engine or Playwright is loaded.
const [small, medium, large] = [30, 900, 9000].map((instructions) => {
  const input = programOf(instructions);
  return median(Array.from({ length: LLC_RUNS }, () => timeLlc(input)))!;
});
const isWanted = (name: string): boolean => (part ?? name) === name;
if (isWanted('log')) rows.push(...logRows());
if (isWanted('engine')) rows.push(...(await engineRows()));
if (isWanted('ir')) rows.push(...irRows(await loadLibrary()));
if (isWanted('kernels')) rows.push(...backEndRows(await loadLibrary(), program.opts().kernels));
if (isWanted('views')) rows.push(...viewRows(await loadLibrary()));
if (isWanted('page'))
  rows.push(...(await (await import('./page.ts')).pageRows({ 30: small, 900: medium, 9000: large })));

console.log(tableOf(rows));
console.log(
  `\n${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}; load average ${load.toFixed(1)} at the start.`,
);
