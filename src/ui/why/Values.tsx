import type { ReactNode } from 'react';
import type { RegisterFile } from '../../compiler/views/types.ts';
import { useFocus } from '../../state/current-focus.ts';
import { liveAtPeak } from '../../state/peak.ts';
import { select } from '../../state/store.ts';
import type { Pane, Picture } from '../../worker/scene.ts';
import { MirText } from '../mir-text/MirText.tsx';
import { plural } from '../plural.ts';

/** More values than this cannot be allocated anyway. */
const MOST_LISTED = 512;

export function ValueFacts({ picture, name }: { readonly picture: Picture; readonly name: string }): ReactNode {
  const { values } = useFocus();
  const candidates = [...values.after, ...values.before];
  const value = candidates.find((each) => each.name === name) ?? candidates.at(0);
  if (!value)
    return (
      <p className="why-hint">
        {name} takes no SGPR, VGPR or AGPR in {picture.stage.label}.
      </p>
    );
  const facts = [
    value.type,
    value.bank
      ? plural(value.dwords, value.bank === 'vcc' ? 'lane-mask SGPR' : value.bank.toUpperCase())
      : 'no bank yet',
    value.isDivergent !== undefined && (value.isDivergent ? 'divergent' : 'uniform'),
    plural(value.useRows.length, 'use'),
  ];
  return (
    <p className={`why-value bank-${value.bank ?? 'none'}`}>
      <code>{value.shortName}</code> {facts.filter(Boolean).join(' · ')}
    </p>
  );
}

export function PeakValues({
  pane: { listing, title },
  file,
}: {
  readonly pane: Pane;
  readonly file: RegisterFile;
}): ReactNode {
  const { count, row } = listing.peak[file];
  const live = [...liveAtPeak(listing, file)].sort(([, a], [, b]) => b - a);
  return (
    <>
      <p className="why-reason">
        {title}, the peak is <b>{plural(count, `live ${file.toUpperCase()}`)}</b>, at:
      </p>
      <p className="why-subject">
        <MirText text={listing.rows[row]?.text ?? ''} listing={listing} />
      </p>
      <ul className="peak-values" aria-label="Values live at the peak">
        {live.slice(0, MOST_LISTED).map(([value, registers], index) => (
          <li key={index}>
            <button
              className={`chip bank-${value.bank}`}
              onClick={() => select({ kind: 'register', name: value.name })}
            >
              <b>{value.shortName}</b> ×{registers}
            </button>
            {value.definitionRows.length > 0 ? (
              <MirText text={listing.rows[value.definitionRows[0]].text} />
            ) : (
              <span className="why-hint">live on entry</span>
            )}
          </li>
        ))}
      </ul>
      {live.length > MOST_LISTED && <p className="why-hint">and {live.length - MOST_LISTED} more</p>}
    </>
  );
}
