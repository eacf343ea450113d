import { execFileSync } from 'node:child_process';

const LLC = 'llc-22';

export const FLAGS = [
  '-x',
  'mir',
  '-mtriple=amdgcn',
  '-mcpu=gfx900',
  '-run-pass=legalizer,regbankselect,instruction-select',
  '-o',
  '-',
];

export function millisecondsFor(work: () => void): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** One whole process, from text to text. */
export function timeLlc(input: string, flags: readonly string[] = FLAGS): number {
  return millisecondsFor(() => execFileSync(LLC, flags, { input, maxBuffer: Infinity }));
}
