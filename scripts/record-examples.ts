// Records the gallery's runs of the real compiler. Needs clang-22 and llc-22.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { brotliCompressSync, constants } from 'node:zlib';

const FOLDER = 'src/examples/recorded';
const GPU = '-mcpu=gfx900';
const CLANG = ['--target=amdgcn-amd-amdhsa', GPU, '-cl-std=CL2.0', '-nogpulib', '-O2', '-S', '-emit-llvm', '-o', '-'];
const LINES = ['-gline-tables-only', '-fdebug-compilation-dir=.'];

const RUNS = { scheduler: ['-print-after-all'], spills: ['-print-after-all'], assembly: [] };

function run(program: string, args: readonly string[], input?: string): string {
  const options = { cwd: FOLDER, input, encoding: 'utf8', maxBuffer: Infinity } as const;
  const { stdout, stderr, status, error } = spawnSync(program, args, options);
  if (status !== 0) throw error ?? new Error(`${program} failed: ${stderr.slice(-2000)}`);
  return stderr + stdout;
}

for (const [name, flags] of Object.entries(RUNS)) {
  const output = run('llc-22', [GPU, ...flags], run('clang-22', [...CLANG, ...LINES, `${name}.cl`]));
  const params = { [constants.BROTLI_PARAM_QUALITY]: 9 };
  writeFileSync(`${FOLDER}/run-${name}.br`, brotliCompressSync(output, { params }));
}
