import type { PaneName } from '../../link/arrangement.ts';
import { toggleFilled, toggleFolded } from '../../state/arrangement.ts';
import { moveStage, moveStep, select } from '../../state/store.ts';

const ACTIONS: Readonly<Partial<Record<string, () => void>>> = {
  '[': () => moveStage(-1),
  ']': () => moveStage(1),
  ',': () => moveStep(-1),
  '.': () => moveStep(1),
  f: fillOrReturn,
  w: () => toggleFolded('why'),
  escape: () => (document.querySelector('.slot.is-filled') ? fillOrReturn() : select(undefined)),
};

/** Of the pane with the keyboard's focus, or else the one under the pointer. */
function fillOrReturn(): void {
  const slot = ['.is-filled', ':focus-within', ':hover']
    .map((state) => document.querySelector<HTMLElement>(`.slot${state}`))
    .find(Boolean);
  toggleFilled((slot?.dataset.pane as PaneName | undefined) ?? 'instructions');
}

/** The keys that work anywhere but in a text field or a popover. Alt+Enter works in a text field too. */
export function startKeys(): void {
  addEventListener('keydown', (event) => {
    // Many layouts need AltGr or Option to type a bracket.
    const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey);
    if (isShortcut || document.querySelector(':popover-open, dialog[open]')) return;
    const target = event.target as Element;
    const isLetter = /^[a-z]$/i.test(event.key);
    const isTyping =
      target.closest('input:not([type=checkbox]), textarea, .monaco-editor') ??
      (isLetter && (event.altKey || target.closest('select')));
    const action =
      event.altKey && event.key === 'Enter' ? fillOrReturn : isTyping ? undefined : ACTIONS[event.key.toLowerCase()];
    if (action) event.preventDefault();
    action?.();
  });
}
