// The text in "My version". There is one, whatever document is open, so that opening another never hides or loses it.
import * as v from 'valibot';
import { create } from 'zustand';
import { readStored, writeStored } from './storage.ts';

const KEY = 'mirscope.version';

const StoredVersion = v.object({ version: v.literal(1), source: v.string() });

export function readOwnVersion(): string {
  const stored = readStored(KEY);
  return v.is(StoredVersion, stored) ? stored.source : '';
}

export const useOwnVersion = create(() => ({ text: readOwnVersion(), isSaved: true }));

export function editOwnVersion(text: string): void {
  useOwnVersion.setState({ text, isSaved: writeStored(KEY, { version: 1, source: text }) });
}

/** Every tab follows the edits of the others, so that none saves an older text over a newer one. */
export function guardOwnVersion(): void {
  addEventListener('storage', ({ key, newValue }) => {
    if (key === KEY && newValue !== null && useOwnVersion.getState().isSaved)
      useOwnVersion.setState({ text: readOwnVersion() });
  });
  addEventListener('beforeunload', (event) => {
    if (!useOwnVersion.getState().isSaved) event.preventDefault();
  });
}
