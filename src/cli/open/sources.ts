// The source files that a text's debug information names.
import { readFile, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import type { SourceText } from '../../link/opened-file.ts';

const MOST_FILES = 100;
const MOST_BYTES = 2 * 2 ** 20;

/** A log from someone else may name any file, so only what is plainly source code is read. */
const SOURCE_NAME = /\.(hip|cl|cu|cuh|c|cc|cpp|cxx|h|hh|hpp|inc|py)$/i;

const IN_IR = /!DIFile\(filename: "(?<name>[^"\n]*)", directory: "(?<folder>[^"\n]*)"/g;
const IN_ASSEMBLY = /^[ \t]*\.file[ \t]+\d+[ \t]+(?:"(?<folder>[^"\n]*)"[ \t]+)?"(?<name>[^"\n]*)"/gm;

/** `path` is the opened file. Those that are not on this computer are left out. */
export async function sourcesOf(text: string, path: string): Promise<SourceText[]> {
  const named = [...text.matchAll(IN_IR), ...text.matchAll(IN_ASSEMBLY)].map(({ groups }) =>
    resolve(dirname(path), groups!.folder ?? '', groups!.name),
  );
  const paths = [...new Set([path, ...named])].filter((each) => SOURCE_NAME.test(each)).slice(0, MOST_FILES);
  return (await Promise.all(paths.map(readSource))).flat();
}

async function readSource(path: string): Promise<SourceText[]> {
  try {
    const file = await stat(path);
    return file.isFile() && file.size <= MOST_BYTES ? [{ path, text: await readFile(path, 'utf8') }] : [];
  } catch {
    return [];
  }
}
