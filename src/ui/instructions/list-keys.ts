import type { Side } from '../../link/selection.ts';
import { type Place, sidesOf } from '../../state/focus.ts';
import type { Picture } from '../../worker/scene.ts';
import { rowsBetween } from '../diagram/align-rows.ts';
import type { ListLayout } from './list-layout.ts';

const PAGE_ROWS = 12;

/** The instruction that a key moves to. Undefined for other keys, and at the end of a list. */
export function placeAfterKey(
  key: string,
  picture: Picture,
  layout: ListLayout,
  from: Place | undefined,
): Place | undefined {
  const sides = sidesOf(picture);
  const { side, row } = from ?? { side: sides[0], row: -1 };
  const seek = (on: Side, start: number, direction: 1 | -1): Place | undefined => {
    const { rows } = picture.panes[on].listing;
    let index = Math.max(0, Math.min(rows.length - 1, start));
    while (rows[index] && rows[index].id === undefined) index += direction;
    return rows[index] && { side: on, row: index };
  };
  const cross = (to: Side): Place | undefined => {
    const top = layout.tops[side][row] ?? 0;
    return seek(to, rowsBetween(layout.tops[to], top, top)[0], 1);
  };
  const moves: Partial<Record<string, () => Place | undefined>> = {
    ArrowDown: () => seek(side, row + 1, 1),
    ArrowUp: () => seek(side, row - 1, -1),
    PageDown: () => seek(side, row + PAGE_ROWS, 1),
    PageUp: () => seek(side, row - PAGE_ROWS, 1),
    Home: () => seek(side, 0, 1),
    End: () => seek(side, Infinity, -1),
    ArrowLeft: () => cross(sides[0]),
    ArrowRight: () => cross('after'),
  };
  return moves[key]?.();
}
