import type { Side } from '../../link/selection.ts';
import { type Place, sidesOf } from '../../state/focus.ts';
import type { Picture } from '../../worker/scene.ts';
import { rowsBetween } from '../diagram/align-rows.ts';
import type { ListLayout } from './list-layout.ts';

const PAGE_ROWS = 12;

/** The row that a key moves to. Undefined for other keys. */
export function placeAfterKey(
  key: string,
  picture: Picture,
  layout: ListLayout,
  from: Place | undefined,
): Place | undefined {
  const sides = sidesOf(picture);
  const { side, row } = from ?? { side: sides[0], row: -1 };
  const seek = (on: Side, wanted: number): Place | undefined => {
    const { length } = picture.panes[on].listing.rows;
    return length === 0 ? undefined : { side: on, row: Math.max(0, Math.min(length - 1, wanted)) };
  };
  const cross = (to: Side): Place | undefined => {
    const top = layout.tops[side][row] ?? 0;
    return seek(to, rowsBetween(layout.tops[to], top, top)[0]);
  };
  const moves: Partial<Record<string, () => Place | undefined>> = {
    ArrowDown: () => seek(side, row + 1),
    ArrowUp: () => seek(side, row - 1),
    PageDown: () => seek(side, row + PAGE_ROWS),
    PageUp: () => seek(side, row - PAGE_ROWS),
    Home: () => seek(side, 0),
    End: () => seek(side, Infinity),
    ArrowLeft: () => cross(sides[0]),
    ArrowRight: () => cross('after'),
  };
  return moves[key]?.();
}
