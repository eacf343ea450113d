// The text in "My version". There is one, whatever document is open, so that opening another never hides or loses it.
import * as v from 'valibot';
import { create } from 'zustand';
import { rescue } from './draft-shelf.ts';
import { notify, when } from './notices.ts';
import { readStored, writeRecord } from './storage.ts';

const KEY = 'mirscope.version';

const StoredVersion = v.object({ version: v.literal(1), source: v.string() });

export function readOwnVersion(): string {
  const stored = readStored(KEY);
  return v.is(StoredVersion, stored) ? stored.source : '';
}

/** The text as this tab last read or wrote it. */
let lastStored = readOwnVersion();
let lastStartingPoint: string | undefined;

export const useOwnVersion = create(() => ({ text: lastStored, isSaved: true }));

export function editOwnVersion(text: string): void {
  const stored = readOwnVersion();
  if (stored !== lastStored && stored !== text && stored.trim()) rescue(stored, 'My version');
  const isSaved = writeRecord(KEY, { version: 1, source: text });
  lastStored = isSaved ? text : stored;
  useOwnVersion.setState({ text, isSaved });
}

/** Puts a stage's output in its place. The offer to undo stays on the user's own text, however many stages are tried. */
export function startOwnVersionFrom(text: string): void {
  replaceOwnVersion(text);
  lastStartingPoint = text;
}

function replaceOwnVersion(text: string): void {
  const earlier = useOwnVersion.getState().text;
  editOwnVersion(text);
  if (!earlier.trim() || earlier === text || earlier === lastStartingPoint) return;
  const action = { label: 'Undo', run: () => replaceOwnVersion(earlier) };
  const until = when(useOwnVersion, (version) => version.text === earlier);
  notify({ topic: 'version', tone: 'info', message: 'Your version was replaced.', action, until });
}

function refreshOwnVersion(): void {
  if (!useOwnVersion.getState().isSaved) return;
  lastStored = readOwnVersion();
  useOwnVersion.setState({ text: lastStored });
}

/** Every tab follows the edits of the others, so that none saves an older text over a newer one. */
export function guardOwnVersion(): void {
  refreshOwnVersion();
  addEventListener('storage', ({ key, newValue }) => key === KEY && newValue !== null && refreshOwnVersion());
  addEventListener('beforeunload', (event) => {
    if (!useOwnVersion.getState().isSaved) event.preventDefault();
  });
}
