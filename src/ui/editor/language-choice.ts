// The editor's language follows what the text is, whatever its file was called.
import * as monaco from 'monaco-editor/editor';
import { isIrText } from '../../compiler/language/ir-text.ts';
import { useStore } from '../../state/store.ts';
import { IR_LANGUAGE, LANGUAGE } from './language.ts';

let irLanguage: Promise<void> | undefined;

/** Bind it after the text, so that a new document has its model. */
export function bindLanguage(editor: monaco.editor.IStandaloneCodeEditor): () => void {
  const choose = (source: string): void => {
    const language = isIrText(source) ? IR_LANGUAGE : LANGUAGE;
    if (language === IR_LANGUAGE)
      irLanguage ??= import('./ir-language.ts').then(
        ({ registerIrLanguage }) => registerIrLanguage(),
        // The text is only plainer without it, and the next edit tries again.
        () => (irLanguage = undefined),
      );
    monaco.editor.setModelLanguage(editor.getModel()!, language);
  };
  choose(useStore.getState().source);
  return useStore.subscribe(({ source, openCount }, previous) => {
    if (source !== previous.source || openCount !== previous.openCount) choose(useStore.getState().source);
  });
}
