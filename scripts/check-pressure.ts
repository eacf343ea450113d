// Compares our register pressure with llc's amdgpu-print-rp, after the passes of each file's RUN lines.
import { readFileSync } from 'node:fs';
import { fileOf, measurePressure } from '../src/compiler/analysis/pressure.ts';
import { mirOf } from '../src/compiler/driver/code.ts';
import { parseFlags } from '../src/compiler/driver/flags.ts';
import { llc } from '../src/compiler/index.ts';
import { readSource } from '../src/compiler/driver/source.ts';
import { runsOf } from './fixtures/files.ts';
import { runInstalledLlc } from './fixtures/installed-llc.ts';

function ourPressure(args: readonly string[], source: string): string[] {
  const { functions } = readSource(llc(args, source).stdout, parseFlags(args));
  return functions.flatMap(({ code, target }) => {
    const fn = mirOf(code)!;
    // llc leaves out the physical registers, such as arguments that are still to be copied.
    const { at } = measurePressure(fn, target, undefined, (each) => (each.isVirtual ? fileOf(each) : undefined));
    return fn.instructions.map((instruction) => `${at(instruction).sgpr} ${at(instruction).vgpr}`);
  });
}

function theirPressure(args: readonly string[], source: string): { counts: string; text: string }[] {
  const { stderr } = runInstalledLlc([...args, '-run-pass=amdgpu-print-rp'], source);
  return [...stderr.matchAll(/^ {4}(\d+) +(\d+) +(\S.*)$/gm)].map(([, sgpr, vgpr, text]) => ({
    counts: `${sgpr} ${vgpr}`,
    text,
  }));
}

let [instructions, differences] = [0, 0];
for (const path of process.argv.slice(2)) {
  const source = readFileSync(path, 'utf8');
  for (const { args } of runsOf(source)) {
    const ours = ourPressure(args, source);
    theirPressure(args, source).forEach(({ counts, text }, index) => {
      instructions++;
      if (counts === ours[index]) return;
      differences++;
      console.log(`${path}: llc ${counts}, ours ${ours[index]}: ${text}`);
    });
  }
}
console.log(`${instructions} instructions, ${differences} differences`);
process.exitCode = differences > 0 || instructions === 0 ? 1 : 0;
