// What the reader made of the functions of a text, for when it reads the next version of that text.
import type { Room } from './body.ts';
import type { FunctionDocument } from './documents.ts';

export interface Recalled<Entry> {
  readonly entry: Entry;
  /** How much of the file's limits it takes. */
  readonly size: Room;
}

/** A function is recalled if its text, its first line and the module are as they were. */
export class Recall<Entry> {
  private module: string | undefined;
  private earlier = new Map<string, Recalled<Entry>>();
  private current = new Map<string, Recalled<Entry>>();

  /** Forgets all but the version that was read last. */
  startVersion(module: string | undefined): void {
    this.earlier = module === this.module ? this.current : new Map();
    this.current = new Map();
    this.module = module;
  }

  find(text: string, document: FunctionDocument): Recalled<Entry> | undefined {
    return this.earlier.get(keyOf(text, document));
  }

  keep(text: string, document: FunctionDocument, recalled: Recalled<Entry>): void {
    this.current.set(keyOf(text, document), recalled);
  }
}

function keyOf(text: string, { header, body }: FunctionDocument): string {
  const [{ line, start }] = header;
  return `${line}:${text.slice(start, Math.max(header.at(-1)!.end, body?.end ?? 0))}`;
}
