// Saves the draft on show as it changes, and keeps it safe from other tabs.
import { encodeStoredOptions } from '../link/permalink.ts';
import { isChangedElsewhere, refreshShelf, shelve, useShelf } from './draft-shelf.ts';
import { isDraftKey, readDraft } from './drafts.ts';
import { dismiss, notify } from './notices.ts';
import { writeStored } from './storage.ts';
import { type State, useStore } from './store.ts';

/** Names the draft that this tab shows, so that a reload finds it among those of other tabs. */
export const TAB_DRAFT_KEY = 'mirscope.tab';

const SAVE_DELAY_MILLISECONDS = 300;

let pending: State | undefined;

export function startAutosave(): void {
  useStore.subscribe((state, previous) => {
    if (state.source === previous.source && state.options === previous.options) return;
    if (state.openCount !== previous.openCount) saveNow();
    if (state.origin.kind !== 'draft') return;
    // A new draft is listed at once, but not within the keystroke that made it.
    if (state.origin.id !== previous.origin.id) setTimeout(saveNow);
    else if (!pending) setTimeout(saveNow, SAVE_DELAY_MILLISECONDS);
    pending = state;
  });
  useShelf.subscribe(({ unsaved }, previous) => {
    if (unsaved.length === 0 && previous.unsaved.length > 0) dismiss('storage');
    if (unsaved.length === 0 || previous.unsaved.length > 0) return;
    const message =
      'The browser’s storage is full or blocked, so your draft lasts only while this tab is open. Use Export or Share to keep it.';
    notify({ topic: 'storage', tone: 'error', message });
  });
  addEventListener('storage', ({ key }) => {
    if (key !== null && !isDraftKey(key)) return;
    const state = useStore.getState();
    const { kind, id } = state.origin;
    if (kind === 'draft' && (isChangedElsewhere(id) || !readDraft(id))) pending = state;
    saveNow();
    refreshShelf();
  });
  addEventListener('pagehide', saveNow);
  document.addEventListener('visibilitychange', saveNow);
  addEventListener('beforeunload', (event) => {
    saveNow();
    if (useShelf.getState().unsaved.length > 0) event.preventDefault();
  });
}

export function saveNow(): void {
  if (!pending) return;
  const { origin, source, options } = pending;
  pending = undefined;
  const id = shelve({
    id: origin.id,
    title: origin.title,
    source,
    options: encodeStoredOptions(options),
    savedAt: Date.now(),
  });
  if (useStore.getState().origin.id !== origin.id) return;
  writeStored(TAB_DRAFT_KEY, id, 'sessionStorage');
  if (id !== origin.id) useStore.setState({ origin: { ...origin, id } });
}
