// After a paste, the editor and the results show the same function.
import type * as monaco from 'monaco-editor/editor';
import { currentFocus } from '../../state/current-focus.ts';
import { configure, select, useStore } from '../../state/store.ts';
import { isLog, type Scene } from '../../worker/scene.ts';

type Editor = monaco.editor.IStandaloneCodeEditor;

export function bindPaste(editor: Editor): () => void {
  let stopWaiting: (() => void) | undefined;
  editor.onDidPaste(({ range }) => {
    stopWaiting?.();
    if (range.startLineNumber === range.endLineNumber) return;
    const [source, cursor] = [useStore.getState().source, editor.getPosition()];
    const isWhole = editor.getModel()!.getValueInRange(range).trim() === source.trim();
    const lastLine = range.endLineNumber - (range.endColumn === 1 ? 1 : 0);
    const settle = (): void => {
      const state = useStore.getState();
      const hasMovedOn = state.source !== source || !cursor?.equals(editor.getPosition()!);
      if (!hasMovedOn && (state.isCompiling || !state.latest)) return;
      stopWaiting?.();
      if (!hasMovedOn) (isWhole ? followResults : followEditor)(state.latest!, lastLine, editor);
    };
    stopWaiting = useStore.subscribe(settle);
    settle();
  });
  return () => stopWaiting?.();
}

/** Undefined in a log, whose functions take turns. */
function functionAt({ result }: Scene, line: number): string | undefined {
  return isLog(result) ? undefined : result.functions.findLast((each) => each.line <= line)?.name;
}

/** A part of a file was pasted: that is what the user is working on. */
function followEditor(scene: Scene, line: number): void {
  const functionName = functionAt(scene, line);
  if (functionName !== undefined && functionName !== scene.result.settings.functionName) configure({ functionName });
}

/** A whole file was pasted, which leaves the cursor at its end, whatever function is on show. */
function followResults(scene: Scene, lastLine: number, editor: Editor): void {
  const { functions, settings } = scene.result;
  const start = functions.find(({ name }) => name === settings.functionName)?.line;
  if (start === undefined || !scene.picture) return;
  const firstLine = scene.picture.panes.after.listing.rows.find(({ lines }) => lines.length > 0)?.lines[0] ?? start;
  if (functionAt(scene, lastLine) !== settings.functionName) editor.setPosition({ lineNumber: firstLine, column: 1 });
  select(undefined);
  editor.revealLineInCenterIfOutsideViewport(currentFocus(useStore.getState()).lines[0] ?? firstLine);
}
