// Opening things: examples, drafts, files and whatever the address names.
import { requireText } from '../compiler/syntax/require-text.ts';
import { EXAMPLES } from '../examples/index.ts';
import { decodeLessonLink, encodeLessonLink, isLessonText } from '../link/lesson-link.ts';
import { MAX_UNPACKED_BYTES } from '../link/packed-text.ts';
import { decodeOptions, decodePermalink, encodeOptions, encodePermalink, type Permalink } from '../link/permalink.ts';
import { saveNow, TAB_DRAFT_KEY } from './autosave.ts';
import { unshelve, useShelf } from './draft-shelf.ts';
import { type Draft, draftName, newDraftId } from './drafts.ts';
import { goToLesson, useLessonPlace } from './lesson-place.ts';
import { dismiss, messageOf, notify } from './notices.ts';
import { readStored } from './storage.ts';
import { openDocument, type State, useStore } from './store.ts';

const ADDRESS_DELAY_MILLISECONDS = 250;

export function openExample(id: string, options = {}): void {
  const example = EXAMPLES.find((each) => each.id === id);
  if (!example) throw new Error(`This link names an example, “${id}”, that MIRscope does not have.`);
  openDocument({ kind: 'example', id, title: example.title }, example.source, options);
}

export function openDraft({ id, title, source, options }: Draft): void {
  openDocument({ kind: 'draft', id, title }, source, decodeOptions(options));
}

export function openBlank(): void {
  openDocument({ kind: 'link', id: '', title: 'Untitled' }, '');
}

export async function openFile(file: File): Promise<void> {
  try {
    if (file.size > MAX_UNPACKED_BYTES) throw new Error('it is larger than the limit of 16 MB');
    const source = requireText(await file.text());
    if (isLessonText(source)) goToLesson({ text: source });
    else openDocument({ kind: 'draft', id: newDraftId(), title: file.name }, source);
  } catch (error) {
    notify({ topic: 'open', tone: 'error', message: `${file.name} was not opened: ${messageOf(error)}.` });
  }
}

export function deleteOpenDraft(): void {
  saveNow();
  const draft = useShelf.getState().drafts.find(({ id }) => id === useStore.getState().origin.id);
  if (!draft) return;
  openExample(EXAMPLES[0].id);
  unshelve(draft.id);
  const action = { label: 'Undo', run: () => openDraft(draft) };
  notify({ topic: 'delete', tone: 'info', message: `Deleted the draft “${draftName(draft)}”.`, action });
}

/** The link to exactly what is on show. */
export function permalinkOf({ source, options, selection, latest }: State): Permalink {
  const stage = latest?.picture?.stage.id;
  const { cpu, functionName } = latest?.result.settings ?? {};
  return {
    source,
    ...options,
    cpu: options.cpu ?? (cpu || undefined),
    functionName,
    stage: stage ?? options.stage,
    selection,
  };
}

export function addressOf(link: Permalink): string {
  return new URL(`#${encodePermalink(link)}`, location.href).href;
}

export function startDocuments(): void {
  if (!openAddress()) {
    const { drafts } = useShelf.getState();
    const own = readStored(TAB_DRAFT_KEY, 'sessionStorage');
    const draft = drafts.find(({ id }) => id === own) ?? drafts.at(0);
    if (draft) openDraft(draft);
    else openExample(EXAMPLES[0].id);
  }
  addEventListener('hashchange', openAddress);
  // Later, once the lessons have opened their step or given the editor back.
  useLessonPlace.subscribe(() => queueMicrotask(updateAddress));

  let timer: ReturnType<typeof setTimeout> | undefined;
  useStore.subscribe((state, previous) => {
    if (state.origin === previous.origin && state.options === previous.options) return;
    clearTimeout(timer);
    // A reload straight after the first keystroke must find the draft. Otherwise wait: browsers ration `replaceState`.
    if (state.origin !== previous.origin) updateAddress();
    else timer = setTimeout(updateAddress, ADDRESS_DELAY_MILLISECONDS);
  });
}

/** False if that opened no document. A lesson opens its own, once it has loaded. */
function openAddress(): boolean {
  const query = location.hash.slice(1);
  try {
    const lesson = decodeLessonLink(query);
    if (lesson) {
      useStore.setState({ isEmbedded: false });
      goToLesson(lesson);
      return false;
    }
    const parameters = new URLSearchParams(query);
    const [link, example] = [decodePermalink(query), parameters.get('example')];
    if (!link && example === null) return false;
    dismiss('open');
    goToLesson(undefined);
    useStore.setState({ isEmbedded: parameters.get('embed') === '1' });
    if (link) {
      const { source, embed, ...options } = link;
      openDocument({ kind: 'link', id: '', title: 'Shared link' }, source, options);
    } else if (example !== null) openExample(example, decodeOptions(query));
    return true;
  } catch (error) {
    notify({ topic: 'open', tone: 'error', message: messageOf(error) });
    return false;
  }
}

/** The address follows an example or a link until it is edited. A draft has none, so that a reload finds the draft. */
function updateAddress(): void {
  const { origin, source, options, selection, isEmbedded } = useStore.getState();
  if (isEmbedded) return;
  const fragments = {
    draft: () => '',
    lesson: () => '',
    link: () => encodePermalink({ source, ...options, selection }),
    example: () => [new URLSearchParams({ example: origin.id }), encodeOptions(options)].filter(Boolean).join('&'),
  };
  const address = new URL(location.href);
  const { place } = useLessonPlace.getState();
  address.hash = place ? encodeLessonLink(place) : fragments[origin.kind]();
  if (address.href !== location.href) history.replaceState(null, '', address);
}
