// Each draft and lesson step keeps its Monaco model, and with it its undo history, while others are on show.
import * as monaco from 'monaco-editor/editor';
import type { Origin } from '../../state/store.ts';
import { LANGUAGE } from './language.ts';

type Editor = monaco.editor.IStandaloneCodeEditor;

interface Kept {
  readonly model: monaco.editor.ITextModel;
  readonly view: monaco.editor.ICodeEditorViewState | null;
  /** As the store had it: a model evens out line ends. */
  readonly source: string;
}

const MOST_KEPT = 20;

/** By the origin's id, oldest first. */
const kept = new Map<string, Kept>();

/** Call it before the editor is given another document, or disposed of. */
export function putAway(editor: Editor, { kind, id }: Origin, source: string): void {
  const model = editor.getModel()!;
  const hasHistory = (kind === 'draft' || kind === 'lesson') && (model.canUndo() || model.canRedo());
  // With no history to keep, the model goes once the editor has let go of it.
  if (!hasHistory) return queueMicrotask(() => model.dispose());
  monaco.editor.setModelMarkers(model, 'mirscope', []);
  kept.set(id, { model, view: editor.saveViewState(), source });
  if (kept.size <= MOST_KEPT) return;
  const [[oldestId, oldest]] = kept;
  kept.delete(oldestId);
  oldest.model.dispose();
}

/** Gives the editor the document's model. Returns the text in it, which another tab may have made out of date. */
export function takeOut(editor: Editor, { id }: Origin, source: string): string {
  const found = kept.get(id);
  kept.delete(id);
  editor.setModel(found?.model ?? monaco.editor.createModel(source, LANGUAGE));
  if (found) editor.restoreViewState(found.view);
  return found?.source ?? source;
}
