// Settings belong to a file, so another file that is pasted over the whole text starts without them.
import { isLongLog } from './long-log.ts';
import { editSource, openDocument, type State, useStore } from './store.ts';

/** What tells a file from another version of itself: its commands, its functions and its GPU. */
const OUTLINE = /\bllc[ -].*|^name:.*|^define [^@\n]*@[^(\n]*|"target-cpu"="[^"\n]*"/gm;

/** The settings of the files that the open document has held, by outline, so that undoing a paste brings them back. */
const replaced = new Map<string, { options: State['options']; title: string }>();
let replacedIn = 0;

function outlineOf(source: string): string {
  return (source.match(OUTLINE) ?? []).map((part) => part.trim()).join('\n');
}

/** The draft that it was pasted over stays as it was. */
export function openPastedLog(source: string): void {
  openDocument({ kind: 'log', id: '', title: 'Pasted log' }, source);
}

/** For an edit in the editor. `inserted` is what was typed or pasted. */
export function enterText(source: string, inserted: string): void {
  // Not while the editor is in the middle of its change.
  if (isLongLog(source)) return queueMicrotask(() => openPastedLog(source));
  const earlier = useStore.getState();
  editSource(source);
  // A lesson's settings are its step's.
  if (earlier.origin.kind === 'lesson' || source.trim() !== inserted.trim()) return;

  if (replacedIn !== earlier.openCount) replaced.clear();
  replacedIn = earlier.openCount;
  const [from, to] = [outlineOf(earlier.source), outlineOf(source)];
  const wasEmpty = earlier.source.trim() === '';
  // Settings that were chosen in an empty editor are meant for what comes.
  if (wasEmpty ? Object.values(earlier.options).some((value) => value !== undefined) : from === to) return;

  const { origin } = useStore.getState();
  if (!wasEmpty) replaced.set(from, { options: { ...earlier.options, step: undefined }, title: origin.title });
  const { options = {}, title = wasEmpty ? origin.title : '' } = replaced.get(to) ?? {};
  useStore.setState({ options, origin: { ...origin, title }, selection: undefined });
}
