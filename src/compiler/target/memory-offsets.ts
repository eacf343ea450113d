// The constant offsets that each generation's memory instructions can hold.
import type { Subtarget } from './subtarget.ts';

/** The byte offsets from `min` to `max` that are multiples of `unit`. The field holds the offset over the unit. */
export interface OffsetField {
  readonly min: bigint;
  readonly max: bigint;
  readonly unit: bigint;
}

type FlatSegment = 'flat' | 'global' | 'scratch';

const unsigned = (bits: number, unit = 1n): OffsetField => ({ min: 0n, max: ((1n << BigInt(bits)) - 1n) * unit, unit });
const signed = (bits: number): OffsetField => ({ ...unsigned(bits - 1), min: -(1n << BigInt(bits - 1)) });

export const LDS_OFFSET = unsigned(16);
/** Generation 7 alone can follow a scalar load with its offset as a literal. */
export const SCALAR_LITERAL_OFFSET = unsigned(32, 4n);
/** An offset in a register. */
export const REGISTER_OFFSET = unsigned(32);

export function holdsOffset({ min, max, unit }: OffsetField, offset: bigint): boolean {
  return offset >= min && offset <= max && offset % unit === 0n;
}

/** `with` is what the offset is added to. It may be negative only beside an SGPR that can make up for that. */
export function scalarOffsetField(
  { generation }: Subtarget,
  base: 'pointer' | 'pointer and SGPR' | 'buffer',
): OffsetField {
  if (generation < 8) return unsigned(8, 4n);
  if (generation === 8 || (base === 'buffer' && generation < 12)) return unsigned(20);
  const bits = generation >= 12 ? 24 : 20;
  return base === 'pointer and SGPR' ? signed(bits) : unsigned(bits - 1);
}

export function flatOffsetField(target: Subtarget, segment: FlatSegment): OffsetField {
  const isBroken = segment === 'flat' && target.has('flat-segment-offset-bug');
  if (!target.has('flat-inst-offsets') || isBroken) return unsigned(0);
  if (target.generation >= 12) return signed(24);
  const bits = target.generation === 10 ? 12 : 13;
  const isUnsigned = segment === 'flat' || (segment === 'scratch' && target.has('negative-scratch-offset-bug'));
  return isUnsigned ? unsigned(bits - 1) : signed(bits);
}

export function holdsFlatOffset(target: Subtarget, segment: FlatSegment, offset: bigint): boolean {
  const needsDwords = segment === 'scratch' && offset < 0n && target.has('negative-unaligned-scratch-offset-bug');
  return holdsOffset(flatOffsetField(target, segment), offset) && !(needsDwords && offset % 4n);
}

export function bufferOffsetField({ generation }: Subtarget): OffsetField {
  return unsigned(generation >= 12 ? 23 : 12);
}

/** For the two halves of a paired LDS access: the second half's offset must fit as well. */
export function pairedLdsOffsetField(halfBytes: number): OffsetField {
  const unit = BigInt(halfBytes);
  return { min: 0n, max: 254n * unit, unit };
}
