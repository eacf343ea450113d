// Turns each feature on and off, on GPUs of every generation, and compares the fixtures' functions with llc.
// It is the method behind the tables in src/compiler/target/followed-features.ts.
import { readFileSync } from 'node:fs';
import { program } from 'commander';
import { findRunLines } from '../src/compiler/driver/run-lines.ts';
import { isOurPass } from '../src/compiler/driver/stages.ts';
import { llc } from '../src/compiler/index.ts';
import { featureNames } from '../src/compiler/target/features.ts';
import { HARMLESS_FEATURES } from '../src/compiler/target/followed-features.ts';
import { createSubtarget } from '../src/compiler/target/subtarget.ts';
import { answersOf } from './fixtures/answers.ts';
import { findFixtures } from './fixtures/files.ts';
import { runInstalledLlc } from './fixtures/installed-llc.ts';

program
  .argument('[files...]', '.mir files with a RUN line that has -run-pass (default: all fixtures and examples)')
  .option('--gpus <gpus...>', 'GPUs', 'gfx600 gfx701 gfx803 gfx900 gfx90a gfx942 gfx1010 gfx1100 gfx1200'.split(' '))
  .option('--triple <triple>', 'target triple', 'amdgcn-amd-amdhsa')
  .option('--only <pattern>', 'only the requests that match, such as "^-flat-for-global"', '')
  .option('--quick', 'try the harmless features all at once')
  .option('--flags <flags...>', 'llc flags to try in place of the features, quoted')
  .parse();
const options = program.opts<{ gpus: string[]; triple: string; only: string; quick?: boolean; flags?: string[] }>();
// llc's stack traces take longer than its work.
process.env.LLVM_DISABLE_SYMBOLIZATION = '1';

/** On some input llc loops, and takes ever more memory. */
const PATIENCE_MS = 20_000;

/** Functions that can share a file, and so one start of llc. */
interface Batch {
  readonly passes: string;
  readonly module: string;
  readonly functions: readonly string[];
}

function readBatches(paths: readonly string[]): Batch[] {
  const batches = new Map<string, Batch>();
  for (const [index, path] of paths.entries()) {
    const text = readFileSync(path, 'utf8');
    const passes = findRunLines(text)[0]?.flags.runPasses?.join();
    if (!passes || passes.split(',').some(isOurPass)) continue;
    const documents = text.split(/^(?=---)/m).filter((part) => part.startsWith('---'));
    const module = documents[0].startsWith('--- |') ? documents.shift()! : '';
    const functions = module ? documents : documents.map((part) => part.replace(/^name: +/m, `$&f${index}_`));
    const earlier = batches.get(passes + module)?.functions ?? [];
    batches.set(passes + module, { passes, module, functions: [...earlier, ...functions] });
  }
  return [...batches.values()];
}

const textOf = ({ module, functions }: Batch): string => module + functions.join('\n');
const argsOf = ({ passes }: Batch, flags: readonly string[]): string[] => [
  ...flags,
  `-run-pass=${passes}`,
  '-global-isel-abort=0',
];

/** Leaves out the functions on which llc stops, since it has no answer for them. */
function askLlc(batch: Batch, flags: readonly string[]): { functions: string[]; answers: [string, string][] } {
  const run = runInstalledLlc(argsOf(batch, flags), textOf(batch), 'mir', PATIENCE_MS);
  const { functions } = batch;
  if (run.status === 0) return { functions: [...functions], answers: [...answersOf(run)] };
  if (run.error) throw new Error(`llc gave no answer with ${flags.join(' ')}`, { cause: run.error });
  if (functions.length <= 1) return { functions: [], answers: [] };
  const halves = [functions.slice(0, functions.length >> 1), functions.slice(functions.length >> 1)];
  const parts = halves.map((half) => askLlc({ ...batch, functions: half }, flags));
  return { functions: parts.flatMap((part) => part.functions), answers: parts.flatMap((part) => part.answers) };
}

function compare(batch: Batch, flags: readonly string[]) {
  const { functions, answers } = askLlc(batch, flags);
  const ours = llc(argsOf(batch, flags), textOf({ ...batch, functions }));
  const actual = answersOf(ours);
  const verdicts = answers
    .filter(([name]) => functions.some((text) => text.includes(name)))
    .map(([name, answer]) => {
      const isDeclined = ours.stderr.includes(`not modelled: in function '${name}'`);
      return {
        name,
        answer,
        verdict: isDeclined ? 'declined' : actual.get(name) === answer ? 'same' : 'wrong',
      } as const;
    });
  return { batch: { ...batch, functions }, verdicts };
}

const tally = { same: 0, declined: 0, wrong: 0 };
const trials = { compared: 0, declined: 0 };

/** Requests that change the GPU's features and that MIRscope takes. */
function featureTrials(cpu: string): string[] {
  const plain = createSubtarget({ cpu, triple: options.triple });
  const toggles = featureNames().map((name) => `${plain.has(name) ? '-' : '+'}${name}`);
  // Unless it is named, each of these two is neither on nor off.
  const requests = [...new Set([...toggles, '-xnack', '-sramecc'])].filter((request) =>
    new RegExp(options.only).test(request),
  );
  const taken = requests.filter((features) => !createSubtarget({ cpu, triple: options.triple, features }).notModelled);
  trials.declined += requests.length - taken.length;
  const isHarmless = (request: string): boolean => HARMLESS_FEATURES.some((name) => name === request.slice(1));
  const together = options.quick ? taken.filter(isHarmless) : [];
  const singly = taken.filter((request) => !together.includes(request));
  return [...singly, together.join()].filter(Boolean).map((request) => `-mattr=${request}`);
}

const corpus = readBatches(
  program.args.length > 0 ? program.args : findFixtures().filter((path) => path.endsWith('.mir')),
);
for (const cpu of options.gpus) {
  const target = [`-mtriple=${options.triple}`, `-mcpu=${cpu}`];
  const baselines = corpus.map((batch) => compare(batch, target));
  const before = new Map(baselines.flatMap(({ verdicts }) => verdicts.map((each) => [each.name, each])));
  const wrongAnyway = [...before.values()].filter(({ verdict }) => verdict === 'wrong').map(({ name }) => name);
  console.log(
    `${cpu}: ${before.size} functions${wrongAnyway.length > 0 ? `; wrong as it is: ${wrongAnyway.join(' ')}` : ''}`,
  );
  tally.wrong += wrongAnyway.length;
  for (const trial of options.flags ?? featureTrials(cpu)) {
    const verdicts = baselines
      .flatMap(({ batch }) => compare(batch, [...target, ...trial.trim().split(/\s+/)]).verdicts)
      .filter(({ name }) => !wrongAnyway.includes(name));
    trials.compared++;
    for (const { verdict } of verdicts) tally[verdict]++;
    const changed = verdicts.filter(({ name, answer }) => before.get(name)?.answer !== answer);
    const wrong = verdicts.filter(({ verdict }) => verdict === 'wrong').map(({ name }) => name);
    if (changed.length + wrong.length > 0)
      console.log(`  ${trial}: llc changes ${changed.length}, wrong ${wrong.length} ${wrong.slice(0, 20).join(' ')}`);
  }
}
console.log(`${trials.compared} requests compared, ${trials.declined} declined`);
console.log(`functions: same ${tally.same}, declined ${tally.declined}, wrong ${tally.wrong}`);
process.exitCode = tally.wrong > 0 ? 1 : 0;
