import { useDeferredValue } from 'react';
import { SIDES } from '../../link/selection.ts';
import type { Picture } from '../../worker/scene.ts';

const LONG_LISTING = 500;

/** A short picture is drawn at once. A long one follows in slices, so that it does not hold up typing. */
export function useDrawnPicture(newest: Picture): Picture {
  const isLong = SIDES.some((side) => newest.panes[side].listing.rows.length > LONG_LISTING);
  const deferred = useDeferredValue(isLong ? newest : undefined);
  return (isLong && deferred) || newest;
}
