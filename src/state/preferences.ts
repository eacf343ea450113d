import * as v from 'valibot';
import { create } from 'zustand';
import { readStored, writeRecord } from './storage.ts';

const KEY = 'mirscope.preferences';

export const THEMES = ['system', 'light', 'dark'] as const;
export const TEXT_SCALES = [1, 1.15, 1.3, 1.5, 1.75] as const;

const StoredPreferences = v.object({
  version: v.literal(1),
  theme: v.fallback(v.picklist(THEMES), 'system'),
  textScale: v.fallback(v.picklist(TEXT_SCALES), 1),
  /** Instructions exactly as llc prints them, with tuples spelt out. */
  showsExactText: v.fallback(v.boolean(), false),
  marksDivergence: v.fallback(v.boolean(), false),
});

type Preferences = v.InferOutput<typeof StoredPreferences>;

export function readPreferences(): Preferences {
  const stored = readStored(KEY);
  return v.parse(StoredPreferences, v.is(StoredPreferences, stored) ? stored : { version: 1 });
}

export const usePreferences = create<Preferences>(readPreferences);

export function prefer(changes: Partial<Omit<Preferences, 'version'>>): void {
  usePreferences.setState(changes);
  // Another tab may have changed the others.
  writeRecord(KEY, { ...readPreferences(), ...changes });
}
