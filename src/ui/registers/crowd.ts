import { middleOf, type Plot, rectanglePath } from './plot.ts';
import type { Bar } from './register-layout.ts';

/** More columns than any layout has, so that a column and a width make one number. */
const KEY_STRIDE = 2 ** 24;

/** One path for each bank, in which bars that touch on screen are joined, so that its size follows the screen's. */
export function crowdPaths(plot: Plot, bars: readonly Bar[]): Map<string, string> {
  const runs: { bank: string; column: number; dwords: number; top: number; bottom: number }[] = [];
  const open = new Map<number, (typeof runs)[number]>();
  for (const { value, column } of bars) {
    const { bank = 'none', dwords } = value;
    const key = column + dwords * KEY_STRIDE;
    for (const { from, to } of value.segments) {
      const top = middleOf(plot, from);
      const bottom = Math.max(middleOf(plot, to), top + 0.5);
      const run = open.get(key);
      if (run?.bank === bank && top >= run.top && top <= run.bottom + 0.5) run.bottom = Math.max(run.bottom, bottom);
      else open.set(key, runs[runs.push({ bank, column, dwords, top, bottom }) - 1]);
    }
  }
  const paths = new Map<string, string>();
  const gap = plot.columnWidth > 4 ? 1 : 0;
  for (const { bank, column, dwords, top, bottom } of runs) {
    paths.set(
      bank,
      (paths.get(bank) ?? '') + rectanglePath(plot.x(column), top, dwords * plot.columnWidth - gap, bottom - top),
    );
  }
  return paths;
}
