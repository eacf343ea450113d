import { useDeferredValue } from 'react';
import { isLong, type Picture } from '../../worker/scene.ts';

/** A short picture is drawn at once. A long one follows in slices, so that it does not hold up typing. */
export function useDrawnPicture(newest: Picture): Picture {
  const deferred = useDeferredValue(isLong(newest) ? newest : undefined);
  return (isLong(newest) && deferred) || newest;
}
