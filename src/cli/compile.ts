import { Command } from 'commander';
import { parseFlags } from '../compiler/driver/flags.ts';
import { llc } from '../compiler/index.ts';
import { readInput } from './files.ts';
import { contentOf, print, writeOutput } from './output.ts';

const FLAG_HELP = `
Flags, as llc spells them:
  -mcpu=GPU                 tahiti to gfx1201, by either name
  -mtriple=TRIPLE           such as amdgcn-amd-amdhsa
  -mattr=+a,-b              features, such as +wavefrontsize64
  -run-pass=a,b             legalizer, amdgpu-global-isel-divergence-lowering, regbankselect,
                            amdgpu-regbankselect, amdgpu-regbanklegalize, instruction-select,
                            fold, schedule, allocate (MIRscope's own three),
                            postrapseudos or none
  -stop-after=PASS          also -stop-before, -start-after and -start-before
  -global-isel-abort=0|1|2  when LLVM rejects a function: mark it, fail (default), or mark it and warn
  -regbankselect-greedy     also -regbankselect-fast, -new-reg-bank-select=0|1, -denormal-fp-math[-f32]=MODE,
                            -amdhsa-code-object-version=N and -amdgpu-global-isel-new-legality
  -o FILE                   default: standard output

If no pass is named, the file's first RUN line supplies the flags that are missing.
Exit status: 0 done, 1 error, 2 a function was not modelled.`;

export const compileCommand = new Command('compile')
  .description('run passes on a .mir or .ll file, as llc does (the default command)')
  .usage('[llc flags] [FILE]')
  .argument('[arguments...]')
  .allowUnknownOption()
  .addHelpText('after', FLAG_HELP)
  .action(async (args: string[]) => {
    const { input, output = '-' } = parseFlags(args);
    if (input === undefined && process.stdin.isTTY) compileCommand.help({ error: true });
    const source = await readInput(input ?? '-');
    const { stdout, stderr, status } = llc(args, source);
    process.stderr.write(stderr);
    process.exitCode = status;
    if (output === '-') return print(stdout);
    if (status === 1) return;
    const loss = stdout === '' || status === 2 ? lossIn(contentOf(output), source, stdout) : undefined;
    if (!loss) return writeOutput(output, stdout);
    process.stderr.write(`mirscope: ${output} is left as it was, since ${loss}\n`);
    process.exitCode = status || 1;
  });

/** Why a file should not be replaced with output that is empty or lacks a function. */
function lossIn(content: string, source: string, stdout: string): string | undefined {
  if (content === '') return undefined;
  if (stdout === '') return 'there is no output';
  // By its text, the input is known under any name, and when it came through a pipe.
  return content.trim() === source.trim() ? 'it is the input, and the output lacks a function' : undefined;
}
