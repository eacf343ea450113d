import { create, type StoreApi } from 'zustand';
import { useStore } from './store.ts';

/** Calls `end` once a notice's cause has gone. Returns the function that stops it watching. */
type Watch = (end: () => void) => () => void;

export interface Notice {
  /** A later notice on the same topic replaces the earlier one. */
  readonly topic: string;
  readonly tone: 'done' | 'info' | 'error';
  readonly message: string;
  readonly action?: { readonly label: string; run(): void };
  readonly until?: Watch;
}

const CONFIRMATION_MILLISECONDS = 4000;

export const useNotices = create<{ readonly notices: readonly Notice[] }>(() => ({ notices: [] }));

export function when<State>(store: StoreApi<State>, hasEnded: (state: State, previous: State) => boolean): Watch {
  return (end) => store.subscribe((state, previous) => hasEnded(state, previous) && end());
}

/** For a notice of something that failed: whoever edits or opens a text has moved on. */
export const textChanges = when(
  useStore,
  ({ source, openCount }, previous) => source !== previous.source || openCount !== previous.openCount,
);

const timeToRead: Watch = (end) => {
  const timer = setTimeout(end, CONFIRMATION_MILLISECONDS);
  return () => clearTimeout(timer);
};

/** A confirmation goes away by itself. Any other notice stays `until` its cause has gone, or it is dismissed. */
export function notify(notice: Notice): void {
  useNotices.setState(({ notices }) => ({
    notices: [...notices.filter(({ topic }) => topic !== notice.topic), notice],
  }));
  const watch = notice.tone === 'done' ? timeToRead : notice.until;
  // Not at once: what opens in place of a bad link must not end the notice about it.
  if (watch) queueMicrotask(() => watchOver(notice, watch));
}

function watchOver(notice: Notice, watch: Watch): void {
  const isShown = (): boolean => useNotices.getState().notices.includes(notice);
  if (!isShown()) return;
  const stopWatching = watch(() => dismiss(notice.topic));
  const unsubscribe = useNotices.subscribe(() => {
    if (isShown()) return;
    stopWatching();
    unsubscribe();
  });
}

/** Of an action that failed and changed nothing. */
export function notifyFailure(topic: string, message: string, action?: Notice['action']): void {
  notify({ topic, tone: 'error', message, action, until: textChanges });
}

export function dismiss(topic: string): void {
  useNotices.setState(({ notices }) => ({ notices: notices.filter((notice) => notice.topic !== topic) }));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
