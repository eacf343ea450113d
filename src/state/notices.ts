import { create } from 'zustand';

export interface Notice {
  /** A later notice on the same topic replaces the earlier one. */
  readonly topic: string;
  readonly tone: 'done' | 'info' | 'error';
  readonly message: string;
  readonly action?: { readonly label: string; run(): void };
}

const CONFIRMATION_MILLISECONDS = 4000;

export const useNotices = create<{ readonly notices: readonly Notice[] }>(() => ({ notices: [] }));

/** A confirmation goes away by itself; other notices wait to be read. */
export function notify(notice: Notice): void {
  useNotices.setState(({ notices }) => ({
    notices: [...notices.filter(({ topic }) => topic !== notice.topic), notice],
  }));
  if (notice.tone !== 'done') return;
  setTimeout(() => {
    if (useNotices.getState().notices.includes(notice)) dismiss(notice.topic);
  }, CONFIRMATION_MILLISECONDS);
}

export function dismiss(topic: string): void {
  useNotices.setState(({ notices }) => ({ notices: notices.filter((notice) => notice.topic !== topic) }));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
