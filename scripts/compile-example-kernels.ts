// Turns src/examples/kernels/kernels.cl into one trimmed .mir example for each kernel. Needs clang and llc.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInstalledLlc } from './fixtures/installed-llc.ts';

const EXAMPLES = join(import.meta.dirname, '../src/examples');
const TARGET = ['-mtriple=amdgcn-amd-amdhsa', '-mcpu=gfx900'];
const CLANG_FLAGS =
  '-x cl -target amdgcn-amd-amdhsa -mcpu=gfx900 -nogpulib -O2 -fno-strict-aliasing -S -emit-llvm - -o -';

/** Leaves out clang's callable twin of the kernel, what pins the GPU, and what no pass reads. */
function trimModule(ir: string): string {
  return ir
    .replace(/^define .*@__clang_ocl_kern_imp[^]*?^\}\n/m, '')
    .replace(/ "(target-cpu|target-features|stack-protector-buffer-size)"="[^"]*"/g, '')
    .replace(/ !kernel_arg_\w+ !\d+/g, '')
    .replace(/^!(llvm|opencl)\..*\n/gm, '');
}

function trimMir(mir: string): string {
  return mir
    .replace(/^ {2}(; |source_filename|target datalayout).*\n/gm, '')
    .replace(/ "target-cpu"="\w+"/g, '')
    .replace(/ "(amdgpu-no-[\w-]+|amdgpu-agpr-alloc"="\d+)"/g, '')
    .replace(/^ {2}- \{ id: \d+, class: _ \}\n/gm, '')
    .replace(/^registers: *\n(?! )/m, '')
    .replace(/ +$/gm, '')
    .replace(/\n{3,}/g, '\n\n');
}

const [prelude, ...kernels] = readFileSync(join(EXAMPLES, 'kernels/kernels.cl'), 'utf8').trim().split('\n\n');
for (const kernel of kernels) {
  const name = /KERNEL (\w+)/.exec(kernel)![1];
  const input = `${prelude}\n${kernel}`;
  const ir = execFileSync(process.env.CLANG ?? 'clang-22', CLANG_FLAGS.split(' '), { input, encoding: 'utf8' });
  const flags = [...TARGET, '-global-isel', '-stop-before=regbankselect', '-simplify-mir'];
  const { stdout, stderr, status } = runInstalledLlc(flags, trimModule(ir), 'ir');
  if (status !== 0) throw new Error(stderr);
  // Lane masks fix the wave size, which must then hold on whichever GPU is picked.
  const target = stdout.includes('SI_IF') ? [...TARGET, '-mattr=+wavefrontsize64'] : TARGET;
  const run = `RUN: llc ${target.join(' ')} -run-pass=regbankselect,instruction-select %s -o -`;
  const heading = [run, ...kernel.split('\n').map((line) => line.replace(/^\/\/ /, ''))].map((line) => `# ${line}\n`);
  writeFileSync(join(EXAMPLES, `sources/kernel-${name}.mir`), heading.join('') + trimMir(stdout));
}
