// Browser storage may be blocked or full. Neither is a reason for the page to stop.
import * as v from 'valibot';

type Area = 'localStorage' | 'sessionStorage';

function attempt<Value>(action: () => Value): Value | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export function readStored(key: string, area: Area = 'localStorage'): unknown {
  return attempt(() => JSON.parse(globalThis[area].getItem(key) ?? ''));
}

/** False when the browser refuses. */
export function writeStored(key: string, value: unknown, area: Area = 'localStorage'): boolean {
  const wasWritten = attempt(() => {
    globalThis[area].setItem(key, JSON.stringify(value));
    return true;
  });
  return wasWritten ?? false;
}

/** Also false when the key holds a record of a later version, which a newer release may need. */
export function writeRecord<Fields extends { version: number }>(key: string, record: Fields): boolean {
  const isLater = v.is(v.object({ version: v.pipe(v.number(), v.gtValue(record.version)) }), readStored(key));
  return !isLater && writeStored(key, record);
}

export function removeStored(key: string): void {
  attempt(() => localStorage.removeItem(key));
}

export function storedKeys(): string[] {
  return attempt(() => Array.from({ length: localStorage.length }, (_, index) => localStorage.key(index) ?? '')) ?? [];
}
