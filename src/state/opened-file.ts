// Shows the file that `mirscope open` serves, and follows its saves.
import { type Edition, OPEN_PATHS, type SourceText } from '../link/opened-file.ts';
import { dismiss, messageOf, notify, notifyFailure, when } from './notices.ts';
import { supplySources } from './source-files.ts';
import { openDocument, replaceSource, useStore } from './store.ts';

const topic = 'opened-file';
const fileIsLeft = when(useStore, ({ origin }) => origin.kind !== 'file');

export function startOpenedFile(): void {
  const editions = new EventSource(OPEN_PATHS.editions);
  let latest: Edition | undefined;
  let shownNumber = 0;
  let hasStopped = false;

  async function show({ number, title }: Edition): Promise<void> {
    try {
      const [text, sources] = await Promise.all([
        fetchOpened(OPEN_PATHS.text).then((answer) => answer.text()),
        fetchOpened(OPEN_PATHS.sources).then((answer): Promise<SourceText[]> => answer.json()),
      ]);
      if (number !== latest?.number) return;
      if (useStore.getState().origin.kind === 'file' && shownNumber > 0) replaceSource(text);
      else openDocument({ kind: 'file', id: '', title }, text);
      shownNumber = number;
      supplySources(sources);
    } catch (error) {
      notifyFailure(topic, `${title} could not be loaded: ${messageOf(error)}.`);
    }
  }

  editions.onmessage = ({ data }: MessageEvent<string>) => {
    const edition = (latest = JSON.parse(data) as Edition);
    const { number, title, error } = edition;
    const isOnShow = useStore.getState().origin.kind === 'file';
    hasStopped = false;
    dismiss(topic);
    if (isOnShow && number !== shownNumber) void show(edition);
    if (error !== undefined && isOnShow) {
      const message = `This is the last version of ${title} that compiled. ${error}`;
      notify({ topic, tone: 'error', message, until: fileIsLeft });
    } else if (error !== undefined) {
      notifyFailure(topic, `The latest version of ${title} does not compile. ${error}`);
    } else if (!isOnShow) {
      // What the user has edited or opened since is not taken away.
      const action = { label: 'Show it', run: () => void show(edition) };
      notify({ topic, tone: 'info', message: `The latest version of ${title} is ready.`, action });
    }
  };
  editions.onerror = () => {
    // The browser tries again every few seconds, which is no news.
    if (hasStopped) return;
    hasStopped = true;
    const message = 'mirscope open has stopped, so this page no longer follows the file.';
    if (useStore.getState().origin.kind === 'file') notify({ topic, tone: 'info', message, until: fileIsLeft });
    else dismiss(topic);
  };
}

async function fetchOpened(path: string): Promise<Response> {
  const answer = await fetch(path);
  if (!answer.ok) throw new Error(`the command answered ${answer.status}`);
  return answer;
}
