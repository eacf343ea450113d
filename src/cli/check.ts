import { Command } from 'commander';
import { check } from '../compiler/index.ts';
import { readInput } from './files.ts';
import { wholeNumber } from './numbers.ts';
import { print } from './output.ts';

export const checkCommand = new Command('check')
  .description("run each function on one wave, and compare its stages' results, or those of two versions")
  .usage('[-mcpu=GPU] [-mattr=FEATURES] [options] FILE [OTHER]')
  .argument('<arguments...>')
  .option('--inputs <count>', 'how many inputs to run', wholeNumber(1))
  .option('--seed <number>', 'the first seed to try', wholeNumber(0))
  .allowUnknownOption()
  .addHelpText(
    'after',
    '\nThis is testing, not proof.\nExit status: 0 same results, 1 a difference or an error, 2 not modelled.',
  )
  .action(async (args: string[], { inputs, seed }: { inputs?: number; seed?: number }) => {
    const isFlag = (word: string, index: number): boolean =>
      /^-./.test(word) || /^--?m(cpu|attr|triple)$/.test(args[index - 1]);
    const names = args.filter((word, index) => !isFlag(word, index));
    if (names.length < 1 || names.length > 2) throw new Error('check takes one file, or two');
    const files = await Promise.all(names.map(async (name) => ({ name, text: await readInput(name) })));
    const { stdout, stderr, status } = check(args.filter(isFlag), files, { count: inputs, given: { seed } });
    print(stdout);
    process.stderr.write(stderr);
    process.exitCode = status;
  });
