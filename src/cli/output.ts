// All that the command writes, but for its messages. A write is whole, or else the command fails.
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { Socket } from 'node:net';
import { dirname, isAbsolute, join, sep } from 'node:path';
import { reasonOf } from './files.ts';

/** Names for a file that is already open, which may lead to a regular file. */
const DESCRIPTOR = /^\/(?:dev\/(?:stdout$|stderr$|fd\/)|proc\/)/;

function failToPrint(error: unknown): never {
  // A reader such as `head` may close the pipe early, which needs no message.
  if ((error as NodeJS.ErrnoException).code !== 'EPIPE')
    console.error(`mirscope: error: cannot write standard output: ${reasonOf(error)}`);
  process.exit(1);
}

/** Writes to standard output, or ends the process with status 1. */
export function print(text: string): void {
  try {
    // Node's stream for a file takes a short write, as on a full disk, for a whole one.
    if (!(process.stdout instanceof Socket)) return fs.writeFileSync(1, text);
    process.stdout.write(text, (error) => error && failToPrint(error));
    if (process.stdout.errored) failToPrint(process.stdout.errored);
  } catch (error) {
    failToPrint(error);
  }
}

/** What a write to `path` would replace: nothing, unless it is a regular file. */
export function contentOf(path: string): string {
  return writing(path, () => (replacedBy(path)?.old ? fs.readFileSync(path, 'utf8') : ''));
}

/** A regular file is replaced in one step, so a write that fails leaves it as it was. */
export function writeOutput(path: string, text: string): void {
  writing(path, () => {
    const file = replacedBy(path);
    if (file) replace(file, text);
    else fs.appendFileSync(path, text);
  });
}

function writing<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw new Error(`cannot write ${path}: ${reasonOf(error)}`, { cause: error });
  }
}

interface RegularFile {
  readonly path: string;
  /** Absent if there is no file yet. */
  readonly old: fs.Stats | undefined;
}

/** Follows symbolic links, also to a file that is yet to be made. Undefined for a device, a pipe or a descriptor. */
function replacedBy(path: string): RegularFile | undefined {
  if (DESCRIPTOR.test(path)) return undefined;
  const old = fs.statSync(path, { throwIfNoEntry: false });
  if (old && !old.isFile()) return undefined;
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return { path, old };
  const link = fs.readlinkSync(path);
  // Not `join`, which would take `..` back through a folder that is itself a link.
  return replacedBy(isAbsolute(link) ? link : dirname(path) + sep + link);
}

function replace({ path, old }: RegularFile, text: string): void {
  // Renaming asks only the folder's permission.
  if (old) fs.accessSync(path, fs.constants.W_OK);
  const temporary = join(fs.realpathSync.native(dirname(path)), `.mirscope-${randomUUID()}`);
  try {
    fs.writeFileSync(temporary, text, { flag: 'wx', mode: old?.mode, flush: true });
    if (old && process.getuid?.() === 0) fs.chownSync(temporary, old.uid, old.gid);
    if (old) fs.chmodSync(temporary, old.mode);
    fs.renameSync(temporary, path);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}
