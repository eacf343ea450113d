// A student's work. Each step has a storage key of its own, and every change is saved at once.
import * as v from 'valibot';
import { create } from 'zustand';
import { WORK_FIELDS } from '../lessons/answers.ts';
import { rescue } from './draft-shelf.ts';
import { dismiss, notify } from './notices.ts';
import { readStored, storedKeys, writeRecord } from './storage.ts';

const PREFIX = 'mirscope.work.';
const VERSION = 1;

const StoredWork = v.object({
  version: v.literal(VERSION),
  ...WORK_FIELDS,
  /** The latest text that passed or was restored. While it passes it is handed in, so experimenting costs nothing. */
  solved: v.optional(v.string()),
});

export type Work = Omit<v.InferOutput<typeof StoredWork>, 'version'>;

interface Progress {
  /** By `workKey`. */
  readonly work: Readonly<Partial<Record<string, Work>>>;
  /** The keys whose latest work exists only in this tab's memory. */
  readonly unsaved: readonly string[];
}

export const useProgress = create<Progress>(() => ({ work: {}, unsaved: [] }));

/** Each step's text as this tab last read or wrote it. */
const lastStored = new Map<string, string | undefined>();

export function workKey(lesson: string, step: string): string {
  return `${lesson}.${step}`;
}

export function workOn(key: string): Work {
  return useProgress.getState().work[key] ?? {};
}

function readWork(key: string): Work | undefined {
  const parsed = v.safeParse(StoredWork, readStored(PREFIX + key));
  if (!parsed.success) return undefined;
  const { version, ...work } = parsed.output;
  return work;
}

export function saveWork(key: string, changes: Work): void {
  const { work, unsaved } = useProgress.getState();
  const stored = readWork(key);
  const merged = { ...(unsaved.includes(key) ? { ...stored, ...work[key] } : { ...work[key], ...stored }), ...changes };
  // Tabs normally follow each other's edits. One that was asleep, or could not save, must not overwrite what it missed.
  const unseen = stored?.source === lastStored.get(key) ? undefined : stored?.source;
  if (unseen !== undefined && unseen !== merged.source) rescue(unseen, `Lesson ${key}`);

  const isSaved = writeRecord(PREFIX + key, { version: VERSION, ...merged });
  lastStored.set(key, (isSaved ? merged : stored)?.source);
  const others = unsaved.filter((each) => each !== key);
  useProgress.setState({ work: { ...work, [key]: merged }, unsaved: isSaved ? others : [...others, key] });
}

/** Takes in what storage holds, and so what other tabs have saved. */
export function refreshProgress(): void {
  const { work, unsaved } = useProgress.getState();
  const fresh = new Map<string, Work>();
  for (const name of storedKeys().filter((each) => each.startsWith(PREFIX))) {
    const key = name.slice(PREFIX.length);
    const stored = unsaved.includes(key) ? undefined : readWork(key);
    if (stored) fresh.set(key, stored);
  }
  for (const [key, { source }] of fresh) lastStored.set(key, source);
  useProgress.setState({ work: { ...work, ...Object.fromEntries(fresh) } });
}

export function startProgress(): void {
  refreshProgress();
  addEventListener('storage', ({ key }) => key?.startsWith(PREFIX) && refreshProgress());
  addEventListener('beforeunload', (event) => useProgress.getState().unsaved.length > 0 && event.preventDefault());
  useProgress.subscribe(({ unsaved }, previous) => {
    if (unsaved.length === 0 && previous.unsaved.length > 0) dismiss('lesson-storage');
    if (unsaved.length === 0 || previous.unsaved.length > 0) return;
    const message =
      'Your answers cannot be saved in this browser, so they last only while this tab is open. To keep them, use “Export answers” in the list of lessons.';
    notify({ topic: 'lesson-storage', tone: 'error', message });
  });
}
