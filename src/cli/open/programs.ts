// Finds and runs the user's own clang and llc.
import { execFile } from 'node:child_process';
import { readdir } from 'node:fs/promises';
import { delimiter, isAbsolute, join } from 'node:path';
import { LIMITS } from '../../compiler/syntax/limits.ts';
import { reasonOf } from '../files.ts';

export interface Program {
  readonly path: string;
  readonly version: number;
}

export interface Outcome {
  readonly stdout: string;
  readonly stderr: string;
  readonly hasFailed: boolean;
}

/** Throws if the program cannot be started, or writes too much. */
export function run(path: string, args: readonly string[], signal?: AbortSignal): Promise<Outcome> {
  return new Promise((resolve, reject) => {
    execFile(path, args, { maxBuffer: LIMITS.log, signal }, (error, stdout, stderr) => {
      if (error?.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') {
        const advice = 'Put -filter-print-funcs=NAME after -- to log one function';
        reject(new Error(`${path} wrote more than the limit of ${LIMITS.log / 2 ** 20} MB. ${advice}`));
      } else if (typeof error?.code === 'string') reject(new Error(`cannot run ${path}: ${reasonOf(error)}`));
      else resolve({ stdout, stderr, hasFailed: error !== null });
    });
  });
}

async function programAt(path: string): Promise<Program> {
  const { stdout } = await run(path, ['--version']);
  return { path, version: Number(/version (\d+)/.exec(stdout)?.[1] ?? 0) };
}

/** Those of the first folder that has any, the newest first. */
async function installed(name: string, folders: readonly string[]): Promise<Program[]> {
  const spelling = new RegExp(`^${name}(?:-(\\d+))?(?:\\.exe)?$`);
  for (const folder of folders) {
    const files = await readdir(folder).catch(() => []);
    const found = files.flatMap((file) => {
      const match = spelling.exec(file);
      if (!match) return [];
      const path = join(folder, file);
      return [match[1] ? Promise.resolve({ path, version: Number(match[1]) }) : programAt(path)];
    });
    if (found.length > 0) return (await Promise.all(found)).sort((a, b) => b.version - a.version);
  }
  return [];
}

/** The one that an option names, or else one on the PATH: of this version if there is one, or else the newest. */
export async function findProgram(name: 'clang' | 'llc', named?: string, version?: number): Promise<Program> {
  if (named !== undefined) return programAt(named);
  // A relative entry would run whatever lies in the folder of a downloaded kernel.
  const found = await installed(name, (process.env.PATH ?? '').split(delimiter).filter(isAbsolute));
  const program = found.find((each) => each.version === version) ?? found.at(0);
  if (!program)
    throw new Error(`there is no ${name} or ${name}-NN on the PATH. Install LLVM, or name one with --${name}`);
  return program;
}
