// The geometry of the chart of passes.
import { max } from 'd3-array';
import { type ScaleLinear, scaleLinear } from 'd3-scale';
import type { PassFigures, Registers } from '../../compiler/views/pass-figures.ts';
import type { Waves } from '../../compiler/views/types.ts';

export const FILES = ['sgprs', 'vgprs', 'agprs'] as const satisfies readonly (keyof Registers)[];

const MARGIN = { left: 38, right: 58, top: 16, bottom: 6 };
const GAP = 22;
const LABEL_HEIGHT = 11;
/** The share of the width that the passes with no registers may take. */
const UNMEASURED_SHARE = 0.25;

export interface Chart {
  /** Those that changed something. */
  readonly passes: readonly PassFigures[];
  /** From a pass's index to its left edge. */
  readonly x: ScaleLinear<number, number>;
  readonly registers: ScaleLinear<number, number>;
  readonly instructions: ScaleLinear<number, number>;
  /** The most vector registers that allow each number of waves, as many as there is room to label. */
  readonly thresholds: Waves['curves']['vgpr'];
}

export function layOutChart(all: readonly PassFigures[], width: number, height: number): Chart {
  const passes = all.filter(({ isIdle }, index) => !isIdle || index === 0);
  const [left, right] = [MARGIN.left, width - MARGIN.right];
  const unmeasured = Math.max(
    0,
    passes.findIndex(({ live }) => live),
  );
  const turn = left + (right - left) * Math.min(UNMEASURED_SHARE, unmeasured / passes.length);
  const x =
    unmeasured > 0
      ? scaleLinear([0, unmeasured, passes.length], [left, turn, right])
      : scaleLinear([0, passes.length], [left, right]);

  const floor = height - MARGIN.bottom;
  const ceiling = floor - (height - GAP) * 0.2;
  const highest =
    max(passes, (pass) =>
      max([...FILES.map((file) => pass.live?.[file]), pass.waves?.counts.vgpr], (count) => count),
    ) ?? 0;
  const curve = passes.findLast(({ waves }) => waves)?.waves?.curves.vgpr ?? [];
  const top = Math.max(8, highest * 1.08, curve[0]?.registers ?? 0);
  const registers = scaleLinear([0, top], [ceiling - GAP, MARGIN.top]);
  const instructions = scaleLinear([0, max(passes, (pass) => pass.instructions) || 1], [floor, ceiling]);

  const thresholds: Chart['thresholds'][number][] = [];
  for (const step of curve.toReversed()) {
    const above = thresholds.at(-1);
    const isCrowded = above && registers(step.registers) - registers(above.registers) < LABEL_HEIGHT;
    if (step.registers <= top && !isCrowded) thresholds.push(step);
  }
  return { passes, x, registers, instructions, thresholds };
}

/** A level for each pass, broken where it has none. */
export function stepPath({ passes, x }: Chart, level: (pass: PassFigures) => number | undefined): string {
  const levels = passes.map(level);
  return levels
    .map((y, index) => {
      if (y === undefined) return '';
      return `${levels[index - 1] === undefined ? `M${x(index)},` : 'V'}${y}H${x(index + 1)}`;
    })
    .join('');
}
