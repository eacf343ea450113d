import type { ReactNode } from 'react';
import type { Pane } from '../../worker/scene.ts';
import { describeSpills } from './spills.ts';

/** Under a diagram: what is spilled, and what the figures assume. */
export function FigureNotes({ pane: { listing, assumptions, title } }: { readonly pane: Pane }): ReactNode {
  const spills = describeSpills(listing);
  return (
    <div className="figure-notes" role="note" aria-label={`Spills and assumptions: ${title}`} tabIndex={0}>
      {spills && <p>{spills}</p>}
      {assumptions.map((sentence) => (
        <p key={sentence} className="assumption">
          {sentence}
        </p>
      ))}
    </div>
  );
}

export function hasNotes({ listing, assumptions }: Pane): boolean {
  return assumptions.length > 0 || describeSpills(listing) !== undefined;
}
