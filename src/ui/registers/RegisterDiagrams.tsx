// The register files before and after, side by side on the same scales.
import { max } from 'd3-array';
import { type ReactNode, useRef, useState } from 'react';
import { POOLS, SIDES } from '../../link/selection.ts';
import { useFocus } from '../../state/current-focus.ts';
import { bothSides, sidesOf } from '../../state/focus.ts';
import type { Picture } from '../../worker/scene.ts';
import { Ahead } from '../diagram/Ahead.tsx';
import { headingOf } from '../diagram/heading.ts';
import { useDrawnPicture } from '../diagram/use-drawn-picture.ts';
import { useSize } from '../diagram/use-size.ts';
import { ZoomButtons } from '../diagram/ZoomButtons.tsx';
import { FigureNotes, hasNotes } from './FigureNotes.tsx';
import { registerLayoutSteps } from './register-layout.ts';
import { RegisterFigure } from './RegisterFigure.tsx';
import { RegisterSummary } from './RegisterSummary.tsx';
import type { Gestures } from './use-gestures.ts';
import { usePlots } from './use-plots.ts';
import { confine, greatestZoom, panBy, revealRow, WHOLE, zoomAbout } from './viewport.ts';
import './registers.css';

interface Props {
  readonly picture: Picture;
  /** Where the zoom buttons go. */
  readonly toolbar: HTMLElement | null;
}

export function RegisterDiagrams({ picture: newest, toolbar }: Props): ReactNode {
  const picture = useDrawnPicture(newest);
  return (
    <>
      <Ahead steps={registerLayoutSteps(bothSides((side) => picture.panes[side].listing))} />
      <Diagrams picture={picture} toolbar={toolbar} />
    </>
  );
}

function Diagrams({ picture, toolbar }: Props): ReactNode {
  const measured = useRef<HTMLDivElement>(null);
  const size = useSize(measured);
  const [wanted, setViewport] = useState(WHOLE);
  const plots = usePlots(picture, size, wanted);
  const { frame } = plots.after;
  const viewport = confine(frame, wanted);
  const { primary } = useFocus();
  const focusedSlot = primary && plots[primary.side].slots[primary.row];
  const [revealed, setRevealed] = useState(focusedSlot);
  if (focusedSlot !== revealed) {
    setRevealed(focusedSlot);
    if (focusedSlot !== undefined) setViewport(revealRow(frame, viewport, focusedSlot));
  }

  const gestures: Gestures = {
    isZoomed: viewport.zoom > 1,
    zoom: (factor, [x, y]) =>
      setViewport((now) => zoomAbout(frame, confine(frame, now), factor, [x / size.scale, y / size.scale])),
    pan: (x, y) => setViewport((now) => panBy(frame, confine(frame, now), x / size.scale, y / size.scale)),
  };
  const zoomOnFocus = (factor: number): void => {
    const y = focusedSlot === undefined ? frame.top + frame.height / 2 : plots.after.y(focusedSlot + 0.5);
    const zoomed = zoomAbout(frame, viewport, factor, [frame.left, y]);
    setViewport(focusedSlot === undefined ? zoomed : revealRow(frame, zoomed, focusedSlot));
  };
  const highestPressure = max(SIDES, (side) => max(POOLS, (file) => picture.panes[side].listing.peak[file].count)) ?? 0;

  return (
    <div className="halves is-level">
      <ZoomButtons
        toolbar={toolbar}
        isZoomed={gestures.isZoomed}
        isAtMost={viewport.zoom >= greatestZoom(frame)}
        onZoom={zoomOnFocus}
        onFit={() => setViewport(WHOLE)}
      />
      {sidesOf(picture).map((side) => (
        <div key={side} className="half">
          <RegisterSummary side={side} pane={picture.panes[side]} heading={headingOf(picture, side)} />
          <div className="figure-host" ref={side === 'after' ? measured : undefined}>
            {size.width > 0 && (
              <RegisterFigure
                picture={picture}
                plot={plots[side]}
                size={size}
                highestPressure={highestPressure}
                gestures={gestures}
              />
            )}
          </div>
          {Object.values(picture.panes).some(hasNotes) && <FigureNotes pane={picture.panes[side]} />}
        </div>
      ))}
    </div>
  );
}
