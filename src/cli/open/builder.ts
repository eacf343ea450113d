// Turns a file into the text that the page shows.
import { mkdtemp, readFile, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, extname, join } from 'node:path';
import { LIMITS } from '../../compiler/syntax/limits.ts';
import { readInput, reasonOf } from '../files.ts';
import { irArguments, isIr, isSource, NO_ROCM, sourceArguments } from './arguments.ts';
import { findProgram, type Program, run } from './programs.ts';

export interface Job {
  /** Absolute, so that no compiler takes it for a flag. */
  readonly path: string;
  readonly flags: readonly string[];
  readonly clang?: string;
  readonly llc?: string;
}

export interface Built {
  readonly text: string;
  /** The commands that ran, and the compiler's warnings. */
  readonly remarks: readonly string[];
}

/** Throws, with the compiler's own words, if there is nothing to show. */
export type Build = (signal?: AbortSignal) => Promise<Built>;

export async function builderOf(job: Job): Promise<Build> {
  const { path, flags } = job;
  const extension = extname(path).toLowerCase();
  await sizeOf(path);
  if (isSource(extension)) {
    const clang = await findProgram('clang', job.clang);
    const llc = await findProgram('llc', job.llc, clang.version);
    return (signal) => buildSource(job, clang, llc, signal);
  }
  if (isIr(extension)) {
    const llc = await findProgram('llc', job.llc);
    return async (signal) => {
      const text = extension === '.ll' ? await readInput(path) : '';
      return logOf(llc, irArguments(text, flags), path, signal);
    };
  }
  if (flags.length > 0) throw new Error(`${basename(path)} opens with no compiler, so it takes no flags`);
  return async () => {
    if ((await sizeOf(path)) > LIMITS.log)
      throw new Error(`${path} is larger than the limit of ${LIMITS.log / 2 ** 20} MB`);
    return { text: await readInput(path), remarks: [] };
  };
}

async function sizeOf(path: string): Promise<number> {
  try {
    return (await stat(path)).size;
  } catch (error) {
    throw new Error(`cannot read ${path}: ${reasonOf(error)}`, { cause: error });
  }
}

async function buildSource({ path, flags }: Job, clang: Program, llc: Program, signal?: AbortSignal): Promise<Built> {
  const args = sourceArguments(extname(path).toLowerCase(), flags);
  const folder = await mkdtemp(join(tmpdir(), 'mirscope-'));
  try {
    const irPath = join(folder, `${basename(path)}.ll`);
    let used = args.clang;
    let outcome = await run(clang.path, [...used, path, '-o', irPath], signal);
    if (/cannot find (ROCm device library|HIP runtime)/.test(outcome.stderr)) {
      used = [...NO_ROCM, ...used];
      outcome = await run(clang.path, [...used, path, '-o', irPath], signal);
    }
    if (outcome.hasFailed) throw new Error(`${basename(clang.path)} failed:\n${outcome.stderr.trim()}`);
    if (!/^define /m.test(await readFile(irPath, 'utf8'))) throw new Error(`${path} has no function for the GPU`);
    const { text, remarks } = await logOf(llc, args.llc, irPath, signal);
    return { text, remarks: [[clang.path, ...used].join(' '), outcome.stderr.trim(), ...remarks].filter(Boolean) };
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** The dumps and then the assembly. The log of a crash is kept, since it shows the pass and the error. */
async function logOf(llc: Program, flags: readonly string[], path: string, signal?: AbortSignal): Promise<Built> {
  const args = ['-print-after-all', ...flags];
  const { stdout, stderr, hasFailed } = await run(llc.path, [...args, path, '-o', '-'], signal);
  const name = basename(llc.path);
  if (!stderr.includes('*** IR Dump '))
    throw new Error(`${name} ${hasFailed ? 'failed' : 'ran no pass'}:\n${stderr.trim()}`);
  const remarks = [
    [llc.path, ...args].join(' '),
    ...(hasFailed ? [`${name} failed, so this is its log up to then.`] : []),
  ];
  return { text: hasFailed ? stderr : stderr + stdout, remarks };
}
