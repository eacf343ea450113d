import { Command } from 'commander';
import { parseFlags } from '../compiler/driver/flags.ts';
import { report } from '../compiler/index.ts';
import { readInput } from './files.ts';
import { wholeNumber } from './numbers.ts';
import { print } from './output.ts';
import { printable, reportText } from './report-text.ts';

interface Options {
  readonly json?: boolean;
  readonly function?: string;
  readonly minWaves?: number;
  readonly spills: boolean;
}

const TARGET_FLAG = /^--?(?:mcpu|mattr|vgpr-budget)(?:=|$)/;

export const reportCommand = new Command('report')
  .description("print each function's registers by pass, its spills, and its waves")
  .usage('[-mcpu=GPU] [-mattr=FEATURES] [-vgpr-budget=COUNT] [options] FILE')
  .argument('<arguments...>')
  .option('--json', 'print one JSON object')
  .option('--function <name>', 'report only this function')
  .option('--min-waves <count>', 'fail if a kernel has fewer waves per SIMD', wholeNumber(1))
  .option('--no-spills', 'fail if a function spills')
  .allowUnknownOption()
  .addHelpText(
    'after',
    "\nFILE is a compiler's log, assembly, MIR or LLVM IR, or - for standard input.\nExit status: 0 done, 1 an error or a demand that is not met, 2 a function was not modelled.",
  )
  .action(async (args: string[], options: Options) => {
    const isValue = (index: number): boolean => /^--?(?:mcpu|mattr|vgpr-budget)$/.test(args[index - 1]);
    const others = args.filter((word, index) => !TARGET_FLAG.test(word) && !isValue(index));
    const unknown = others.find((word) => /^-./.test(word));
    if (unknown) throw new Error(`report has no option '${unknown}'`);
    if (others.length !== 1) throw new Error('report takes one file');
    const [path] = others;
    const { cpu, features, vgprBudget } = parseFlags(args);
    const { status, ...found } = report({
      source: await readInput(path),
      cpu,
      features,
      vgprBudget,
      functionName: options.function,
      minWaves: options.minWaves,
      forbidsSpills: !options.spills,
    });
    if (options.json) print(`${JSON.stringify(found, undefined, 2)}\n`);
    else print(found.functions.map((each) => `${reportText(each)}\n`).join('\n'));
    const messages = found.diagnostics
      .filter(({ severity }) => severity !== 'note')
      .map(({ span, severity, message }) => `${path}:${span.line}:${span.column}: ${severity}: ${message}`);
    for (const message of [...messages, ...found.failures.map((failure) => `mirscope: ${failure}`)])
      process.stderr.write(`${printable(message)}\n`);
    process.exitCode = status;
  });
