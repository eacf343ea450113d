// The drafts that this tab knows of. It holds on to those that storage refused, and keeps clear of other tabs' work.
import { create } from 'zustand';
import { type Draft, newDraftId, readDraft, readDrafts, removeDraft, writeDraft } from './drafts.ts';
import { notify, when } from './notices.ts';
import { useStore } from './store.ts';

interface Shelf {
  /** Newest first. */
  readonly drafts: readonly Draft[];
  /** The ids of the drafts whose latest text exists only in this tab's memory. */
  readonly unsaved: readonly string[];
}

export const useShelf = create<Shelf>(() => ({ drafts: readDrafts(), unsaved: [] }));

/** Returns the id under which it was kept: a new one if another tab has changed the draft since this one read it. */
export function shelve(draft: Draft): string {
  const { drafts, unsaved } = useShelf.getState();
  const id = isChangedElsewhere(draft.id) ? newDraftId() : draft.id;
  const kept = { ...draft, id };
  const others = unsaved.filter((each) => each !== draft.id);
  useShelf.setState({
    drafts: [kept, ...drafts.filter((each) => each.id !== draft.id)],
    unsaved: writeDraft(kept) ? others : [...others, id],
  });
  if (id !== draft.id) refreshShelf();
  return id;
}

/** For text that another tab saved unseen by this one, which is about to save over it. */
export function rescue(source: string, title: string): void {
  const id = shelve({
    id: newDraftId(),
    title: `${title}, from another tab`,
    source,
    options: '',
    savedAt: Date.now(),
  });
  const message = 'Another tab had other code here. It is now among your drafts.';
  notify({ topic: 'tabs', tone: 'info', message, until: when(useStore, ({ origin }) => origin.id === id) });
}

/** The text that this tab last read from or wrote to storage is in `drafts`, unless the write was refused. */
export function isChangedElsewhere(id: string): boolean {
  const { drafts, unsaved } = useShelf.getState();
  const [known, stored] = [drafts.find((draft) => draft.id === id), readDraft(id)];
  if (!known || !stored) return false;
  return unsaved.includes(id) ? stored.savedAt > known.savedAt : stored.source !== known.source;
}

/** Takes in what other tabs have saved. */
export function refreshShelf(): void {
  const { drafts, unsaved } = useShelf.getState();
  const inMemory = drafts.filter(({ id }) => unsaved.includes(id));
  useShelf.setState({ drafts: [...inMemory, ...readDrafts().filter(({ id }) => !unsaved.includes(id))] });
}

export function unshelve(id: string): void {
  removeDraft(id);
  useShelf.setState(({ drafts, unsaved }) => ({
    drafts: drafts.filter((draft) => draft.id !== id),
    unsaved: unsaved.filter((each) => each !== id),
  }));
}
