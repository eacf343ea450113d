import type { Diagnostic } from '../../compiler/views/types.ts';
import type { State } from '../../state/store.ts';

type Span = Diagnostic['span'];

/** What the rest of the page may ask of the editor, without loading it. */
interface EditorHandle {
  goTo(span: Span): void;
  replace(span: Span, text: string): void;
}

/** A fix names a place in the text that was compiled, so it fits no other. */
export function areFixesCurrent({ latest, source }: State): boolean {
  return latest?.request.source === source;
}

/** Empty until Monaco has loaded. */
export const editorHandle: { current?: EditorHandle } = {};
