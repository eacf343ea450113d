// Lanes across and registers down.
import { memo, type ReactNode } from 'react';
import { usePlayer } from '../../state/player.ts';
import { classes } from '../classes.ts';
import { plural } from '../plural.ts';
import type { Dword } from './frame.ts';
import { describeValue, formatValue, isDefined, type Notation } from './numbers.ts';

const MOST_ROWS = 128;

interface Columns {
  readonly exec: string;
  readonly lane: number;
  readonly notation: Notation;
}

export function LaneGrid({ rows, ...columns }: Columns & { readonly rows: readonly Dword[] }): ReactNode {
  const shown = rows.filter(({ isWritten }, index) => index < MOST_ROWS || isWritten);
  return (
    <>
      <table className="lane-grid">
        <thead>
          <tr>
            <th scope="col">lane</th>
            {[...columns.exec].map((bit, lane) => (
              <th
                key={lane}
                scope="col"
                className={classes(bit === '0' && 'is-inactive')}
                aria-label={bit === '0' ? `${lane}, inactive` : undefined}
                aria-current={lane === columns.lane || undefined}
                onClick={() => usePlayer.setState({ lane })}
              >
                {lane}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map((row) => (
            <LaneRow key={row.name} {...row} {...columns} />
          ))}
        </tbody>
      </table>
      {shown.length < rows.length && (
        <p className="track-more">and {plural(rows.length - shown.length, 'more register')}</p>
      )}
    </>
  );
}

const LaneRow = memo(function LaneRow({
  name,
  bank,
  values,
  kind,
  isWritten,
  isSpoilt,
  exec,
  lane,
  notation,
}: Dword & Columns): ReactNode {
  return (
    <tr className={classes(`bank-${bank}`, isWritten && 'is-written', isSpoilt && 'is-spoilt')} data-register={name}>
      <th scope="row" title={isSpoilt ? 'Copied from a register that was already overwritten' : undefined}>
        {name}
        {isSpoilt && ' ✕'}
      </th>
      {values.map((hex, each) => (
        <td
          key={each}
          className={classes(
            exec[each] === '0' && 'is-inactive',
            each === lane && 'is-picked',
            !isDefined(hex) && 'is-undefined',
          )}
          title={describeValue(hex, kind)}
        >
          {formatValue(hex, notation, kind)}
        </td>
      ))}
    </tr>
  );
});
