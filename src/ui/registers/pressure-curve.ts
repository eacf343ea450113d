import type { Pool } from '../../compiler/views/types.ts';
import { plural } from '../plural.ts';

export function describeLive(count: number, pool: Pool): string {
  return pool === 'none'
    ? `${plural(count, 'live register')} with no bank yet`
    : plural(count, `live ${pool.toUpperCase()}`);
}

/** The count that holds from `top` down to the next point. */
export interface PressurePoint {
  readonly top: number;
  count: number;
}

/** Rows closer than one unit share a point, which takes their highest count, so that no peak is lost. */
export function pressurePoints(
  counts: readonly number[],
  [first, end]: readonly [number, number],
  topOf: (row: number) => number,
): PressurePoint[] {
  const points: PressurePoint[] = [];
  for (let row = first; row < end; row++) {
    const [last, top] = [points.at(-1), topOf(row)];
    if (last && top - last.top < 1) last.count = Math.max(last.count, counts[row]);
    else points.push({ top, count: counts[row] });
  }
  return points;
}
