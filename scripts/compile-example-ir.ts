// Turns each src/examples/ir/*.cl into the LLVM IR beside it, with its source lines. Needs clang.
import { execFileSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const FOLDER = join(import.meta.dirname, '../src/examples/ir');
const CLANG_FLAGS =
  '-target amdgcn-amd-amdhsa -mcpu=gfx900 -nogpulib -O2 -fno-unroll-loops -fno-strict-aliasing -fno-vectorize -fno-slp-vectorize -fno-discard-value-names -gline-tables-only -fdebug-compilation-dir=. -fno-ident -S -emit-llvm -o -';
const RUN = '; RUN: llc -global-isel -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -stop-after=instruction-select %s -o -\n';

/** Leaves out clang's callable twin of the kernel, what pins the GPU, and what no pass reads. */
function trimModule(ir: string): string {
  return ir
    .replace(/^define .*@__clang_ocl_kern_imp[^]*?^\}\n/m, '')
    .replace(/ "(target-cpu|target-features|stack-protector-buffer-size)"="[^"]*"/g, '')
    .replace(/ !kernel_arg_\w+ !\d+/g, '')
    .replace(/producer: "[^"]*"/, 'producer: "clang"')
    .replace(/^(; |source_filename|target datalayout|!opencl\.).*\n/gm, '')
    .replace(/\n{3,}/g, '\n\n');
}

for (const name of readdirSync(FOLDER).filter((each) => each.endsWith('.cl'))) {
  const flags = [name, ...CLANG_FLAGS.split(' ')];
  const ir = execFileSync(process.env.CLANG ?? 'clang-22', flags, { cwd: FOLDER, encoding: 'utf8' });
  writeFileSync(join(FOLDER, name.replace(/cl$/, 'll')), RUN + trimModule(ir));
}
