// What can be said where no rule is known: what the pass is for, and what differs.
import type { ReactNode } from 'react';
import type { Place } from '../../state/focus.ts';
import type { Picture, RowLink } from '../../worker/scene.ts';
import { describeSpill, spillsByRow } from '../registers/spills.ts';

const FATES: Readonly<Record<RowLink['kind'], string>> = {
  same: 'Both sides have this instruction.',
  changed: 'Both sides seem to have this, with other operands, flags or form.',
  rewritten: 'The marked instructions on the right seem to replace those on the left.',
  folded: 'This seems to be folded into another instruction.',
  added: 'Nothing on the left was matched with this.',
  removed: 'Nothing on the right was matched with this.',
};

export function PassSummary({ picture: { kind, stage, panes, inferred } }: { readonly picture: Picture }): ReactNode {
  const isOnePass = kind === 'input' || panes.before.title.startsWith('Before ');
  return (
    <>
      <p className="why-reason">
        {isOnePass ? (
          <>
            <b>{stage.label}.</b> {stage.purpose}
          </>
        ) : (
          <b>
            {panes.before.title} → {panes.after.title}
          </b>
        )}
      </p>
      <ul className="why-changes" aria-label="What changed">
        {inferred?.map((sentence) => (
          <li key={sentence}>{sentence}</li>
        ))}
      </ul>
    </>
  );
}

export function InferredFate({ picture, place }: { readonly picture: Picture; readonly place: Place }): ReactNode {
  const link = picture.links.find((each) => each[place.side] === place.row);
  const spill = spillsByRow(picture.panes[place.side].listing).get(place.row);
  return (
    <p className="why-reason">
      {spill && `This is a ${describeSpill(spill)}. `}
      {link && FATES[link.kind]}
    </p>
  );
}
