// Each draft has a storage key of its own, so that saving one can never overwrite another.
import * as v from 'valibot';
import { readStored, removeStored, storedKeys, writeStored } from './storage.ts';

const PREFIX = 'mirscope.draft.';

const StoredDraft = v.object({
  version: v.literal(1),
  /** The name of the file that it came from, or empty. */
  title: v.string(),
  source: v.string(),
  /** The parameters of a permalink, other than `v` and `src`. */
  options: v.string(),
  savedAt: v.pipe(
    v.number(),
    v.check((time) => !Number.isNaN(new Date(time).valueOf())),
  ),
});

export type Draft = Omit<v.InferOutput<typeof StoredDraft>, 'version'> & { readonly id: string };

export function newDraftId(): string {
  return [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36)).join('');
}

export function isDraftKey(key: string): boolean {
  return key.startsWith(PREFIX);
}

/** A draft that is damaged or of a later version reads as undefined, and stays in storage untouched. */
export function readDraft(id: string): Draft | undefined {
  const parsed = v.safeParse(StoredDraft, readStored(PREFIX + id));
  if (!parsed.success) return undefined;
  const { version, ...draft } = parsed.output;
  return { id, ...draft };
}

/** Newest first. */
export function readDrafts(): Draft[] {
  const drafts = storedKeys()
    .filter(isDraftKey)
    .flatMap((key) => readDraft(key.slice(PREFIX.length)) ?? []);
  return drafts.sort((a, b) => b.savedAt - a.savedAt);
}

export function writeDraft({ id, ...draft }: Draft): boolean {
  return writeStored(PREFIX + id, { version: 1, ...draft });
}

export function removeDraft(id: string): void {
  removeStored(PREFIX + id);
}

export function draftName({ title, source }: Draft): string {
  return title || (/^(?:name: *|define [^@\n]*@)["']?([\w.$-]{1,40})/m.exec(source)?.[1] ?? 'untitled');
}
