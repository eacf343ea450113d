// Keeps the address and the tab's history in step with what is on show.
import * as v from 'valibot';
import { EXAMPLES } from '../examples/index.ts';
import { decodeArrangement, encodeArrangement } from '../link/arrangement.ts';
import { decodeLessonLink, encodeLessonLink } from '../link/lesson-link.ts';
import { isOpenedByCommand } from '../link/opened-file.ts';
import { decodeExampleOptions, decodePermalink, encodeExampleOptions, encodePermalink } from '../link/permalink.ts';
import { isLog } from '../worker/scene.ts';
import { arrange, arrangementOf } from './arrangement.ts';
import { saveNow, TAB_DRAFT_KEY } from './autosave.ts';
import { openDraft, openExample } from './documents.ts';
import { useShelf } from './draft-shelf.ts';
import type { Draft } from './drafts.ts';
import { goToLesson, useLessonPlace } from './lesson-place.ts';
import { dismiss, messageOf, notify } from './notices.ts';
import { readStored } from './storage.ts';
import { openDocument, useStore } from './store.ts';

const ADDRESS_DELAY_MILLISECONDS = 250;
const IN_ADDRESS = ['origin', 'options', 'panel', 'filled', 'folded'] as const;

/** A draft has no address, so its entry in the history names it. */
const DraftEntry = v.object({ draft: v.string() });

export function startAddress(): void {
  const draft =
    draftOfEntry(history.state) ??
    shelved(readStored(TAB_DRAFT_KEY, 'sessionStorage')) ??
    useShelf.getState().drafts[0];
  if (!openAddress(location.hash.slice(1))) {
    if (isOpenedByCommand(location.pathname) && !draftOfEntry(history.state)) awaitOpenedFile();
    else showDraftOrOpening(draft);
    history.replaceState(entryState(), '');
  }
  // Unlike `hashchange`, this also comes between two drafts.
  addEventListener('popstate', followHistory);
  // Later, once the lessons have opened their step or given the editor back.
  useLessonPlace.subscribe(() => queueMicrotask(updateAddress));
  // No pane may cover the lessons as they open.
  useLessonPlace.subscribe(
    ({ place }, previous) => !place !== !previous.place && useStore.setState({ filled: undefined }),
  );

  let timer: ReturnType<typeof setTimeout> | undefined;
  useStore.subscribe((state, previous) => {
    if (IN_ADDRESS.every((key) => state[key] === previous[key])) return;
    clearTimeout(timer);
    // A reload straight after the first keystroke must find the draft. Otherwise wait: browsers ration `replaceState`.
    if (state.origin !== previous.origin) updateAddress();
    else timer = setTimeout(updateAddress, ADDRESS_DELAY_MILLISECONDS);
  });
}

function awaitOpenedFile(): void {
  openDocument({ kind: 'file', id: '', title: 'Opening…' }, '');
}

function shelved(id: unknown): Draft | undefined {
  return useShelf.getState().drafts.find((draft) => draft.id === id);
}

function draftOfEntry(state: unknown): Draft | undefined {
  return v.is(DraftEntry, state) ? shelved(state.draft) : undefined;
}

function entryState(): v.InferOutput<typeof DraftEntry> | null {
  const { kind, id } = useStore.getState().origin;
  return kind === 'draft' ? { draft: id } : null;
}

function showDraftOrOpening(draft: Draft | undefined): void {
  if (!draft) openExample(EXAMPLES[0].id);
  else if (draft.id !== entryState()?.draft) openDraft(draft);
}

function followHistory({ state }: PopStateEvent): void {
  // Saving and opening rewrite the address, so it is read first.
  const query = location.hash.slice(1);
  saveNow();
  const draft = draftOfEntry(state);
  if (query === '') {
    dismiss('open');
    useStore.setState({ isEmbedded: false });
    goToLesson(undefined);
  }
  // A draft may have stood beside the list of lessons, or under a link that did not open.
  if (draft || query === '') showDraftOrOpening(draft);
  openAddress(query);
}

/** False if that opened no document. A lesson opens its own, once it has loaded. */
function openAddress(query: string): boolean {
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
      const { source, embed, panel, filled, folded, ...options } = link;
      openDocument({ kind: 'link', id: '', title: 'Shared link' }, source, options);
    } else if (example !== null)
      openExample(example, decodeExampleOptions(query, EXAMPLES.find(({ id }) => id === example)?.source));
    arrange(decodeArrangement(query));
    return true;
  } catch (error) {
    notify({ topic: 'open', tone: 'error', message: messageOf(error) });
    return false;
  }
}

/** The address follows an example or a link until it is edited. A draft has none. */
function updateAddress(): void {
  const state = useStore.getState();
  const { origin, source, options, selection, isEmbedded, shown } = state;
  if (isEmbedded) return;
  const arrangement = arrangementOf(state, isLog(shown?.result) && !options.stage ? 'passes' : 'registers');
  const fragments = {
    draft: () => '',
    lesson: () => '',
    file: () => '',
    log: () => '',
    link: () => encodePermalink({ source, ...options, selection, ...arrangement }),
    example: () =>
      [new URLSearchParams({ example: origin.id }), encodeExampleOptions(options), encodeArrangement(arrangement)]
        .filter(Boolean)
        .join('&'),
  };
  const address = new URL(location.href);
  const { place } = useLessonPlace.getState();
  address.hash = place ? encodeLessonLink(place) : fragments[origin.kind]();
  history.replaceState(entryState(), '', address);
}
