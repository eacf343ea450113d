// A source file, to be read and not edited. It shares the selection, and says how much of the peak each line holds.
import * as monaco from 'monaco-editor/editor';
import { type ReactNode, useEffect, useRef } from 'react';
import { usePreferences } from '../../state/preferences.ts';
import { sourceMarksOf } from '../../state/source-marks.ts';
import { select, type State, useStore } from '../../state/store.ts';
import { describeLive } from '../registers/pressure-curve.ts';
import { FONT_SIZE, OPTIONS } from './CodeEditor.tsx';
import { bindEntering } from './entering.ts';

const LANGUAGE = 'program';

monaco.languages.register({ id: LANGUAGE });
monaco.languages.setMonarchTokensProvider(LANGUAGE, {
  tokenizer: {
    root: [
      [/\/\/.*|\/\*.*?\*\/|#\s.*/, 'comment'],
      [/"[^"]*"/, 'string'],
      [/#\w+|(?:__\w+__|if|else|for|while|do|switch|case|return|break|continue|def|in|kernel|const)\b/, 'keyword'],
      [/\d[\w.]*/, 'number'],
      [/\w+/, ''],
    ],
  },
});

interface Props {
  /** As the code names it. */
  readonly name: string;
  readonly text: string;
}

export default function SourceViewer({ name, text }: Props): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const instance = useRef<monaco.editor.IStandaloneCodeEditor>(null);
  const textScale = usePreferences((preferences) => preferences.textScale);

  useEffect(() => {
    const model = monaco.editor.createModel('', LANGUAGE);
    const editor = (instance.current = monaco.editor.create(host.current!, {
      ...OPTIONS,
      model,
      readOnly: true,
      folding: false,
      lineDecorationsWidth: 8,
      ariaLabel: 'Source file, read only. Press Escape to leave it.',
    }));
    const unbind = bindEntering(editor);
    editor.onDidChangeCursorPosition(({ position, reason }) => {
      if (editor.hasTextFocus() && reason === monaco.editor.CursorChangeReason.Explicit)
        select({ kind: 'source', file: name, line: position.lineNumber });
    });
    return () => {
      unbind();
      editor.dispose();
      model.dispose();
    };
  }, [name]);

  useEffect(() => {
    const editor = instance.current!;
    const view = editor.saveViewState();
    editor.setValue(text);
    editor.restoreViewState(view);
    const decorations = editor.createDecorationsCollection();
    mark(editor, decorations, useStore.getState(), name);
    return useStore.subscribe((state, previous) => {
      if (state.shown !== previous.shown || state.selection !== previous.selection)
        mark(editor, decorations, state, name);
    });
  }, [name, text]);
  useEffect(() => instance.current?.updateOptions({ fontSize: FONT_SIZE * textScale }), [name, textScale]);

  return <div ref={host} className="source-viewer" />;
}

function mark(
  editor: monaco.editor.IStandaloneCodeEditor,
  decorations: monaco.editor.IEditorDecorationsCollection,
  state: State,
  name: string,
): void {
  const model = editor.getModel()!;
  const { lit, shares, pool } = sourceMarksOf(state, name);
  const exists = (line: number): boolean => line <= model.getLineCount();
  const rangeOf = (line: number): monaco.Range => new monaco.Range(line, 1, line, model.getLineMaxColumn(line));
  decorations.set([
    ...lit
      .filter(exists)
      .map((line) => ({ range: rangeOf(line), options: { isWholeLine: true, className: 'lit-line' } })),
    ...[...shares]
      .filter(([line]) => exists(line))
      .map(([line, registers]) => ({
        range: rangeOf(line),
        options: {
          showIfCollapsed: true,
          after: {
            content: `${describeLive(registers, pool)} at the peak`.replaceAll(' ', '\xa0'),
            inlineClassName: `peak-share bank-${pool}`,
          },
        },
      })),
  ]);
  const first = lit.find(exists);
  if (first && !editor.hasTextFocus())
    editor.revealRangeInCenterIfOutsideViewport(rangeOf(first), monaco.editor.ScrollType.Immediate);
}
