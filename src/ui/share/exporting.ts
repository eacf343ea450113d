import { flushSync } from 'react-dom';
import { create } from 'zustand';

/** An exported list is cut off here, at about 700 instructions: browsers refuse much taller images. */
export const EXPORT_HEIGHT = 16_000;

/** While true, lists draw the rows that are out of view too. */
export const useExporting = create<boolean>(() => false);

export function whileFullyDrawn<Result>(read: () => Result): Result {
  flushSync(() => useExporting.setState(true));
  try {
    return read();
  } finally {
    useExporting.setState(false);
  }
}
