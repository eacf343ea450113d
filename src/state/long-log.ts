// A long log is shown, but neither edited nor stored: it would slow the editor, and leave no room for drafts.
import { create } from 'zustand';
import { hasSeveralBanners } from '../compiler/syntax/log/recognise.ts';

const LONGEST_EDITED_LOG = 2 ** 19;

/** Selectors ask at every change of state. */
let last = { source: '', isLong: false };

export function isLongLog(source: string): boolean {
  if (source !== last.source)
    last = { source, isLong: source.length > LONGEST_EDITED_LOG && hasSeveralBanners(source) };
  return last.isLong;
}

export function editedText(source: string): string {
  return isLongLog(source) ? '' : source;
}

/** The reading that the page is waiting for. */
export const useReading = create<{ readonly label: string; readonly share: number } | undefined>(() => undefined);

export async function withProgress<Result>(
  label: string,
  work: (onProgress: (share: number) => void) => Promise<Result>,
): Promise<Result> {
  let isDone = false;
  // A worker's last report may come after its answer.
  const report = (share: number): void => void (isDone || useReading.setState({ label, share }, true));
  report(0);
  try {
    return await work(report);
  } finally {
    isDone = true;
    useReading.setState(undefined, true);
  }
}
