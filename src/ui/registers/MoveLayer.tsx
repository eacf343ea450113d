// Arrows over the bars: a tuple copy on the left, and the moves that it became on the right.
import { range } from 'd3-array';
import type { ReactNode } from 'react';
import type { TupleCopy } from '../../compiler/views/types.ts';
import { middleOf, type Plot } from './plot.ts';
import { columnOf } from './register-layout.ts';

const SMALLEST_ROW = 5;
const SMALLEST_NUMBERED_ROW = 11;

export function MoveLayer({ plot, copies }: { readonly plot: Plot; readonly copies: readonly TupleCopy[] }): ReactNode {
  if (plot.rowHeight < SMALLEST_ROW || copies.length === 0) return null;
  const rowOf = new Map(range(...plot.visible).map((row) => [plot.listing.rows[row].id, row]));
  const arrows = copies.flatMap((copy) =>
    plot.side === 'before' ? [{ ...copy, order: 0 }] : copy.moves.map((move, index) => ({ ...move, order: index + 1 })),
  );
  return arrows.map(({ instruction, from, to, order }, index) => {
    const row = rowOf.get(instruction);
    if (row === undefined) return null;
    const [start, end] = [from, to].map((slice) => plot.x((columnOf(plot.layout, slice) ?? NaN) + slice.count / 2));
    if (Number.isNaN(start + end) || start === end) return null;
    const direction = Math.sign(end - start);
    const radius =
      order > 0 && plot.rowHeight >= SMALLEST_NUMBERED_ROW && Math.abs(end - start) >= 12
        ? Math.min(7, plot.rowHeight / 2)
        : 0;
    return (
      <g key={index} className="move" transform={`translate(0,${middleOf(plot, row)})`}>
        <path className="move-line" d={`M${start},0H${end - 3 * direction}`} />
        <path className="move-head" d={`M${end},0l${-6 * direction},-3v6z`} />
        <circle className="move-badge" cx={start} r={radius || 1.8} />
        {radius > 0 && (
          <text className="move-number" x={start}>
            {order}
          </text>
        )}
      </g>
    );
  });
}
