// Shows the file that `mirscope open` serves, and follows its saves.
import { type Edition, OPEN_PATHS, type SourceText } from '../link/opened-file.ts';
import { dismiss, messageOf, notify } from './notices.ts';
import { supplySources } from './source-files.ts';
import { openDocument, replaceSource, useStore } from './store.ts';

const topic = 'opened-file';

export function startOpenedFile(): void {
  const editions = new EventSource(OPEN_PATHS.editions);
  let latest: Edition | undefined;
  let shownNumber = 0;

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
      notify({ topic, tone: 'error', message: `${title} could not be loaded: ${messageOf(error)}.` });
    }
  }

  editions.onmessage = ({ data }: MessageEvent<string>) => {
    const edition = (latest = JSON.parse(data) as Edition);
    const { number, title, error } = edition;
    const isOnShow = useStore.getState().origin.kind === 'file';
    dismiss(topic);
    if (isOnShow && number !== shownNumber) void show(edition);
    if (error !== undefined) {
      notify({ topic, tone: 'error', message: `This is the last version of ${title} that compiled. ${error}` });
    } else if (!isOnShow) {
      // What the user has edited or opened since is not taken away.
      const action = { label: 'Show it', run: () => void show(edition) };
      notify({ topic, tone: 'info', message: `The latest version of ${title} is ready.`, action });
    }
  };
  editions.onerror = () =>
    notify({ topic, tone: 'info', message: 'mirscope open has stopped, so this page no longer follows the file.' });
}

async function fetchOpened(path: string): Promise<Response> {
  const answer = await fetch(path);
  if (!answer.ok) throw new Error(`the command answered ${answer.status}`);
  return answer;
}
