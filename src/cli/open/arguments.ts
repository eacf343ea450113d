// The command lines of clang and llc.
import { DEFAULT_CPU } from '../../compiler/driver/source.ts';

const TRIPLE = 'amdgcn-amd-amdhsa';

/** What people would give to llc, and clang would not pass on. */
const LLC_FLAG = /^--?(global-isel|mattr|filter-print-funcs|amdgpu-|new-reg-bank-select|stop-(after|before))/;
const GPU_FLAG = /^(?:--?mcpu|--offload-arch)=(.+)/;

export const NO_ROCM = ['-nogpulib', '-nogpuinc'];

const LANGUAGES = new Map<string, (gpu: string) => string[]>([
  ['.hip', (gpu) => ['-x', 'hip', '--cuda-device-only', `--offload-arch=${gpu}`]],
  ['.cl', (gpu) => ['-x', 'cl', '-cl-std=CL2.0', `--target=${TRIPLE}`, `-mcpu=${gpu}`]],
  ['.c', (gpu) => ['-x', 'c', `--target=${TRIPLE}`, `-mcpu=${gpu}`]],
]);

export const isSource = (extension: string): boolean => LANGUAGES.has(extension);

export const isIr = (extension: string): boolean => ['.ll', '.bc'].includes(extension);

export interface Arguments {
  readonly clang: readonly string[];
  readonly llc: readonly string[];
}

/** Shares the user's flags between the two programs. Later flags win, so the user's beat the defaults. */
export function sourceArguments(extension: string, flags: readonly string[]): Arguments {
  const gpu = flags.map((flag) => GPU_FLAG.exec(flag)?.[1]).findLast(Boolean) ?? DEFAULT_CPU;
  const isForLlc = (flag: string, index: number): boolean => flags[index - 1] === '-mllvm' || LLC_FLAG.test(flag);
  const forClang = flags.filter((flag, index) => flag !== '-mllvm' && !GPU_FLAG.test(flag) && !isForLlc(flag, index));
  const level = forClang.findLast((flag) => /^-O[0-3]$/.test(flag)) ?? '-O2';
  // Some of the -mllvm options are for the optimizer, which runs in clang.
  const forBoth = flags.flatMap((flag, index) => (flags[index - 1] === '-mllvm' ? ['-mllvm', flag] : []));
  return {
    clang: [
      ...LANGUAGES.get(extension)!(gpu),
      '-O2',
      '-gline-tables-only',
      ...forClang,
      ...forBoth,
      '-S',
      '-emit-llvm',
    ],
    llc: [`-mcpu=${gpu.split(':')[0]}`, level, ...flags.filter(isForLlc)],
  };
}

/** `text` is empty for bitcode. The assembly's header names the GPU of `-mcpu`, whatever the functions say. */
export function irArguments(text: string, flags: readonly string[]): string[] {
  const lacks = (pattern: RegExp): boolean => !flags.some((flag) => pattern.test(flag));
  const needsTriple = text !== '' && !/^\s*target triple/m.test(text) && lacks(/^--?m(triple|arch)/);
  const needsCpu = text !== '' && lacks(/^--?mcpu/);
  const cpu = /"target-cpu"="(\w+)"/.exec(text)?.[1] ?? DEFAULT_CPU;
  return [...(needsTriple ? [`-mtriple=${TRIPLE}`] : []), ...(needsCpu ? [`-mcpu=${cpu}`] : []), ...flags];
}
