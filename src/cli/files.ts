import { readFile } from 'node:fs/promises';
import { text } from 'node:stream/consumers';

/** Reads a file, or standard input for `-`. */
export function readInput(path: string): Promise<string> {
  return path === '-' ? text(process.stdin) : readFile(path, 'utf8');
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
