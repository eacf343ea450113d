// For tests: one browser's storage, and tabs that each load the state afresh.
import { vi } from 'vitest';

export class FakeStorage {
  readonly items = new Map<string, string>();
  isFull = false;

  get length(): number {
    return this.items.size;
  }

  key(index: number): string {
    return [...this.items.keys()][index];
  }

  getItem(key: string): string | null {
    return this.items.get(key) ?? null;
  }

  setItem(key: string, text: string): void {
    if (this.isFull) throw new Error('full');
    this.items.set(key, text);
  }

  removeItem(key: string): void {
    this.items.delete(key);
  }
}

/** Undo it with `vi.unstubAllGlobals`. */
export function stubStorage(): FakeStorage {
  const storage = new FakeStorage();
  vi.stubGlobal('localStorage', storage);
  return storage;
}

/** Modules imported from now on are a new tab's. It hears from other tabs only through the function returned. */
export function openTab(): (key: string) => void {
  const events = new EventTarget();
  vi.resetModules();
  vi.stubGlobal('addEventListener', events.addEventListener.bind(events));
  return (key) => events.dispatchEvent(Object.assign(new Event('storage'), { key }));
}
