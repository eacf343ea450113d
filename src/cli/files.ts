import { statSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { getSystemErrorMap } from 'node:util';
import { requireText } from '../compiler/syntax/require-text.ts';

export function reasonOf(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return (errno && getSystemErrorMap().get(errno)?.[1]) || message;
}

/** Reads a file, or standard input for `-`. */
export async function readInput(path: string): Promise<string> {
  try {
    return requireText(await (path === '-' ? text(process.stdin) : readFile(path, 'utf8')));
  } catch (error) {
    throw new Error(`cannot read ${path === '-' ? 'standard input' : path}: ${reasonOf(error)}`, { cause: error });
  }
}

/** Reads a file in some format. An error in it names the file. */
export async function readAs<Content>(path: string, read: (text: string) => Content): Promise<Content> {
  const content = await readInput(path);
  try {
    return read(content);
  } catch (error) {
    throw new Error(`${path}: ${(error as Error).message}`, { cause: error });
  }
}

/** A file itself, or the files with this extension at any depth in a folder, but for hidden ones. */
export async function filesAt(path: string, extension: string): Promise<string[]> {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const names = await readdir(path, { recursive: true });
  const wanted = names.filter((name) => name.toLowerCase().endsWith(extension) && !/(^|[\\/])\./.test(name));
  if (wanted.length === 0) throw new Error(`the folder ${path} has no ${extension} file`);
  return wanted.sort().map((name) => join(path, name));
}
