import type { Listing } from '../../compiler/views/types.ts';
import type { Side } from '../../link/selection.ts';
import type { Region, SideLayout } from './register-layout.ts';
import type { Frame, Scales } from './viewport.ts';

/** What every layer of one side's register diagram draws from. */
export interface Plot extends Scales {
  readonly side: Side;
  readonly listing: Listing;
  readonly layout: SideLayout;
  readonly regions: readonly Region[];
  readonly frame: Frame;
  /** Each row's place on the vertical axis that the two sides share. */
  readonly slots: Float64Array;
  /** The first row in view, and the end. */
  readonly visible: readonly [number, number];
  /** The bottom of the last slot, or of the frame if that comes first. */
  readonly bottom: number;
}

/** Labels are 9.5 units high, and this wide for each character. */
export const LABEL_CHARACTER_WIDTH = 5.8;

export function middleOf({ y, slots }: Plot, row: number): number {
  return y(slots[row] + 0.5);
}

export function rectanglePath(x: number, y: number, width: number, height: number): string {
  const [left, top, right, bottom] = [x, y, x + width, y + height].map((edge) => Math.round(edge * 10) / 10);
  return `M${left},${top}H${right}V${bottom}H${left}z`;
}
