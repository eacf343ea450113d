import { notify, notifyFailure } from '../../state/notices.ts';

/** `what` completes "Copied …". */
export async function copyText(text: string, what: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    notify({ topic: 'copy', tone: 'done', message: `Copied ${what}.` });
  } catch {
    const action = { label: 'Download it', run: () => download('mirscope.txt', new Blob([text])) };
    notifyFailure('copy', `The browser did not let the page copy ${what}.`, action);
  }
}

const DOWNLOAD_START_MILLISECONDS = 60_000;

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_START_MILLISECONDS);
}
