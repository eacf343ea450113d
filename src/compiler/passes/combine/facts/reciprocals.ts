// The multipliers that stand in for division by a constant, as in chapter 10 of Warren's "Hacker's Delight".
import { bitLength, lowMask } from '../../../analysis/bit-facts.ts';

export const trailingZerosOf = (value: bigint): number => bitLength(value & -value) - 1;

export interface UnsignedReciprocal {
  readonly preShift: number;
  readonly multiplier: bigint;
  /** The multiplier has one more bit than fits. */
  readonly overflows: boolean;
  readonly postShift: number;
}

/** The least power from `bits` on at which rounding the reciprocal up is harmless for dividends up to `largest`. */
function leastPower(bits: number, largest: bigint, errorAt: (scale: bigint) => bigint): number {
  let power = bits;
  while (power < 2 * bits && 1n << BigInt(power) <= largest * errorAt(1n << BigInt(power))) power++;
  return power;
}

/** For dividends with this many leading zeros. */
export function unsignedReciprocal(divisor: bigint, bits: number, leadingZeros: number): UnsignedReciprocal {
  if (divisor === 1n) return { preShift: 0, multiplier: 0n, overflows: false, postShift: 0 };
  const limit = lowMask(bits - leadingZeros);
  const power = leastPower(bits, limit - ((limit + 1n) % divisor), (scale) => divisor - 1n - ((scale - 1n) % divisor));
  const multiplier = lowMask(power) / divisor + 1n;
  const overflows = bitLength(multiplier) > bits;
  const preShift = trailingZerosOf(divisor);
  if (overflows && preShift > 0)
    return { ...unsignedReciprocal(divisor >> BigInt(preShift), bits, leadingZeros + preShift), preShift };
  return { preShift: 0, multiplier, overflows, postShift: power - bits - Number(overflows) };
}

export interface SignedReciprocal {
  readonly multiplier: bigint;
  /** How many times the dividend is added to the product: -1, 0 or 1. */
  readonly correction: bigint;
  readonly shift: number;
  /** All ones if a negative quotient is to be rounded towards zero. */
  readonly roundingMask: bigint;
}

export function signedReciprocal(divisor: bigint, bits: number): SignedReciprocal {
  const sign = divisor < 0n ? -1n : 1n;
  const size = sign * divisor;
  if (size === 1n) return { multiplier: 0n, correction: divisor, shift: 0, roundingMask: 0n };
  const limit = (1n << BigInt(bits - 1)) + (divisor < 0n ? 1n : 0n);
  const power = leastPower(bits, limit - 1n - (limit % size), (scale) => size - (scale % size));
  const multiplier = BigInt.asIntN(bits, sign * ((1n << BigInt(power)) / size + 1n));
  return { multiplier, correction: sign * multiplier < 0n ? sign : 0n, shift: power - bits, roundingMask: -1n };
}

/** What an odd number times this is 1, in arithmetic of this width. */
export function modularInverse(odd: bigint, bits: number): bigint {
  let inverse = odd;
  while (BigInt.asUintN(bits, odd * inverse) !== 1n) inverse = BigInt.asUintN(bits, inverse * (2n - odd * inverse));
  return inverse;
}
