import type { ReactNode } from 'react';
import { withoutDebugValues } from '../../state/debug-values.ts';
import { editSource, useStore } from '../../state/store.ts';

export function DebugValueOffer(): ReactNode {
  const source = useStore((state) => state.source);
  const rest = withoutDebugValues(source);
  if (rest === source) return null;
  return (
    <button
      title="Removes the debug values from the text, and keeps the source lines. Undo in the editor brings them back."
      onClick={() => editSource(rest)}
    >
      Go on without them
    </button>
  );
}
