import { greatest } from 'd3-array';
import { linkVertical } from 'd3-shape';
import { type ReactNode, useRef } from 'react';
import type { TupleCopy } from '../../compiler/views/types.ts';
import { useFocus } from '../../state/current-focus.ts';
import { bothSides } from '../../state/focus.ts';
import { sliceName } from '../../state/register-names.ts';
import { select } from '../../state/store.ts';
import type { Picture } from '../../worker/scene.ts';
import { classes } from '../classes.ts';
import { Figure } from '../diagram/Figure.tsx';
import { Hatching } from '../diagram/Hatching.tsx';
import { useSize } from '../diagram/use-size.ts';
import { describeMoves, layOutMoves, type MoveCell } from './move-layout.ts';

const CELL_HEIGHT = 17;
const WIDEST_CELL = 54;
const MARGIN = 6;
const HATCHING = 'moves-hatching';

const curve = linkVertical();

/** The selected tuple copy, or else the one with the most moves. */
export default function MoveDiagram({ picture }: { readonly picture: Picture }): ReactNode {
  const { rows } = useFocus();
  const ids = bothSides((side) => new Set([...rows[side]].map((row) => picture.panes[side].listing.rows[row]?.id)));
  const copy =
    picture.copies.find(({ instruction }) => ids.before.has(instruction)) ??
    greatest(picture.copies, ({ moves }) => moves.length);
  if (!copy) return null;
  const title = `${sliceName(copy.to)} = COPY ${sliceName(copy.from)}`;
  return (
    <div className="moves">
      <p>
        <code>{title}</code>
        {describeMoves(copy)}
      </p>
      <MoveFigure
        copy={copy}
        title={title}
        lit={ids.after}
        onPick={(id) => select({ kind: 'instruction', stage: picture.stage.id, id })}
      />
    </div>
  );
}

interface Props {
  readonly copy: TupleCopy;
  readonly title: string;
  readonly lit: ReadonlySet<number | undefined>;
  onPick(instruction: number): void;
}

function MoveFigure({ copy, title, lit, onPick }: Props): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const size = useSize(host);
  const { columns, source, destination, arrows } = layOutMoves(copy);
  const labelWidth = 34;
  const cellWidth = Math.max(2, Math.min(WIDEST_CELL, (size.width - labelWidth - MARGIN) / columns));
  const x = (column: number): number => labelWidth + column * cellWidth;
  const [top, bottom] = [MARGIN + CELL_HEIGHT, size.height - MARGIN - CELL_HEIGHT];
  const cellRow = (cells: readonly MoveCell[], y: number, bank: string, label: string): ReactNode => (
    <g className={`bank-${bank}`} transform={`translate(0,${y})`}>
      <text className="row-label" x={labelWidth - 6} y={CELL_HEIGHT / 2}>
        {label}
      </text>
      {cells.map(({ column, name, isShared }) => (
        <g key={name} transform={`translate(${x(column)},0)`}>
          <rect className="bar-body" x={0.5} width={cellWidth - 1} height={CELL_HEIGHT} rx={2.5} />
          {isShared && (
            <rect
              className="shared-cell"
              x={0.5}
              width={cellWidth - 1}
              height={CELL_HEIGHT}
              fill={`url(#${HATCHING})`}
            />
          )}
          {cellWidth >= 12 && (
            <text className="bar-label" x={cellWidth / 2} y={CELL_HEIGHT / 2}>
              {cellWidth >= 21 ? name : name.slice(1)}
            </text>
          )}
        </g>
      ))}
    </g>
  );
  return (
    <div className="figure-host" ref={host}>
      <Figure
        name="moves"
        caption={`${title}: ${describeMoves(copy)}`}
        size={size}
        role="img"
        aria-label={`The moves of ${title}`}
      >
        <defs>
          <Hatching id={HATCHING} />
        </defs>
        {cellRow(source, MARGIN, copy.from.file, 'from')}
        {cellRow(destination, bottom, copy.to.file, 'to')}
        {arrows.map(({ instruction, from, to, width }, index) => {
          const [start, end] = [x(from + width / 2), x(to + width / 2)];
          const bracket = (column: number, y: number): string =>
            width > 1 ? `M${x(column) + 3},${y}H${x(column + width) - 3}` : '';
          return (
            <g
              key={index}
              className={classes('move', lit.has(instruction) && 'is-lit')}
              onClick={() => onPick(instruction)}
            >
              <path
                className="move-line"
                d={`${curve({ source: [start, top + 2], target: [end, bottom - 7] })}${bracket(from, top + 2)}${bracket(to, bottom - 2)}`}
              />
              <path className="move-head" d={`M${end},${bottom - 1.5}l-3.5,-6.5h7z`} />
            </g>
          );
        })}
        {/* The numbers come last, so that no arrow crosses one. */}
        {arrows.map(({ instruction, from, to, width }, index) => (
          <g
            key={index}
            className={classes('move', lit.has(instruction) && 'is-lit')}
            data-to={sliceName(copy.moves[index].to)}
            transform={`translate(${x((from + to + width) / 2)},${(top + bottom) / 2 - 2})`}
            onClick={() => onPick(instruction)}
          >
            <circle className="move-badge" r={Math.min(7.5, (cellWidth * width) / 2)} />
            <text className="move-number">{index + 1}</text>
          </g>
        ))}
      </Figure>
    </div>
  );
}
