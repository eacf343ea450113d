// One mutated input through the whole engine.
import { runInNewContext } from 'node:vm';
import { llc } from '../../src/compiler/index.ts';
import { runsOf } from '../fixtures/files.ts';
import { mutate, seededRandom } from './mutate.ts';

export interface Trial {
  readonly args: readonly string[];
  readonly source: string;
}

/** What JavaScript's own errors and missing values look like in a message. */
const INTERNAL =
  /\[object \w+\]|\bNaN\b|Cannot read prop|is not (?:a function|iterable)|[%$.' ]undefined(?! value| register)\b|call stack/;
const MOST_MUTATIONS = 3;

/** The same seed and samples give the same trial. It has one function of a sample, and flags from its RUN lines. */
export function makeTrial(samples: readonly string[], seed: number): Trial {
  const random = seededRandom(Math.imul(seed, 2654435761));
  const sample = samples[random(samples.length)];
  const runs = runsOf(sample);
  const documents = sample.replace(/^\s*[#;].*\n/gm, '').split(/^(?=---)/m);
  const [module = ''] = documents.filter((text) => text.startsWith('--- |'));
  const functions = documents.filter((text) => text !== module && text.trim());
  let source = module + functions[random(functions.length)];
  for (let count = random(MOST_MUTATIONS); count >= 0; count--) source = mutate(source, random);
  return { args: runs[random(runs.length)]?.args ?? [], source };
}

/** What went wrong with the engine, if anything did. Refusing the input is not going wrong. */
export function faultIn({ args, source }: Trial, timeout?: number): string | undefined {
  try {
    const { stderr, stdout, status } = runInNewContext('run()', { run: () => llc(args, source) }, { timeout });
    if (status !== 0 && stderr === '') return `status ${status} with no message`;
    const leak = INTERNAL.exec(`${stderr}\n${stdout}`);
    return leak && !source.includes(leak[0])
      ? `internal text: ${leak.input.slice(Math.max(leak.index - 60, 0), leak.index + 30)}`
      : undefined;
  } catch (error) {
    return (error as Error).stack?.split('\n', 3).join(' ');
  }
}
