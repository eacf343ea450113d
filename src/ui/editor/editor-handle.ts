import type { Diagnostic } from '../../compiler/views/types.ts';

type Span = Diagnostic['span'];

/** What the rest of the page may ask of the editor, without loading it. */
interface EditorHandle {
  goTo(span: Span): void;
  replace(span: Span, text: string): void;
}

/** Empty until Monaco has loaded. */
export const editorHandle: { current?: EditorHandle } = {};
