import { writeFile } from 'node:fs/promises';
import { Command } from 'commander';
import { parseFlags } from '../compiler/command/flags.ts';
import { llc } from '../compiler/index.ts';
import { readInput } from './files.ts';

const FLAG_HELP = `
Flags, as llc spells them:
  -mcpu=GPU                 tahiti to gfx1201, by either name
  -mtriple=TRIPLE           such as amdgcn-amd-amdhsa
  -mattr=+a,-b              features, such as +wavefrontsize64
  -run-pass=a,b             legalizer, amdgpu-global-isel-divergence-lowering, regbankselect,
                            amdgpu-regbankselect, amdgpu-regbanklegalize, instruction-select,
                            allocate (MIRscope's own), postrapseudos or none
  -stop-after=PASS          also -stop-before, -start-after and -start-before
  -global-isel-abort=0|1|2  when LLVM rejects a function: mark it, fail (default), or mark it and warn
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
    const { stdout, stderr, status } = llc(args, await readInput(input ?? '-'));
    process.stderr.write(stderr);
    if (output === '-') process.stdout.write(stdout);
    else if (status !== 1) await writeFile(output, stdout);
    process.exitCode = status;
  });
