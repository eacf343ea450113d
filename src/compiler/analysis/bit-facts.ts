// Arithmetic on partly known integers.

/** Masks of the bits that are certainly 0 and certainly 1. For a vector, what holds of every element. */
export interface KnownBits {
  readonly zeros: bigint;
  readonly ones: bigint;
  readonly width: number;
}

export const lowMask = (count: number): bigint => (1n << BigInt(count)) - 1n;
export const bitLength = (value: bigint): number => (value ? value.toString(2).length : 0);
export const largest = ({ zeros, width }: KnownBits): bigint => lowMask(width) & ~zeros;
export const leadingZeros = (known: KnownBits): number => known.width - bitLength(largest(known));
export const leadingOnes = (known: KnownBits): number => leadingZeros(complement(known));
export const trailingZeros = ({ zeros }: KnownBits): number => lowRun(zeros);

const lowRun = (mask: bigint): number => bitLength(mask ^ (mask + 1n)) - 1;

export function facts(width: number, zeros = 0n, ones = 0n): KnownBits {
  return { zeros: BigInt.asUintN(width, zeros), ones: BigInt.asUintN(width, ones), width };
}

export const exactly = (width: number, value: bigint): KnownBits => facts(width, ~value, value);
export const fittingIn = (width: number, bits: number): KnownBits => facts(width, ~lowMask(bits));
const complement = ({ zeros, ones, width }: KnownBits): KnownBits => ({ zeros: ones, ones: zeros, width });
export const either = (a: KnownBits, b: KnownBits): KnownBits => facts(a.width, a.zeros & b.zeros, a.ones & b.ones);
export const both = (a: KnownBits, b: KnownBits): KnownBits => facts(a.width, a.zeros | b.zeros, a.ones | b.ones);
export const and = (a: KnownBits, b: KnownBits): KnownBits => facts(a.width, a.zeros | b.zeros, a.ones & b.ones);
export const or = (a: KnownBits, b: KnownBits): KnownBits => facts(a.width, a.zeros & b.zeros, a.ones | b.ones);
export const xor = (a: KnownBits, b: KnownBits): KnownBits => or(and(a, complement(b)), and(complement(a), b));

/** Truncates, or extends with unknown bits. */
export const resize = (known: KnownBits, width: number): KnownBits => facts(width, known.zeros, known.ones);

export function zeroExtend(known: KnownBits, width: number): KnownBits {
  return facts(width, known.zeros | ~lowMask(known.width), known.ones);
}

export function signExtend(known: KnownBits, width: number): KnownBits {
  return facts(width, BigInt.asIntN(known.width, known.zeros), BigInt.asIntN(known.width, known.ones));
}

export function field({ zeros, ones }: KnownBits, offset: number, width: number): KnownBits {
  return facts(width, zeros >> BigInt(offset), ones >> BigInt(offset));
}

/** Joins pieces, lowest first. */
export function concatenate(pieces: readonly KnownBits[]): KnownBits {
  return pieces.reduce((low, high) => {
    const offset = BigInt(low.width);
    return facts(low.width + high.width, low.zeros | (high.zeros << offset), low.ones | (high.ones << offset));
  });
}

export function reverse(known: KnownBits, unit: number): KnownBits {
  const count = Math.floor(known.width / unit);
  if (count * unit !== known.width) return facts(known.width);
  return concatenate(Array.from({ length: count }, (_, index) => field(known, (count - 1 - index) * unit, unit)));
}

/** A carry is known wherever the smallest and the largest sum agree on it. */
export function add(a: KnownBits, b: KnownBits, carry = 0n): KnownBits {
  const [least, most] = [a.ones + b.ones + carry, largest(a) + largest(b) + carry];
  const knownCarries = ~(most ^ a.zeros ^ b.zeros) | (least ^ a.ones ^ b.ones);
  const known = (a.zeros | a.ones) & (b.zeros | b.ones) & knownCarries;
  return facts(a.width, ~most & known, least & known);
}

export const subtract = (a: KnownBits, b: KnownBits): KnownBits => add(a, complement(b), 1n);

export function multiply(a: KnownBits, b: KnownBits): KnownBits {
  const [runA, runB] = [lowRun(a.zeros | a.ones), lowRun(b.zeros | b.ones)];
  const low = lowMask(Math.min(runA + trailingZeros(b), runB + trailingZeros(a)));
  const product = (a.ones & lowMask(runA)) * (b.ones & lowMask(runB));
  const high = ~lowMask(bitLength(largest(a) * largest(b)));
  return facts(a.width, high | (~product & low), product & low);
}

export function multiplyHigh(a: KnownBits, b: KnownBits, extend: typeof zeroExtend): KnownBits {
  return field(multiply(extend(a, 2 * a.width), extend(b, 2 * a.width)), a.width, a.width);
}

/** What all shifts by a possible amount below the width have in common. */
function shift(value: KnownBits, amount: KnownBits, by: (count: number) => KnownBits): KnownBits {
  let known: KnownBits | undefined;
  for (let count = amount.ones, most = largest(amount); count < value.width && count <= most; count++) {
    if (count & amount.zeros || (count & amount.ones) !== amount.ones) continue;
    known = known ? either(known, by(Number(count))) : by(Number(count));
    if (!known.zeros && !known.ones) break;
  }
  return known ?? exactly(value.width, 0n);
}

export function shiftLeft(value: KnownBits, amount: KnownBits): KnownBits {
  return shift(value, amount, (count) => resize(concatenate([exactly(count, 0n), value]), value.width));
}

export function shiftRight(value: KnownBits, amount: KnownBits, extend = zeroExtend): KnownBits {
  return shift(value, amount, (count) => extend(field(value, count, value.width - count), value.width));
}

/** Adds what follows from the value being at least `bound`. */
function atLeast(known: KnownBits, bound: bigint): KnownBits {
  const undecided = bitLength(lowMask(known.width) & ~(known.zeros | bound));
  return facts(known.width, known.zeros, known.ones | (bound & ~lowMask(undecided)));
}

export function unsignedMax(a: KnownBits, b: KnownBits): KnownBits {
  if (a.ones >= largest(b)) return a;
  if (b.ones >= largest(a)) return b;
  return either(atLeast(a, b.ones), atLeast(b, a.ones));
}

/** The other orders are the unsigned one with some bits of each value inverted. */
function maxAfterInverting(maskFor: (width: number) => bigint) {
  return (a: KnownBits, b: KnownBits): KnownBits => {
    const mask = exactly(a.width, maskFor(a.width));
    return xor(unsignedMax(xor(a, mask), xor(b, mask)), mask);
  };
}

export const unsignedMin = maxAfterInverting(lowMask);
export const signedMax = maxAfterInverting((width) => 1n << BigInt(width - 1));
export const signedMin = maxAfterInverting((width) => lowMask(width - 1));

export function absolute(known: KnownBits): KnownBits {
  const { width } = known;
  if (leadingZeros(known)) return known;
  if (leadingOnes(known)) return subtract(exactly(width, 0n), known);
  const lowest = trailingZeros(known);
  const sign = known.ones ? 1n << BigInt(width - 1) : 0n;
  return facts(width, lowMask(lowest) | sign, known.ones & (1n << BigInt(lowest)));
}

/** The bits shared by all values from `low` to `high`, as unsigned numbers. */
export function between(width: number, low: bigint, high: bigint): KnownBits {
  const shared = low > high ? 0n : ~lowMask(bitLength(low ^ high));
  return facts(width, ~high & shared, high & shared);
}
