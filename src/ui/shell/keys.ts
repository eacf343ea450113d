import { moveStage, moveStep, select } from '../../state/store.ts';

const ACTIONS: Readonly<Partial<Record<string, () => void>>> = {
  '[': () => moveStage(-1),
  ']': () => moveStage(1),
  ',': () => moveStep(-1),
  '.': () => moveStep(1),
  Escape: () => select(undefined),
};

/** The keys that work anywhere but in a text field or a popover. */
export function startKeys(): void {
  addEventListener('keydown', (event) => {
    // Many layouts need AltGr or Option to type a bracket.
    const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey);
    const isTyping = (event.target as Element).closest('input:not([type=checkbox]), textarea, .monaco-editor');
    if (isShortcut || isTyping || document.querySelector(':popover-open')) return;
    const action = ACTIONS[event.key];
    if (action) event.preventDefault();
    action?.();
  });
}
