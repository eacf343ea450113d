// Turns kernels into LLVM IR with clang. A source's first line may name its GPUs: `// GPUs: gfx900 gfx1100`.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, extname, join } from 'node:path';

export interface Kernel {
  readonly name: string;
  readonly path: string;
  readonly gpu: string;
}

const USUAL_GPUS = ['gfx900', 'gfx942', 'gfx1030', 'gfx1100'];
const LANGUAGE_FLAGS: Readonly<Record<string, (gpu: string) => string>> = {
  '.hip': (gpu) => `-x hip --cuda-device-only --offload-arch=${gpu} -nogpuinc`,
  '.cl': (gpu) => `-x cl -target amdgcn-amd-amdhsa -mcpu=${gpu}`,
};

/** Each source in these files and folders, once for each of its GPUs. */
export function kernelsIn(places: readonly string[] = [import.meta.dirname]): Kernel[] {
  return places.flatMap((path) => {
    if (statSync(path).isDirectory()) return kernelsIn(readdirSync(path).map((name) => join(path, name)));
    if (!(extname(path) in LANGUAGE_FLAGS)) return [];
    const gpus = /^\/\/ GPUs: (.*)/.exec(readFileSync(path, 'utf8'))?.[1].split(' ') ?? USUAL_GPUS;
    return gpus.map((gpu) => ({ name: basename(path), path, gpu }));
  });
}

export function irOf({ path, gpu }: Kernel, level = '-O2'): string {
  const flags = `${LANGUAGE_FLAGS[extname(path)](gpu)} -nogpulib ${level} -S -emit-llvm -o -`.split(' ');
  return execFileSync(process.env.CLANG ?? 'clang-22', [...flags, path], { encoding: 'utf8', maxBuffer: 2 ** 30 });
}
