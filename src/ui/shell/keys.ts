import type { PaneName } from '../../link/arrangement.ts';
import { toggleFilled, toggleFolded } from '../../state/arrangement.ts';
import { openFind } from '../../state/finding.ts';
import { moveStage, moveStep, select } from '../../state/store.ts';

const ACTIONS: Readonly<Partial<Record<string, () => void>>> = {
  '[': () => moveStage(-1),
  ']': () => moveStage(1),
  ',': () => moveStep(-1),
  '.': () => moveStep(1),
  '/': openFind,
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

function actionOf({ key, target, altKey, ctrlKey, metaKey }: KeyboardEvent): (() => void) | undefined {
  const isWithin = (selector: string): boolean => (target as Element).closest(selector) !== null;
  // Many layouts need AltGr or Option to type a bracket.
  if (metaKey || (ctrlKey && !altKey)) return key === 'f' && isWithin('.stage-pane') ? openFind : undefined;
  if (altKey && key === 'Enter') return fillOrReturn;
  if (isWithin('input:not([type=checkbox]), textarea, .monaco-editor')) return undefined;
  return /^[a-z]$/i.test(key) && (altKey || isWithin('select')) ? undefined : ACTIONS[key.toLowerCase()];
}

/** The keys of the whole page. They leave text fields and popovers alone. */
export function startKeys(): void {
  addEventListener('keydown', (event) => {
    const action = document.querySelector(':popover-open, dialog[open]') ? undefined : actionOf(event);
    if (action) event.preventDefault();
    action?.();
  });
}
