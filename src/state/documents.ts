// Opening things: examples, drafts and files.
import { EXAMPLES, isRecording, LISTED_EXAMPLES, loadExample } from '../examples/index.ts';
import { isLessonText } from '../link/lesson-link.ts';
import { LOCAL_SITE } from '../link/local-site.ts';
import { isOpenedByCommand } from '../link/opened-file.ts';
import { decodeStoredOptions, encodePermalink, type Permalink } from '../link/permalink.ts';
import { arrangementOf } from './arrangement.ts';
import { saveNow } from './autosave.ts';
import { unshelve, useShelf } from './draft-shelf.ts';
import { type Draft, draftName, newDraftId } from './drafts.ts';
import { goToLesson, isHandInText, openAnswers } from './lesson-place.ts';
import { isLongLog, withProgress } from './long-log.ts';
import { dismiss, messageOf, notify, notifyFailure, when } from './notices.ts';
import { readFile } from './read-file.ts';
import { baseName, filesIn, pickFile, supplySources } from './source-files.ts';
import { configure, openDocument, type State, useStore } from './store.ts';

export function openExample(id: string, options = {}): void {
  const example = LISTED_EXAMPLES.find((each) => each.id === id);
  if (!example) throw new Error(`This link names an example, “${id}”, that MIRscope does not have.`);
  const origin = { kind: 'example', id, title: example.title } as const;
  const source = EXAMPLES.find((each) => each.id === id)?.source;
  openDocument(origin, source ?? '', options);
  if (source !== undefined) return;
  // By the time it comes, the user may have opened or typed something else.
  const isAwaited = (): boolean => useStore.getState().origin === origin;
  withProgress(`Fetching “${origin.title}”`, () => loadExample(id)).then(
    (kernel) => {
      if (!isAwaited()) return;
      const { options: latest, selection } = useStore.getState();
      openDocument(origin, kernel.source, { ...latest, selection });
      supplySources([kernel.file]);
      if (!isRecording(id) && selection?.kind !== 'source') pickFile(null);
    },
    (error: unknown) =>
      isAwaited() && notifyFailure('open', `“${origin.title}” could not be fetched: ${messageOf(error)}`),
  );
}

export function openDraft({ id, title, source, options }: Draft): void {
  openDocument({ kind: 'draft', id, title }, source, decodeStoredOptions(options, source));
}

export function openBlank(): void {
  openDocument({ kind: 'link', id: '', title: 'Untitled' }, '');
}

/** A file that the code on show was compiled from is shown beside it, and any other takes its place. */
export async function openFile(file: File): Promise<void> {
  const named = filesIn(useStore.getState().shown?.picture).find((name) => baseName(name) === file.name);
  if (named !== undefined) return openSourceFile(file, named);
  await withTextOf(file, (source) => {
    if (isLongLog(source)) openDocument({ kind: 'log', id: '', title: file.name }, source);
    else if (isLessonText(source)) goToLesson({ text: source });
    else if (isHandInText(source)) openAnswers(file);
    else openDocument({ kind: 'draft', id: newDraftId(), title: file.name }, source);
  });
}

export function compareWithFile(file: File): Promise<void> {
  return withTextOf(file, (source) =>
    configure({ rival: { title: file.name, source }, base: undefined, compare: undefined }),
  );
}

/** `path` is the name that the code has for it. */
export function openSourceFile(file: File, path: string): Promise<void> {
  return withTextOf(file, (text) => {
    supplySources([{ path, text }]);
    pickFile(path);
  });
}

async function withTextOf(file: File, open: (text: string) => void): Promise<void> {
  dismiss('open');
  try {
    open(await readFile(file));
  } catch (error) {
    notifyFailure('open', `${file.name} was not opened: ${messageOf(error)}.`);
  }
}

export function deleteOpenDraft(): void {
  saveNow();
  const draft = useShelf.getState().drafts.find(({ id }) => id === useStore.getState().origin.id);
  if (!draft) return;
  openExample(EXAMPLES[0].id);
  unshelve(draft.id);
  const action = { label: 'Undo', run: () => openDraft(draft) };
  const until = when(useShelf, ({ drafts }) => drafts.some(({ id }) => id === draft.id));
  notify({ topic: 'delete', tone: 'info', message: `Deleted the draft “${draftName(draft)}”.`, action, until });
}

/** The link to exactly what is on show. */
export function permalinkOf(state: State): Permalink {
  const { source, options, selection, latest } = state;
  const stage = latest?.picture?.stage.id;
  const { cpu, functionName } = latest?.result.settings ?? {};
  return {
    source,
    ...options,
    cpu: options.cpu ?? (cpu || undefined),
    functionName,
    stage: stage ?? options.stage,
    selection,
    ...arrangementOf(state),
  };
}

export function addressOf(link: Permalink): string {
  // The address of `mirscope open` is a secret, and lasts only while the command runs.
  const site = isOpenedByCommand(location.pathname) ? LOCAL_SITE : location.href;
  return new URL(`#${encodePermalink(link)}`, site).href;
}
