// The register file behind the bars, and the instructions down the side.
import { range, ticks } from 'd3-array';
import type { ReactNode } from 'react';
import { classes } from '../classes.ts';
import { opcodeOf } from '../mir-text/tokens.ts';
import { LABEL_CHARACTER_WIDTH, middleOf, type Plot, rectanglePath } from './plot.ts';
import { type Cell, GROUP } from './register-layout.ts';
import { spillsByRow } from './spills.ts';
import { SMALLEST_LABELLED_ROW } from './viewport.ts';

const MOST_LIT_ROWS = 400;

export function RegisterFileGrid({ plot, hatching }: { readonly plot: Plot; readonly hatching: string }): ReactNode {
  const { x, columnWidth, frame, layout, regions, bottom } = plot;
  const lines = (cells: readonly Cell[]): string =>
    cells.map(({ column }) => `M${x(column)},${frame.top - 3}V${bottom}`).join('');
  const labelStep = [1, 2, 4, 8, 16, 32].find((step) => step * columnWidth >= (step === 1 ? 15 : 22)) ?? 64;
  const labelled = layout.cells.filter(
    ({ number, followsBreak }) => number % labelStep === 0 || (followsBreak && columnWidth >= 9),
  );
  const holes = layout.cells.filter(({ isHole }) => isHole);
  return (
    <>
      {regions.map(({ name, column, width }) => (
        <g key={name} className={`bank-${name}`}>
          <rect
            className="region"
            x={x(column)}
            y={frame.top}
            width={width * columnWidth}
            height={bottom - frame.top}
          />
          <rect className="region-rule" x={x(column)} y={13} width={width * columnWidth} height={1.5} />
          {(x(column) >= frame.left || x(column + width) > frame.left + 30) && (
            <text className="region-title" x={Math.max(frame.left, x(column))} y={10}>
              {name === 'none' ? 'NO BANK' : name.toUpperCase()}
            </text>
          )}
        </g>
      ))}
      {columnWidth >= 6 && (
        <path className="grid" d={lines(layout.cells.filter(({ number }) => number % GROUP === 2))} />
      )}
      {columnWidth >= 1.5 && (
        <path className="grid is-aligned" d={lines(layout.cells.filter(({ number }) => number % GROUP === 0))} />
      )}
      {holes.length > 0 && (
        <path
          className="holes"
          fill={`url(#${hatching})`}
          d={holes.map(({ column }) => rectanglePath(x(column), frame.top, columnWidth, bottom - frame.top)).join('')}
        >
          <title>Allocated but never used: a hole left by alignment or by a reserved register</title>
        </path>
      )}
      {labelled.map(({ file, number, column }) => (
        <text
          key={file + number}
          className="axis-label"
          x={labelStep === 1 ? x(column + 0.5) : x(column) + 1}
          y={frame.top - 4}
          textAnchor={labelStep === 1 ? 'middle' : 'start'}
        >
          {columnWidth * labelStep >= 20 ? file[0] + number : number}
        </text>
      ))}
      {layout.stacks.map(
        ({ name, column, width }) =>
          width * columnWidth >= 46 && (
            <text key={name} className="axis-note" x={x(column + width / 2)} textAnchor="middle" y={frame.top - 4}>
              virtual
            </text>
          ),
      )}
    </>
  );
}

interface RowProps {
  readonly plot: Plot;
  readonly width: number;
  readonly lit: ReadonlySet<number>;
}

export function RowAxis({ plot, width, lit }: RowProps): ReactNode {
  const { y, slots, rowHeight, frame, listing, visible } = plot;
  const [first, end] = visible;
  const characters = Math.floor((frame.left - 10) / LABEL_CHARACTER_WIDTH);
  const isLabelled = rowHeight >= SMALLEST_LABELLED_ROW;
  const rows = isLabelled
    ? range(first, end)
    : ticks(first, end - 1, frame.height / 36).filter((row) => Number.isInteger(row) && row > first);
  const litRows = [...lit].filter((row) => row >= first && row < end).slice(0, MOST_LIT_ROWS);
  const headers = rowHeight < 1.5 ? [] : listing.blocks.filter(({ firstRow }) => firstRow > first && firstRow < end);
  const spills = [...spillsByRow(listing)].filter(([row]) => row >= first && row < end);
  // A spill points away from the registers, and a reload into them.
  const arrows = (kind: 'spill' | 'reload'): string =>
    spills
      .filter(([, spill]) => spill.kind === kind)
      .map(
        ([row]) =>
          `M${frame.left - (kind === 'spill' ? 5 : 0)},${middleOf(plot, row)}l${kind === 'spill' ? 5 : -5},-2.5v5z`,
      )
      .join('');
  return (
    <>
      {spills.length > 0 &&
        (['spill', 'reload'] as const).map((kind) => (
          <path key={kind} className={`spill-marks is-${kind}`} d={arrows(kind)}>
            <title>{kind}</title>
          </path>
        ))}
      <path
        className="lit-rows"
        d={litRows.map((row) => rectanglePath(0, y(slots[row]), width, Math.max(1.5, rowHeight))).join('')}
      />
      <path className="block-rules" d={headers.map(({ firstRow }) => `M6,${y(slots[firstRow])}H${width}`).join('')} />
      {rows.map((row) => (
        <text
          key={row}
          className={classes('row-label', lit.has(row) && 'is-lit')}
          x={frame.left - 6}
          y={middleOf(plot, row)}
        >
          {isLabelled ? clip(opcodeOf(listing.rows[row].text), characters) : row}
        </text>
      ))}
    </>
  );
}

function clip(text: string, characters: number): string {
  return text.length > characters ? `${text.slice(0, characters - 1)}…` : text;
}
