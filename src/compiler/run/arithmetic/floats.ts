// IEEE arithmetic on one lane, rounded to nearest. A NaN result is always the default quiet NaN.
import { decodeFloat, encodeFloat, floatFormatOf } from '../../mir/floats.ts';
import type { GpuFloatFormat } from '../../mir/floats.ts';
import { known, ones } from '../bits.ts';
import type { Bits } from '../bits.ts';
import { notModelled } from '../stops.ts';
import { and, not, strict, xor } from './integers.ts';
import type { Operation } from './integers.ts';

const LIMITS: Readonly<Record<number, { precision: number; leastExponent: number }>> = {
  16: { precision: 11, leastExponent: -24 },
  32: { precision: 24, leastExponent: -149 },
  64: { precision: 53, leastExponent: -1074 },
};

const formatOf = (width: number): GpuFloatFormat => floatFormatOf(width) ?? notModelled(`floats of ${width} bits`);
export const decode = (width: number, pattern: bigint): number => decodeFloat(formatOf(width), pattern);
export const encode = (width: number, value: number): bigint => encodeFloat(formatOf(width), value);

const quietNan = (width: number): bigint => encode(width, NaN);

const isQuietNan = (width: number, { value }: Bits): boolean => (value & quietNan(width)) === quietNan(width);

/** Whether this is a NaN with a payload, which a result may take over. */
export function hasPayload(width: number, { value, unknown }: Bits): boolean {
  return Number.isNaN(decode(width, value)) && ((value | unknown) & ones(width - 1) & ~quietNan(width)) !== 0n;
}

/** LLVM leaves the sign of a NaN result open, and its payload too if a source has one. */
export function withNanOpen(width: number, bits: Bits, isPayloadOpen: boolean): Bits {
  if (!isQuietNan(width, bits)) return bits;
  const value = quietNan(width);
  return { value, unknown: isPayloadOpen ? ones(width) & ~value : signBit(width).value };
}

/**
 * For an integer comparison, minimum or maximum. All NaNs of one sign lie on one side of any number, so the least and
 * the greatest of each sign stand for an open NaN.
 */
export function orderingNans(operation: Operation): Operation {
  return (width, a, b) => {
    const [nan, other] = a.unknown ? [a, b] : [b, a];
    const isOpenNan = nan.unknown && floatFormatOf(width) && isQuietNan(width, nan);
    if (!isOpenNan || other.unknown || Number.isNaN(decode(width, other.value))) return operation(width, a, b);
    const sign = nan.unknown & signBit(width).value;
    const results = [0n, sign, nan.unknown ^ sign, nan.unknown].map((filling) =>
      operation(width, ...[a, b].map((bits) => known(bits.value | (bits.unknown & filling), width))),
    );
    const unknown = results.reduce((all, { value }) => all | (value ^ results[0].value), 0n);
    return { value: results[0].value & ~unknown, unknown };
  };
}

/** Like `strict`, but an argument may be a NaN whose sign and payload are undefined. */
function onFloats(exact: Parameters<typeof strict>[0], resultWidth?: number): Operation {
  const operation = strict(exact, resultWidth);
  return (width, ...args) => operation(width, ...args.map((bits) => withNanSettled(width, bits)));
}

export function withNanSettled(width: number, bits: Bits): Bits {
  return bits.unknown && isQuietNan(width, bits) ? known(bits.value, width) : bits;
}

/** A double has over twice the precision of the narrower formats, so rounding twice is harmless for these. */
export function rounded(exact: (...values: number[]) => number): Operation {
  return onFloats((width, ...patterns) => encode(width, exact(...patterns.map((pattern) => decode(width, pattern)))));
}

/** The nearest float to `integer * 2 ** exponent`. */
function roundExact(width: number, integer: bigint, exponent: number): number {
  const { precision, leastExponent } = LIMITS[width] ?? formatOf(width);
  const magnitude = integer < 0n ? -integer : integer;
  const dropped = Math.max(magnitude.toString(2).length - precision, leastExponent - exponent, 0);
  const unit = 1n << BigInt(dropped);
  const [kept, rest] = [magnitude / unit, magnitude % unit];
  const roundsUp = 2n * rest > unit || (2n * rest === unit && kept % 2n === 1n);
  return (integer < 0n ? -1 : 1) * Number(kept + BigInt(roundsUp)) * 2 ** (exponent + dropped);
}

/** A finite double as `integer * 2 ** exponent`. */
function exactly(value: number): [integer: bigint, exponent: number] {
  const pattern = encodeFloat('double', Math.abs(value));
  const biased = Number(pattern >> 52n);
  const integer = BigInt.asUintN(52, pattern) | (biased ? 1n << 52n : 0n);
  return [value < 0 ? -integer : integer, Math.max(biased, 1) - 1075];
}

export const fusedMultiplyAdd = strict((width, ...patterns) => {
  const [a, b, c] = patterns.map((pattern) => decode(width, pattern));
  if (!Number.isFinite(a) || !Number.isFinite(b) || a === 0 || b === 0) return encode(width, a * b + c);
  if (!Number.isFinite(c)) return encode(width, c);
  // The product of narrower floats is exact, so the sum is off by too little to matter unless it is near a tie.
  const sum64 = a * b + c;
  if (width === 32 && Math.fround(sum64 * (1 - 2 ** -50)) === Math.fround(sum64 * (1 + 2 ** -50)))
    return encode(32, sum64);
  const [[x, xExponent], [y, yExponent], [z, zExponent]] = [a, b, c].map(exactly);
  const exponent = Math.min(xExponent + yExponent, zExponent);
  const sum = ((x * y) << BigInt(xExponent + yExponent - exponent)) + (z << BigInt(zExponent - exponent));
  return encode(width, roundExact(width, sum, exponent));
});

export const add = rounded((a, b) => a + b);
export const subtract = rounded((a, b) => a - b);
export const multiply = rounded((a, b) => a * b);
export const divide = rounded((a, b) => a / b);
export const squareRoot = rounded(Math.sqrt);
/** The hardware's is within one unit in the last place of this. */
export const reciprocal = rounded((value) => 1 / value);
export const canonicalize = rounded((value) => value);
export const floor = rounded(Math.floor);
export const ceiling = rounded(Math.ceil);
export const truncate = rounded(Math.trunc);
export const roundToEven = rounded((value) =>
  Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value),
);
export const clamp = rounded((value) => (value > 0 ? Math.min(value, 1) : 0));

const signBit = (width: number): Bits => known(1n << BigInt(width - 1), width);
export const negate: Operation = (width, value) => xor(width, value, signBit(width));
export const absolute: Operation = (width, value) => and(width, value, not(width, signBit(width)));

export function isSignalling(width: number, pattern: bigint): boolean {
  const quietBit = 1n << BigInt((LIMITS[width] ?? formatOf(width)).precision - 2);
  return Number.isNaN(decode(width, pattern)) && !(pattern & quietBit);
}

/** A NaN loses to a number, except that in IEEE mode a signalling one wins. Where the mode is left open, either may. */
export function extreme(choose: (a: number, b: number) => number, isIeee: boolean | 'open'): Operation {
  return strict((width, ...patterns) => {
    const signals = patterns.some((pattern) => isSignalling(width, pattern));
    if (signals && isIeee === 'open') return undefined;
    const numbers = patterns.map((pattern) => decode(width, pattern)).filter((value) => !Number.isNaN(value));
    return encode(width, (isIeee && signals) || numbers.length === 0 ? NaN : numbers.reduce((a, b) => choose(a, b)));
  });
}

export function flushDenormal(width: number, bits: Bits): Bits {
  const exponent = (bits.value & ~signBit(width).value) >> BigInt((LIMITS[width] ?? formatOf(width)).precision - 1);
  return exponent === 0n && !bits.unknown ? and(width, bits, signBit(width)) : bits;
}

/** Even a NaN keeps its sign. */
export function convertFloat(to: number): Operation {
  return strict(
    (from, pattern) => encode(to, decode(from, pattern)) | ((pattern >> BigInt(from - 1)) << BigInt(to - 1)),
    to,
  );
}

export function fromInteger(to: number, isSigned: boolean): Operation {
  return strict((from, value) => encode(to, roundExact(to, isSigned ? BigInt.asIntN(from, value) : value, 0)), to);
}

/** Out of range, the hardware saturates, and generic MIR gives poison. */
export function toInteger(to: number, isSigned: boolean, saturates: boolean): Operation {
  const [lowest, limit] = isSigned ? [-(2 ** (to - 1)), 2 ** (to - 1)] : [0, 2 ** to];
  return onFloats((from, pattern) => {
    const value = Math.trunc(decode(from, pattern));
    if (value >= lowest && value < limit) return BigInt(value);
    if (!saturates) return undefined;
    return Number.isNaN(value) ? 0n : value < lowest ? BigInt(lowest) : BigInt(limit) - 1n;
  }, to);
}

/** Each relation is the outcomes for which it holds: less, equal, greater, unordered. */
const RELATIONS: Readonly<Record<string, string>> = {
  eq: '=',
  ne: '<>',
  lt: '<',
  le: '<=',
  gt: '>',
  ge: '>=',
  rd: '<=>',
  no: '',
};

/** By LLVM's name for the predicate: `olt`, `uge`, `ord`, `uno`, `true`. The result has one bit. */
export function compareFloats(predicate: string): Operation {
  if (predicate === 'true' || predicate === 'false') return () => known(predicate === 'true', 1);
  const outcomes = RELATIONS[predicate.slice(1)] + (predicate.startsWith('u') ? '?' : '');
  return onFloats((width, ...patterns) => {
    const [a, b] = patterns.map((pattern) => decode(width, pattern));
    return outcomes.includes(a < b ? '<' : a > b ? '>' : a === b ? '=' : '?');
  }, 1);
}
