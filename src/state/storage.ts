// Browser storage may be blocked or full. Neither is a reason for the page to stop.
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

export function removeStored(key: string): void {
  attempt(() => localStorage.removeItem(key));
}

export function storedKeys(): string[] {
  return attempt(() => Array.from({ length: localStorage.length }, (_, index) => localStorage.key(index) ?? '')) ?? [];
}
