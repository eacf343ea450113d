// How many registers are live, instruction by instruction.
import { scaleLinear } from 'd3-scale';
import { area, curveStepBefore } from 'd3-shape';
import { type ReactNode, useMemo } from 'react';
import type { Pool } from '../../compiler/views/types.ts';
import { POOLS } from '../../link/selection.ts';
import { select, useStore } from '../../state/store.ts';
import { classes } from '../classes.ts';
import { middleOf, type Plot } from './plot.ts';
import { describeLive, type PressurePoint, pressurePoints } from './pressure-curve.ts';

const MARKER_RADIUS = 8;

interface Props {
  readonly plot: Plot;
  readonly left: number;
  readonly width: number;
  /** The highest count on either side. */
  readonly highest: number;
}

function curvesOf(plot: Plot, x: (count: number) => number): { file: Pool; inside: string; edge: string }[] {
  const { listing, bottom } = plot;
  const shape = area<PressurePoint>()
    .y(({ top }) => top)
    .x0(x(0))
    .x1(({ count }) => x(count))
    .curve(curveStepBefore);
  return POOLS.filter((file) => listing.peak[file].count > 0).map((file) => {
    const points = pressurePoints(listing.pressure[file], plot.visible, (row) => plot.y(plot.slots[row]));
    const closed = [...points, { top: Math.max(bottom, points.at(-1)?.top ?? 0), count: points.at(-1)?.count ?? 0 }];
    return { file, inside: shape(closed) ?? '', edge: shape.lineX1()(closed) ?? '' };
  });
}

export function PressureLayer({ plot, left, width, highest }: Props): ReactNode {
  const { listing, side, bottom, frame } = plot;
  const selection = useStore((state) => state.selection);
  const x = useMemo(
    () => scaleLinear([0, Math.max(4, highest)], [left, left + width - MARKER_RADIUS - 4]),
    [highest, left, width],
  );
  const curves = useMemo(() => curvesOf(plot, x), [plot, x]);
  const markers = curves.map(({ file }) => ({
    file,
    x: x(listing.peak[file].count),
    y: Math.max(middleOf(plot, listing.peak[file].row), plot.y(0) + MARKER_RADIUS + 2),
  }));
  markers.forEach((marker, index) => {
    while (
      markers.slice(0, index).some((other) => Math.hypot(other.x - marker.x, other.y - marker.y) < 2 * MARKER_RADIUS)
    )
      marker.y += MARKER_RADIUS / 2;
  });
  return (
    <>
      <path className="grid is-aligned" d={`M${left},${frame.top}V${bottom}`} />
      {curves.map(({ file, inside, edge }) => (
        <g key={file} className={`bank-${file}`}>
          <path className="pressure-area" d={inside} />
          <path className="pressure" d={edge} />
        </g>
      ))}
      {markers.map(({ file, ...at }) => (
        <g
          key={file}
          className={classes(
            'peak',
            `bank-${file}`,
            selection?.kind === 'peak' && selection.side === side && selection.file === file && 'is-lit',
          )}
          transform={`translate(${at.x},${at.y})`}
          onClick={() => select({ kind: 'peak', side, file })}
        >
          <title>{`Peak: ${describeLive(listing.peak[file].count, file)}. Click to list them.`}</title>
          <circle r={MARKER_RADIUS + (listing.peak[file].count > 99 ? 2 : 0)} />
          <text>{listing.peak[file].count}</text>
        </g>
      ))}
    </>
  );
}
