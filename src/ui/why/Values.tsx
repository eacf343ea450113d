import type { ReactNode } from 'react';
import type { Listing, Pool, ValueView } from '../../compiler/views/types.ts';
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
import { LineLink, LineText } from './SourceLines.tsx';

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

/** Assembly does not show which operands are results, nor those that are read for the sake of what they keep. */
export function Accesses({ listing, row }: { readonly listing: Listing; readonly row: number }): ReactNode {
  const namesOf = (rows: 'useRows' | 'definitionRows'): string => {
    const names = listing.values.filter((value) => value[rows].includes(row)).map(({ shortName }) => shortName);
    return [...new Set(names)].join(', ') || 'none';
  };
  return (
    <p className="why-reason">
      Of the values in the diagram, it reads from <code>{namesOf('useRows')}</code> and writes{' '}
      <code>{namesOf('definitionRows')}</code>.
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
  const live = [...liveAtPeak(listing, file)];
  const groups = listing.source?.peak[file];
  return (
    <>
      <p className="why-reason">
        {title}: the peak is <b>{describeLive(count, file)}</b> ({owner.label}), at:
      </p>
      <p className="why-subject">
        <MirText text={listing.rows[row]?.text ?? ''} place={{ listing, side, row }} />
      </p>
      {groups ? (
        <ul className="peak-lines" aria-label="The peak by source line">
          {groups.slice(0, MOST_LISTED).map(({ line, variable, registers, holders }, index) => (
            <li key={index}>
              <b className={`chip bank-${file}`}>×{registers}</b>
              <span>
                {variable && <code className="variable">{variable}</code>}
                {line ? <LineLink line={line} /> : !variable && <span className="why-hint">no source line</span>}
                {line && <LineText line={line} />}
              </span>
              <details>
                <summary>{plural(holders.length, 'value')}</summary>
                <ValueList live={holders.map((holder) => live[holder])} listing={listing} side={side} />
              </details>
            </li>
          ))}
        </ul>
      ) : (
        <ValueList live={live} listing={listing} side={side} />
      )}
    </>
  );
}

interface ListProps {
  /** Each value with how many of its registers are live. */
  readonly live: readonly (readonly [ValueView, number])[];
  readonly listing: Listing;
  readonly side: Side;
}

function ValueList({ live, listing, side }: ListProps): ReactNode {
  return (
    <>
      <ul className="peak-values" aria-label="Values live at the peak">
        {live
          .toSorted(([, a], [, b]) => b - a)
          .slice(0, MOST_LISTED)
          .map(([value, registers], index) => (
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
                <span className="why-hint">
                  {listing.rows[value.segments[0].from].block === listing.blocks[0].number
                    ? 'live on entry'
                    : 'from an earlier block'}
                </span>
              )}
            </li>
          ))}
      </ul>
      {live.length > MOST_LISTED && <p className="why-hint">and {live.length - MOST_LISTED} more</p>}
    </>
  );
}
