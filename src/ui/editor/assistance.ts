// Hovers, completion and quick fixes in Monaco.
import * as monaco from 'monaco-editor/editor';
import type { Note } from '../../compiler/language/hover.ts';
import { occurrencesAround } from '../../compiler/language/symbols.ts';
import { askCompletion, askHover } from '../../state/language.ts';
import { useStore } from '../../state/store.ts';
import { rangeOf } from './bindings.ts';
import { areFixesCurrent } from './editor-handle.ts';
import { IR_LANGUAGE, LANGUAGE } from './language.ts';

/** Completion runs on the main thread as one types, so in a very long function it offers only the names nearby. */
const NEARBY_LINES = 300;

const { CompletionItemKind } = monaco.languages;

/** Monaco renders Markdown, and a title is the user's own text. */
function plain(text: string): string {
  return text.replace(/[^\w\s]|_/g, (character) => (character < '\u0080' ? `\\${character}` : character));
}

export function contentOf({ title, text }: Note): monaco.IMarkdownString {
  return { value: `**${plain(title)}**  \n${plain(text)}` };
}

const hovers: monaco.languages.HoverProvider = {
  async provideHover(model, { lineNumber, column }) {
    const hover = await askHover(model.getLineContent(lineNumber), column - 1);
    if (!hover) return undefined;
    return {
      range: new monaco.Range(lineNumber, hover.from + 1, lineNumber, hover.to + 1),
      contents: hover.notes.map(contentOf),
    };
  },
};

/** The registers and blocks that the function defines, each with the line that does so. */
function ownNames(model: monaco.editor.ITextModel, line: number): { text: string; detail: string }[] {
  const lines = model.getLinesContent();
  const definitions = occurrencesAround(lines, line, NEARBY_LINES).filter(
    ({ role, span }) => role === 'definition' && span.line !== line,
  );
  return [
    ...new Map(
      definitions.map(({ name, span }) => [name, { text: name, detail: lines[span.line - 1].trim() }]),
    ).values(),
  ];
}

const completions: monaco.languages.CompletionItemProvider = {
  triggerCharacters: ['%', '$', '@', ':', '('],
  async provideCompletionItems(model, { lineNumber, column }) {
    const lineStart = model.getLineContent(lineNumber).slice(0, column - 1);
    const completion = await askCompletion(lineStart);
    if (!completion) return undefined;
    const isOwnName = lineStart[completion.from] === '%' && completion.suggestions.length === 0;
    const range = new monaco.Range(lineNumber, completion.from + 1, lineNumber, column);
    const kind = isOwnName ? CompletionItemKind.Variable : CompletionItemKind.Keyword;
    const choices = isOwnName ? ownNames(model, lineNumber) : completion.suggestions;
    const suggestions = choices.map(({ text, detail }, rank) => ({
      label: text,
      insertText: text,
      sortText: String(rank).padStart(6, '0'),
      detail,
      kind,
      range,
    }));
    return { suggestions, incomplete: !isOwnName };
  },
};

const quickFixes: monaco.languages.CodeActionProvider = {
  provideCodeActions(model, range) {
    const state = useStore.getState();
    const diagnostics = areFixesCurrent(state) ? state.latest!.result.diagnostics : [];
    const actions = diagnostics.flatMap(({ span, fix }) => {
      if (!fix || span.line < range.startLineNumber || span.line > range.endLineNumber) return [];
      const textEdit = { range: rangeOf(fix.span), text: fix.text };
      return {
        title: fix.title,
        kind: 'quickfix',
        isPreferred: true,
        edit: { edits: [{ resource: model.uri, versionId: model.getVersionId(), textEdit }] },
      };
    });
    return { actions, dispose: () => undefined };
  },
};

export function registerAssistance(): void {
  monaco.languages.registerHoverProvider([LANGUAGE, IR_LANGUAGE], hovers);
  monaco.languages.registerCompletionItemProvider(LANGUAGE, completions);
  monaco.languages.registerCodeActionProvider([LANGUAGE, IR_LANGUAGE], quickFixes);
  monaco.editor.addKeybindingRule({
    keybinding: monaco.KeyCode.Tab,
    command: 'focusAndAcceptSuggestion',
    when: 'textInputFocus && suggestWidgetVisible && !suggestWidgetHasFocusedSuggestion',
  });
}
