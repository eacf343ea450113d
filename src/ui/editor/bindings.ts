// Keeps Monaco and the store in step. Each binding returns its undoing; listeners on the editor go with the editor.
import * as monaco from 'monaco-editor/editor';
import { isAssemblyInstruction, REGISTER_TEXT } from '../../compiler/syntax/assembly/recognise.ts';
import type { Diagnostic } from '../../compiler/views/types.ts';
import { currentFocus } from '../../state/current-focus.ts';
import { editedText } from '../../state/long-log.ts';
import { enterText } from '../../state/pasting.ts';
import { selectInSource } from '../../state/picked-values.ts';
import { mirName, overlapsRegister } from '../../state/register-names.ts';
import { configure, select, type State, useStore } from '../../state/store.ts';
import { isLog } from '../../worker/scene.ts';
import { matchingBrackets } from './brackets.ts';
import { editorHandle } from './editor-handle.ts';
import { markEntered } from './entering.ts';
import { foldsIn } from './folds.ts';
import { putAway, takeOut } from './models.ts';

type Editor = monaco.editor.IStandaloneCodeEditor;
type Unbind = () => void;

const REGISTER = /[%$](?!(?:bb|ir|ir-block|subreg|stack|fixed-stack|const)\.)[\w-]+/g;
const ASSEMBLY_REGISTER = new RegExp(REGISTER_TEXT, 'g');
const MOST_MARKED = 500;

const SEVERITIES = {
  error: monaco.MarkerSeverity.Error,
  warning: monaco.MarkerSeverity.Warning,
  note: monaco.MarkerSeverity.Info,
};

export function rangeOf({ line, column, endColumn }: Diagnostic['span']): monaco.Range {
  return new monaco.Range(line, column, line, endColumn);
}

/** Calls `apply` now, and whenever what `watch` picks from the state changes. */
function follow(watch: (state: State) => unknown, apply: (state: State) => void): Unbind {
  let last = watch(useStore.getState());
  apply(useStore.getState());
  return useStore.subscribe((state) => {
    if (watch(state) === last) return;
    last = watch(state);
    apply(state);
  });
}

export function bindText(editor: Editor): Unbind {
  let known: Partial<Pick<State, 'source' | 'openCount' | 'origin'>> = {};
  let isApplying = false;
  const replace = (range: monaco.Range, text: string): void => {
    editor.pushUndoStop();
    editor.executeEdits('mirscope', [{ range, text }]);
    editor.pushUndoStop();
  };
  const fold = (): void => {
    if (foldsIn(editor.getModel()!.getLinesContent()).length === 0) return;
    // Folding scrolls to the cursor.
    void editor
      .getAction('editor.foldAllBlockComments')
      ?.run()
      .then(() => revealFocus(editor));
  };
  const apply = ({ source: whole, openCount, origin }: State): void => {
    const source = editedText(whole);
    const earlier = known;
    known = { source, openCount, origin };
    if (source === earlier.source && openCount === earlier.openCount) return;
    const isNewDocument = openCount !== earlier.openCount;
    isApplying = true;
    if (isNewDocument && earlier.origin) putAway(editor, earlier.origin, earlier.source!);
    const held = isNewDocument ? takeOut(editor, origin, source) : earlier.source;
    if (held !== source) replace(editor.getModel()!.getFullModelRange(), source);
    isApplying = false;
    fold();
  };
  editor.onDidChangeModelContent(({ changes }) => {
    if (isApplying) return;
    const source = editor.getValue();
    known = { ...known, source };
    enterText(source, changes[0]?.text ?? '');
  });
  editor.onDidPaste(({ range }) => range.endLineNumber > range.startLineNumber && fold());
  editorHandle.current = {
    replace: (span, text) => replace(rangeOf(span), text),
    goTo: (span) => {
      editor.setSelection(rangeOf(span));
      editor.revealLineInCenterIfOutsideViewport(span.line);
      editor.focus();
      markEntered(editor);
    },
  };
  apply(useStore.getState());
  const unsubscribe = useStore.subscribe(() => apply(useStore.getState()));
  return () => {
    unsubscribe();
    putAway(editor, known.origin!, known.source!);
  };
}

export function bindMarkers(editor: Editor): Unbind {
  return follow(
    (state) => state.latest,
    ({ latest }) => {
      const markers = (latest?.result.diagnostics ?? [])
        .slice(0, MOST_MARKED)
        .map(({ severity, message, span }) => ({ ...rangeOf(span), severity: SEVERITIES[severity], message }));
      for (const { label, outcome } of latest?.result.stages ?? []) {
        if (outcome.kind === 'done' || !outcome.line || outcome.line > editor.getModel()!.getLineCount()) continue;
        const column = editor.getModel()!.getLineFirstNonWhitespaceColumn(outcome.line);
        const range = rangeOf({
          line: outcome.line,
          column,
          endColumn: editor.getModel()!.getLineMaxColumn(outcome.line),
        });
        markers.push({
          ...range,
          severity: SEVERITIES[outcome.kind === 'rejected' ? 'error' : 'warning'],
          message: `${label}, ${outcome.kind}: ${outcome.message}`,
        });
      }
      monaco.editor.setModelMarkers(editor.getModel()!, 'mirscope', markers);
    },
  );
}

function registersOn(editor: Editor, line: number): { name: string; range: monaco.Range }[] {
  const text = editor.getModel()!.getLineContent(line);
  const isAssembly = isAssemblyInstruction(text);
  return [...text.matchAll(isAssembly ? ASSEMBLY_REGISTER : REGISTER)].map(({ 0: name, index }) => ({
    name: isAssembly ? mirName(name) : name,
    range: new monaco.Range(line, index + 1, line, index + 1 + name.length),
  }));
}

/** The cursor selects its line, or the register that was clicked, and brings its function on show. */
export function bindSelection(editor: Editor): Unbind {
  const listener = editor.onDidChangeCursorPosition(({ position, source, reason }) => {
    if (!editor.hasTextFocus() || reason === monaco.editor.CursorChangeReason.ContentFlush) return;
    const { latest, selection } = useStore.getState();
    const line = position.lineNumber;
    const isNavigating = reason === monaco.editor.CursorChangeReason.Explicit && editor.getSelection()?.isEmpty();
    // In a log, the functions take turns.
    const functions = isLog(latest?.result) ? [] : latest?.result.functions;
    const functionName = functions?.findLast((each) => each.line <= line)?.name;
    if (isNavigating && functionName !== undefined && functionName !== latest?.result.settings.functionName)
      configure({ functionName });
    const register =
      source === 'mouse'
        ? registersOn(editor, line).find(
            ({ range }) => range.containsPosition(position) && range.endColumn > position.column,
          )
        : undefined;
    if (register)
      select(
        selectInSource(editor.getModel()!.getLineContent(line), line, register.name, register.range.startColumn - 1),
      );
    else if (selection?.kind !== 'line' || selection.line !== line) select({ kind: 'line', line });
  });
  return () => listener.dispose();
}

export function bindHighlights(editor: Editor): Unbind {
  const decorations = editor.createDecorationsCollection();
  return follow(currentFocus, (state) => {
    const { selection, shown, latest } = state;
    const lineCount = shown === latest ? editor.getModel()!.getLineCount() : 0;
    const lines = currentFocus(state)
      .lines.filter((line) => line <= lineCount)
      .slice(0, MOST_MARKED);
    const overlaps = overlapsRegister(selection?.kind === 'register' ? selection.name : '');
    decorations.set(
      lines.flatMap((line) => [
        {
          range: new monaco.Range(line, 1, line, editor.getModel()!.getLineMaxColumn(line)),
          options: { isWholeLine: true, className: 'lit-line' },
        },
        ...registersOn(editor, line)
          .filter(({ name }) => overlaps(name))
          .map(({ range }) => ({ range, options: { className: 'lit-register' } })),
      ]),
    );
    if (lines.length > 0) revealFocus(editor);
  });
}

export function bindBrackets(editor: Editor): Unbind {
  const decorations = editor.createDecorationsCollection();
  const mark = (): void => {
    const [model, cursor] = [editor.getModel(), editor.hasTextFocus() && editor.getPosition()];
    const places = model && cursor ? matchingBrackets(model, { line: cursor.lineNumber, column: cursor.column }) : [];
    decorations.set(
      places.map(({ line, column }) => ({
        range: new monaco.Range(line, column, line, column + 1),
        options: { className: 'matched-bracket' },
      })),
    );
  };
  editor.onDidChangeCursorPosition(mark);
  editor.onDidChangeModelContent(mark);
  editor.onDidFocusEditorText(mark);
  editor.onDidBlurEditorText(mark);
  return () => decorations.clear();
}

function revealFocus(editor: Editor): void {
  const [line] = currentFocus(useStore.getState()).lines;
  const model = editor.getModel();
  if (!model || !line || line > model.getLineCount() || editor.hasTextFocus()) return;
  const range = new monaco.Range(line, 1, line, model.getLineMaxColumn(line));
  editor.revealRangeInCenterIfOutsideViewport(range, monaco.editor.ScrollType.Immediate);
}
