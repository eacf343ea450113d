// The widths that the integer units compute in.
import { S16, S32, V2S16 } from '../../../../mir/types.ts';
import { has16Bit, hasPacked, not } from '../../conditions.ts';
import { atLeast, legalFor, piecesOfExactly, scalarize, toMultipleOf, when } from '../../rows.ts';
import type { Rows } from '../../table.ts';

export const nativeWidths: Rows = [legalFor(S32), when(has16Bit, legalFor(S16)), when(hasPacked, legalFor(V2S16))];

export const atLeastNarrowestNative: Rows = [when(has16Bit, atLeast(0, S16)), when(not(has16Bit), atLeast(0, S32))];

/** Brings an add or a multiply to a native width, or to a scalar of whole dwords. */
export const arithmeticWidths: Rows = [
  nativeWidths,
  when(hasPacked, piecesOfExactly(0, V2S16)),
  scalarize(0),
  when(has16Bit, atLeast(0, S16)),
  toMultipleOf(0, 32),
];
