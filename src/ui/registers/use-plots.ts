import { useMemo } from 'react';
import { bothSides } from '../../state/focus.ts';
import type { Picture, Sides } from '../../worker/scene.ts';
import { alignRows, anchorsOf, rowsBetween } from '../diagram/align-rows.ts';
import type { Size } from '../diagram/use-size.ts';
import type { Plot } from './plot.ts';
import { layOutRegisters } from './register-layout.ts';
import { confine, frameOf, scalesOf, type Viewport } from './viewport.ts';

/** The two sides' plots, on the same scales. */
export function usePlots(picture: Picture, { width, height }: Size, viewport: Viewport): Sides<Plot> {
  const { layout, alignment } = useMemo(() => {
    const listings = bothSides((side) => picture.panes[side].listing);
    const counts = bothSides((side) => listings[side].rows.length);
    return { layout: layOutRegisters(listings), alignment: alignRows(anchorsOf(picture), counts, () => 1) };
  }, [picture]);

  return useMemo(() => {
    const frame = frameOf({ width, height }, layout.width, alignment.height, viewport.zoom);
    const scales = scalesOf(frame, confine(frame, viewport));
    const [top, bottom] = scales.y.domain();
    return bothSides((side) => ({
      ...scales,
      side,
      frame,
      listing: picture.panes[side].listing,
      layout: layout[side],
      regions: layout.regions,
      slots: alignment.tops[side],
      visible: rowsBetween(alignment.tops[side], top, bottom),
      bottom: scales.y(Math.min(bottom, frame.rows)),
    }));
  }, [picture, layout, alignment, width, height, viewport]);
}
