import { type MouseEvent, type ReactNode, useRef } from 'react';
import { useFocus } from '../../state/current-focus.ts';
import { selectionAt } from '../../state/focus.ts';
import { select } from '../../state/store.ts';
import type { Picture } from '../../worker/scene.ts';
import { rowsBetween } from '../diagram/align-rows.ts';
import { Figure } from '../diagram/Figure.tsx';
import { Hatching } from '../diagram/Hatching.tsx';
import type { Size } from '../diagram/use-size.ts';
import { ownerOf } from '../waves/owner.ts';
import { RegisterFileGrid, RowAxis } from './Axes.tsx';
import { BarLayer } from './BarLayer.tsx';
import { MoveLayer } from './MoveLayer.tsx';
import type { Plot } from './plot.ts';
import { PressureLayer } from './PressureLayer.tsx';
import { type Gestures, useGestures } from './use-gestures.ts';

const PRESSURE_GAP = 10;

interface Props {
  readonly picture: Picture;
  readonly plot: Plot;
  readonly size: Size;
  readonly highestPressure: number;
  readonly gestures: Gestures;
}

export function RegisterFigure({ picture, plot, size, highestPressure, gestures }: Props): ReactNode {
  const { side, frame } = plot;
  const host = useRef<HTMLDivElement>(null);
  const focus = useFocus();
  useGestures(host, gestures);
  const { title } = picture.panes[side];
  const owner = ownerOf(picture.panes[side]);
  const pressureLeft = frame.left + frame.width + PRESSURE_GAP;
  const [rowsClip, columnsClip, hatching] = ['rows', 'columns', 'hatching'].map((name) => `registers-${side}-${name}`);

  function pickRow({ clientY, currentTarget, target }: MouseEvent<SVGElement>): void {
    if ((target as Element).closest('.bar, .peak')) return;
    const slot = plot.y.invert((clientY - currentTarget.getBoundingClientRect().top) / size.scale);
    const [row] = rowsBetween(plot.slots, slot, slot);
    select(slot >= 0 && slot < plot.slots[row] + 1 ? selectionAt(picture, { side, row }) : undefined);
  }

  return (
    <div ref={host} className="register-figure" data-zoomed={gestures.isZoomed || undefined}>
      <Figure
        name="registers"
        caption={`${title} (${owner.label})`}
        size={size}
        data-side={side}
        role="img"
        aria-label={`Registers in use: ${title}`}
        onClick={pickRow}
      >
        <defs>
          <Hatching id={hatching} />
          <clipPath id={rowsClip}>
            <rect y={frame.top} width={size.width} height={size.height - frame.top} />
          </clipPath>
          <clipPath id={columnsClip}>
            <rect x={frame.left - 1} width={frame.width + 3} height={size.height} />
          </clipPath>
        </defs>
        <g clipPath={`url(#${columnsClip})`}>
          <RegisterFileGrid plot={plot} hatching={hatching} />
        </g>
        <text className="region-title" x={pressureLeft} y={10}>
          LIVE
        </text>
        {picture.panes[plot.side].stage.language === 'ir' && (
          <text
            className="axis-note"
            x={frame.left + frame.width / 2}
            y={frame.top + frame.height / 2}
            textAnchor="middle"
          >
            LLVM IR has no registers yet
          </text>
        )}
        <g clipPath={`url(#${rowsClip})`}>
          <RowAxis plot={plot} width={size.width} lit={focus.rows[side]} />
          <g clipPath={`url(#${columnsClip})`}>
            <BarLayer plot={plot} lit={focus.values[side]} />
            <MoveLayer plot={plot} copies={picture.copies} />
          </g>
          <PressureLayer plot={plot} left={pressureLeft} width={size.width - pressureLeft} highest={highestPressure} />
        </g>
      </Figure>
    </div>
  );
}
