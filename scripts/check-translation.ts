// Checks what the fixtures cannot: that llc reads the same header from our translator's output as from its own, and
// carries on from both to the same assembly. A file with no RUN line first goes through llc's passes on LLVM IR.
// Usage: npx tsx scripts/check-translation.ts FILE.ll...
import { readFileSync } from 'node:fs';
import { llc } from '../src/compiler/index.ts';
import { runsOf } from './fixtures/files.ts';
import { runInstalledLlc } from './fixtures/installed-llc.ts';
import { preparedByLlc } from './fixtures/prepared.ts';

const ALONE = ['-global-isel', '-start-before=irtranslator', '-stop-after=irtranslator'];
const ONWARDS = { header: ['-run-pass=none'], assembly: ['-global-isel', '-start-after=irtranslator'] };
const MODULE = /^--- \|\n([^]*?)^\.\.\.$/m;

/** Without the module, and without the numbers of registers and metadata. */
function comparable(text: string): string[] {
  const documents = text.replace(MODULE, '').replace(/^registers:.*\n(?: .*\n)*|^\s*\.file.*\n/gm, '');
  return documents.replace(/([%!])\d+/g, '$1').split('\n');
}

function verdictsOn(source: string, target: readonly string[]): string[] {
  const ours = llc([...target, ...ALONE], source);
  if (ours.status !== 0) return [ours.status === 2 ? 'declined' : `wrong: ${ours.stderr.split('\n')[0]}`];
  const own = runInstalledLlc([...target, ...ALONE], source, 'ir').stdout;
  return Object.entries(ONWARDS).map(([what, flags]) => {
    const [expected, actual] = [own, ours.stdout].map((mir) => runInstalledLlc([...target, ...flags], mir));
    if (expected.status !== 0) return `no ${what} from llc's own output`;
    const [before, after] = [expected.stdout, actual.stdout].map(comparable);
    const line = before.findIndex((text, index) => text !== after[index]);
    return line < 0
      ? `same ${what}`
      : `wrong ${what}:\n  llc:  ${before[line]}\n  ours: ${after[line] ?? actual.stderr}`;
  });
}

const tally: Record<string, number> = {};
for (const path of process.argv.slice(2)) {
  const text = readFileSync(path, 'utf8');
  const targets = runsOf(text).map(({ args }) => args.filter((flag) => /^-(?:m|O)/.test(flag)));
  const verdicts =
    targets.length > 0 ? targets.flatMap((target) => verdictsOn(text, target)) : verdictsOn(preparedByLlc(text), []);
  for (const verdict of verdicts) {
    const kind = verdict.startsWith('wrong') ? 'wrong' : verdict;
    if (kind === 'wrong') console.log(`${path}: ${verdict}`);
    tally[kind] = (tally[kind] ?? 0) + 1;
  }
}
for (const [kind, count] of Object.entries(tally)) console.log(`${kind}: ${count}`);
process.exitCode = Number('wrong' in tally);
