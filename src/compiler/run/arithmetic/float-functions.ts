// The float operations beyond arithmetic: exponents, classes, and the hardware's approximations and division steps.
import { known, slice } from '../bits.ts';
import { decode, encode, isSignalling, rounded, withNanSettled } from './floats.ts';
import { strict } from './integers.ts';
import type { Operation } from './integers.ts';

const GREATEST_EXPONENTS: Readonly<Record<number, number>> = { 16: 15, 32: 127, 64: 1023 };

// The hardware approximates these. Here they are as near as a double allows.
export const reciprocalRoot = rounded((value) => 1 / Math.sqrt(value));
export const powerOfTwo = rounded((value) => 2 ** value);
export const logarithm = rounded(Math.log2);
/** The hardware measures angles in turns. */
export const sine = rounded((turns) => Math.sin(2 * Math.PI * (turns % 1)));
export const cosine = rounded((turns) => Math.cos(2 * Math.PI * (turns % 1)));

export const roundAwayFromZero = rounded((value) => Math.sign(value) * Math.round(Math.abs(value)));

/** Always below 1, even where the subtraction rounds up to it. */
export const fraction = strict((width, pattern) => {
  const value = decode(width, pattern);
  const [result, one] = [encode(width, value - Math.floor(value)), encode(width, 1)];
  return result === one ? one - 1n : result;
});

/** In steps that each fit a double, the last of which is the only one to round. */
function timesPowerOfTwo(value: number, power: number): number {
  const limited = Math.max(-2200, Math.min(power, 2200));
  const step = Math.trunc(limited / 3);
  return value * 2 ** step * 2 ** step * 2 ** (limited - 2 * step);
}

/** The second argument is a signed integer of `exponentWidth` bits. */
export function scale(exponentWidth: number): Operation {
  const exact = strict((width, pattern, power) =>
    encode(width, timesPowerOfTwo(decode(width, pattern), Number(BigInt.asIntN(exponentWidth, power)))),
  );
  return (width, value, power) => exact(width, value, slice(power, 0, exponentWidth));
}

/** The power of two that leaves a mantissa from 0.5 up to 1. It is 0 for zero, infinity and NaN. */
function exponentOf(value: number): number {
  if (value === 0 || !Number.isFinite(value)) return 0;
  const guess = Math.floor(Math.log2(Math.abs(value))) + 1;
  const rest = Math.abs(timesPowerOfTwo(value, -guess));
  return guess + Number(rest >= 1) - Number(rest < 0.5);
}

export const mantissa = rounded((value) => timesPowerOfTwo(value, -exponentOf(value)));

export function exponent(resultWidth: number): Operation {
  return strict((width, pattern) => exponentOf(decode(width, pattern)), resultWidth);
}

/** From bit 0: signalling NaN, quiet NaN, then from negative infinity up through both zeros to positive infinity. */
function classOf(width: number, pattern: bigint): number {
  const magnitude = Math.abs(decode(width, pattern));
  if (Number.isNaN(magnitude)) return isSignalling(width, pattern) ? 0 : 1;
  const isDenormal = magnitude < 2 ** (1 - GREATEST_EXPONENTS[width]);
  const rank = magnitude === 0 ? 0 : isDenormal ? 1 : magnitude < Infinity ? 2 : 3;
  return pattern >> BigInt(width - 1) ? 5 - rank : 6 + rank;
}

const CLASS_COUNT = 10;

export const isInClasses: Operation = (width, value, classes) =>
  strict((_, pattern, mask) => mask >> BigInt(classOf(width, pattern)), 1)(
    width,
    withNanSettled(width, value),
    slice(classes, 0, CLASS_COUNT),
  );

const unscaled: Operation = (_, value) => value;
const neverScaled: Operation = () => known(0, 1);

/** The first step of a division, and its flag. Its scaling only guards against overflow, so here `finishDivision` does that. */
export const scaleForDivision = [unscaled, neverScaled];

/** The last step. It passes on the quotient that the steps between worked out, unless that would have needed scaling. */
export const finishDivision = strict((width, ...patterns) => {
  const [quotient, denominator, numerator] = patterns.map((pattern) => decode(width, pattern));
  const limit = 2 ** Math.floor(GREATEST_EXPONENTS[width] / 3);
  const isOrdinary = [denominator, numerator].every((value) => Math.abs(value) < limit && Math.abs(value) > 1 / limit);
  return encode(width, isOrdinary ? Math.sign(numerator * denominator) * Math.abs(quotient) : numerator / denominator);
});
