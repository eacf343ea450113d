// Compares the engine with an installed llc, and records llc's answers for fixtures.
import { readFileSync, writeFileSync } from 'node:fs';
import { program } from 'commander';
import { llc } from '../src/compiler/index.ts';
import { answersOf, formatAnswers, WHOLE_FILE } from './fixtures/answers.ts';
import { expectedPathOf, findFixtures, runsOf } from './fixtures/files.ts';
import { runInstalledLlc } from './fixtures/installed-llc.ts';

program
  .argument('[files...]', '.mir or .ll files (default: all fixtures and examples)')
  .option('--record', "write llc's answers beside each file, as NAME.expected")
  .option('--flags <flags...>', "llc flags to use in place of the files' RUN lines, quoted; repeat for more runs")
  .option('--show <count>', 'how many differences to print', Number, 3)
  .parse();
const options = program.opts<{ record?: boolean; flags?: string[]; show: number }>();
const tally = { same: 0, declined: 0, wrong: 0 };

function firstDifference(expected: string, actual: string): string {
  const [theirs, ours] = [expected.split('\n'), actual.split('\n')];
  const differing = theirs.findIndex((line, index) => line !== ours[index]);
  const start = Math.max(0, (differing < 0 ? theirs.length : differing) - 2);
  const excerpt = (lines: string[]): string => lines.slice(start, start + 8).join('\n    ');
  return `  llc:\n    ${excerpt(theirs)}\n  ours:\n    ${excerpt(ours)}`;
}

/** Returns the run's part of the `.expected` file. */
function compareRun(path: string, source: string, args: readonly string[]): string {
  const theirs = runInstalledLlc(args, source, path.endsWith('.ll') ? 'ir' : 'mir');
  const expected = answersOf(theirs);
  const ours = llc(args, source, { afterPass: (_, failure) => failure?.cause && console.error(failure.cause) });
  const actual = answersOf(ours);
  if (expected.has(WHOLE_FILE)) console.log(`${path}: llc fails: ${theirs.stderr.trim().split('\n', 4).join('\n  ')}`);

  for (const [name, answer] of expected) {
    const declines = (line: string): boolean =>
      line.includes('not modelled') && (name === WHOLE_FILE || line.includes(`'${name}'`));
    const refusal = ours.stderr.split('\n').find(declines);
    const verdict = actual.get(name) === answer ? 'same' : refusal ? 'declined' : 'wrong';
    tally[verdict]++;
    if (verdict === 'same') continue;
    console.log(`${verdict}: ${path} ${name} ${args.join(' ')}`);
    if (options.show-- > 0) console.log(refusal ?? firstDifference(answer, actual.get(name) ?? ours.stderr));
  }
  return formatAnswers(args, expected);
}

for (const path of program.args.length > 0 ? program.args : findFixtures()) {
  const source = readFileSync(path, 'utf8');
  const runs = options.flags?.map((flags) => ({ args: flags.trim().split(/\s+/), isLlvm: true })) ?? runsOf(source);
  if (runs.length === 0) console.log(`${path}: no RUN line calls llc; give --flags`);
  const answers = runs.flatMap(({ args, isLlvm }) => (isLlvm ? compareRun(path, source, args) : []));
  if (options.record && answers.length > 0) writeFileSync(expectedPathOf(path), answers.join(''));
}
console.log(`same ${tally.same}, declined ${tally.declined}, wrong ${tally.wrong}`);
process.exitCode = tally.wrong > 0 ? 1 : 0;
