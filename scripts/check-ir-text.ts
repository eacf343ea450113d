// Checks that LLVM IR means the same once it is read and printed: opt-22 must make the same text of both.
// Usage: npx tsx scripts/check-ir-text.ts FILE.ll...
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { printModule } from '../src/compiler/syntax/ir/print/module.ts';
import { readIr } from '../src/compiler/syntax/ir/read/module.ts';

/** The order of predecessors, and the declarations of intrinsics, which LLVM works out from their calls. */
const INCIDENTAL = / *; preds = .*|^(?:; Function Attrs.*\n)?declare [^@\n]*@llvm\..*\n\n/gm;

function throughLlvm(input: string): { text?: string; error: string } {
  const run = spawnSync('opt-22', ['-S', '-mtriple=amdgcn'], { input, encoding: 'utf8', maxBuffer: 2 ** 30 });
  if (run.error) throw run.error;
  return { text: run.status === 0 ? run.stdout.replace(INCIDENTAL, '') : undefined, error: run.stderr };
}

function faultIn(source: string): string | undefined {
  const { module, diagnostics } = readIr(source);
  const error = diagnostics.find(({ severity }) => severity === 'error');
  const expected = throughLlvm(source);
  if (expected.text === undefined) return error ? undefined : `only LLVM refuses it: ${expected.error.split('\n')[0]}`;
  if (error) return `${error.span.line}:${error.span.column}: ${error.message}`;
  const actual = throughLlvm(printModule(module));
  if (actual.text === undefined) return `LLVM refuses what is printed: ${actual.error.split('\n', 2).join('\n')}`;
  const [before, after] = [expected.text, actual.text].map((text) => text.split('\n'));
  const line = before.findIndex((text, index) => text !== after[index]);
  return line < 0 ? undefined : `it changes\n  ${before[line]}\n  ${after[line]}`;
}

const paths = process.argv.slice(2);
const faults = paths.flatMap((path) => {
  const fault = faultIn(readFileSync(path, 'utf8'));
  return fault ? `${path}: ${fault}` : [];
});
console.log([...faults, `${paths.length - faults.length} of ${paths.length} files keep their meaning`].join('\n'));
process.exitCode = Number(faults.length > 0);
