// Takes kernels from clang to Select. llc must verify the result, and it must run as llc's own selected code does.
// From the IR that llc prepares, the code must equal llc's.
// Usage: npm run check:kernels -- [--levels=-O0,-O2] [--only REGEX] [--no-run] [FILE_OR_FOLDER...]
import { parseArgs } from 'node:util';
import { check, llc } from '../src/compiler/index.ts';
import { readableByLlc, runInstalledLlc } from './fixtures/installed-llc.ts';
import { agreementOn } from './fixtures/prepared.ts';
import { irOf, kernelsIn } from './kernels/build.ts';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    levels: { type: 'string', default: '-O0,-O2,-O2 -g' },
    only: { type: 'string', default: '' },
    'no-run': { type: 'boolean', default: false },
  },
});
const TO_SELECT = ['-global-isel', '-stop-after=instruction-select'];
const FAULTS = ['not selected', 'refused by llc', 'differs', 'wrong from llc’s IR'];

type Finding = readonly [kind: string, detail?: string];

const complaintIn = (stderr: string): string | undefined =>
  /(?:not modelled|Bad machine|error|ERROR).*/.exec(stderr)?.[0];

function findingsOn(ir: string, target: readonly string[]): Finding[] {
  const ours = llc([...target, ...TO_SELECT], ir);
  if (ours.status !== 0) return [['not selected', complaintIn(ours.stderr)]];
  const verified = runInstalledLlc([...target, '-run-pass=none', '-verify-machineinstrs'], readableByLlc(ours.stdout));
  if (verified.status !== 0) return [['refused by llc', complaintIn(verified.stderr)]];
  if (options['no-run']) return [['selected']];
  const found = comparedWith(TO_SELECT, ir, ours.stdout, target);
  if (!found.some(([kind]) => kind === 'differs')) return [['selected'], ...found];
  // LLVM 22's regbankselect gives all lanes one value of some divergent phis, which Prepare avoids.
  const earlier = comparedWith(['-global-isel', '-stop-before=regbankselect'], ir, ours.stdout, target);
  const isTheirFault = earlier.every(([kind]) => kind === 'same results');
  return [
    ['selected'],
    ...(isTheirFault ? [['same only as llc’s code before its banks', 'llc is wrong'] as const] : found),
  ];
}

/** A finding for each function. */
function comparedWith(flags: readonly string[], ir: string, ours: string, target: readonly string[]): Finding[] {
  const theirs = runInstalledLlc([...target, ...flags], ir, 'ir');
  if (theirs.status !== 0) return [['llc itself fails']];
  const { stdout, stderr } = check(
    target,
    [theirs.stdout, ours].map((text) => ({ name: 'kernel.mir', text })),
  );
  const verdicts = [...stdout.matchAll(/^'.*?': (same results|differs|nothing was compared|not modelled).*/gm)];
  if (verdicts.length === 0) return [['not modelled', stderr]];
  return verdicts.map(([line, kind]) => (kind === 'same results' ? [kind] : [kind, line]));
}

const tally = new Map<string, number>();
for (const kernel of kernelsIn(positionals.length > 0 ? positionals : undefined)) {
  for (const level of options.levels.split(',')) {
    const label = `${kernel.name} ${kernel.gpu} ${level}`;
    if (!new RegExp(options.only).test(label)) continue;
    const [ir, target] = [irOf(kernel, level), ['-mtriple=amdgcn-amd-amdhsa', `-mcpu=${kernel.gpu}`]];
    const agreement = [...agreementOn(ir, target)].map(([name, verdict]): Finding => [
      `${verdict} from llc’s IR`,
      verdict === 'same' ? undefined : name,
    ]);
    for (const [kind, detail] of [...findingsOn(ir, target), ...agreement]) {
      if (detail) console.log(`${label}: ${kind}: ${detail.slice(0, 240)}`);
      tally.set(kind, (tally.get(kind) ?? 0) + 1);
    }
  }
}
for (const [kind, count] of tally) console.log(`${kind}: ${count}`);
process.exitCode = Number(FAULTS.some((kind) => tally.has(kind)));
