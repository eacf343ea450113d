import type { ReactNode } from 'react';
import type { Pool } from '../../compiler/views/types.ts';
import type { Side } from '../../link/selection.ts';
import { useFocus } from '../../state/current-focus.ts';
import { liveAtPeak } from '../../state/peak.ts';
import { selectValue } from '../../state/picked-values.ts';
import { select } from '../../state/store.ts';
import type { Pane, Picture } from '../../worker/scene.ts';
import { MirText } from '../mir-text/MirText.tsx';
import { plural } from '../plural.ts';
import { describeLive } from '../registers/pressure-curve.ts';
import { ownerOf } from '../waves/owner.ts';

/** More values than this cannot be allocated anyway. */
const MOST_LISTED = 512;

export function ValueFacts({ picture, name }: { readonly picture: Picture; readonly name: string }): ReactNode {
  const { values, primary } = useFocus();
  const held = [...values[primary?.side ?? (values.after.size > 0 ? 'after' : 'before')]];
  const value = held.at(0);
  if (!value)
    return (
      <p className="why-hint">
        {name} takes no SGPR, VGPR or AGPR in {picture.stage.label}.
      </p>
    );
  const writes = new Set(held.flatMap(({ definitionRows }) => definitionRows)).size;
  const facts = [
    value.type,
    value.bank
      ? plural(value.dwords, value.bank === 'vcc' ? 'lane-mask SGPR' : value.bank.toUpperCase())
      : 'no bank yet',
    value.isDivergent !== undefined && (value.isDivergent ? 'divergent' : 'uniform'),
    plural(new Set(held.flatMap(({ useRows }) => useRows)).size, 'use'),
    writes > 1 && `written in ${writes} places`,
  ];
  return (
    <p className={`why-value bank-${value.bank ?? 'none'}`}>
      <code>{value.shortName}</code> {facts.filter(Boolean).join(' · ')}
    </p>
  );
}

interface PeakProps {
  readonly pane: Pane;
  readonly side: Side;
  readonly file: Pool;
}

export function PeakValues({ pane, side, file }: PeakProps): ReactNode {
  const { listing, title } = pane;
  const owner = ownerOf(pane);
  const { count, row } = listing.peak[file];
  const live = [...liveAtPeak(listing, file)].sort(([, a], [, b]) => b - a);
  return (
    <>
      <p className="why-reason">
        {title}: the peak is <b>{describeLive(count, file)}</b> ({owner.label}), at:
      </p>
      <p className="why-subject">
        <MirText text={listing.rows[row]?.text ?? ''} place={{ listing, side, row }} />
      </p>
      <ul className="peak-values" aria-label="Values live at the peak">
        {live.slice(0, MOST_LISTED).map(([value, registers], index) => (
          <li key={index}>
            <button
              className={`chip bank-${value.bank ?? 'none'}`}
              onClick={() => select(selectValue(listing, side, value))}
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
