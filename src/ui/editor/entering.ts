// Until one has entered an editor, Tab and a swipe belong to the page. Monaco never sees them, so the browser acts.
import * as monaco from 'monaco-editor/editor';

const ENTERED = 'data-entered';
const MODIFIERS = ['Shift', 'Control', 'Alt', 'Meta'];

export function markEntered(editor: monaco.editor.ICodeEditor): void {
  editor.getContainerDomNode().setAttribute(ENTERED, '');
}

export function bindEntering(editor: monaco.editor.IStandaloneCodeEditor): () => void {
  const host = editor.getContainerDomNode();
  const binding = new AbortController();
  const options = { capture: true, signal: binding.signal };
  const isEntered = (): boolean => host.hasAttribute(ENTERED);
  const enter = (): void => markEntered(editor);

  function onKey(event: KeyboardEvent): void {
    if (isEntered() || MODIFIERS.includes(event.key)) return;
    if (event.key === 'Tab') return event.stopPropagation();
    enter();
    if (event.key !== 'Enter' || event.altKey || event.ctrlKey || event.metaKey) return;
    event.stopPropagation();
    event.preventDefault();
  }
  function onTouch(event: TouchEvent): void {
    const { scrollHeight, clientHeight } = document.documentElement;
    if (!isEntered() && scrollHeight > clientHeight) event.stopPropagation();
  }
  host.addEventListener('keydown', onKey, options);
  for (const type of ['touchstart', 'touchmove', 'touchend'] as const)
    host.addEventListener(type, onTouch, { ...options, passive: true });
  // A tap ends in this event too, and a swipe does not.
  host.addEventListener('mousedown', enter, options);
  const listeners = [
    editor.onMouseDown(enter),
    // A visit to another window is no leaving.
    editor.onDidBlurEditorWidget(() => document.hasFocus() && host.removeAttribute(ENTERED)),
  ];
  // Once entered, Tab indents, so the keyboard needs another way out.
  editor.addCommand(
    monaco.KeyCode.Escape,
    () => (document.querySelector<HTMLElement>('.stage[aria-current]') ?? document.querySelector('select'))?.focus(),
    'editorTextFocus && !suggestWidgetVisible && !findWidgetVisible && !editorHasSelection && !editorHasMultipleSelections && !inSnippetMode && !referenceSearchVisible && !markersNavigationVisible',
  );
  return () => {
    binding.abort();
    for (const listener of listeners) listener.dispose();
  };
}
