// Monaco. This module and all that it imports load after the first diagrams show.
import * as monaco from 'monaco-editor/editor';
import EditorWorker from 'monaco-editor/editor/editor.worker?worker';
import './features.ts';
import { type ReactNode, useEffect, useRef } from 'react';
import { usePreferences } from '../../state/preferences.ts';
import { useIsDark } from '../shell/appearance.ts';
import { bindPaste } from './after-paste.ts';
import { registerAssistance } from './assistance.ts';
import { bindBrackets, bindHighlights, bindMarkers, bindSelection, bindText } from './bindings.ts';
import { bindEntering } from './entering.ts';
import { bindLanguage } from './language-choice.ts';
import { registerLanguage } from './language.ts';
import { registerNavigation } from './navigation.ts';
import { adoptPageTheme } from './themes.ts';

export const FONT_SIZE = 12;

globalThis.MonacoEnvironment = { getWorker: () => new EditorWorker() };
registerLanguage();
registerAssistance();
registerNavigation();

export const OPTIONS: monaco.editor.IStandaloneEditorConstructionOptions = {
  model: null,
  automaticLayout: true,
  fixedOverflowWidgets: true,
  fontFamily: getComputedStyle(document.documentElement).getPropertyValue('--mono'),
  lineHeight: 1.45,
  tabSize: 2,
  detectIndentation: false,
  wordWrap: 'on',
  wrappingIndent: 'indent',
  lineNumbersMinChars: 4,
  lineDecorationsWidth: 0,
  padding: { top: 6, bottom: 6 },
  minimap: { enabled: false },
  guides: { indentation: false },
  bracketPairColorization: { enabled: false },
  hideCursorInOverviewRuler: true,
  scrollbar: { verticalScrollbarSize: 8, alwaysConsumeMouseWheel: false, useShadows: false },
  scrollBeyondLastLine: false,
  overviewRulerBorder: false,
  renderLineHighlight: 'none',
  wordBasedSuggestions: 'off',
  // The list can lag behind the typing, so Enter ends the line unless an entry was chosen.
  suggest: { selectionMode: 'never' },
  unusualLineTerminators: 'off',
};

const BINDINGS = [
  bindText,
  bindLanguage,
  bindMarkers,
  bindSelection,
  bindHighlights,
  bindBrackets,
  bindEntering,
  bindPaste,
];

export default function CodeEditor({ name }: { readonly name: string }): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const instance = useRef<monaco.editor.IStandaloneCodeEditor>(null);
  const isDark = useIsDark();
  const textScale = usePreferences((preferences) => preferences.textScale);

  useEffect(() => {
    const editor = (instance.current = monaco.editor.create(host.current!, {
      ...OPTIONS,
      fontSize: FONT_SIZE * usePreferences.getState().textScale,
    }));
    const bindings = BINDINGS.map((bind) => bind(editor));
    return () => {
      for (const unbind of bindings) unbind();
      editor.dispose();
    };
  }, []);
  useEffect(
    () => instance.current?.updateOptions({ ariaLabel: `${name}. Enter starts editing, and Escape leaves.` }),
    [name],
  );
  useEffect(() => adoptPageTheme(isDark), [isDark]);
  useEffect(() => instance.current?.updateOptions({ fontSize: FONT_SIZE * textScale }), [textScale]);

  return <div ref={host} className="code-editor" />;
}
