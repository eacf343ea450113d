// Integer operations on one lane. Each keeps as many bits defined as its hardware would.
import { isNonZero, known, ones, signExtended, slice, undefinedBits } from '../bits.ts';
import type { Bits } from '../bits.ts';

/** `width` is that of the first argument and, unless the operation says otherwise, of the result. */
export type Operation = (width: number, ...args: Bits[]) => Bits;

type Exact = (width: number, ...values: bigint[]) => bigint | number | boolean | undefined;

/** Any undefined bit spoils the whole result, and so does returning undefined. */
export function strict(exact: Exact, resultWidth?: number): Operation {
  return (width, ...args) => {
    const result = args.some(({ unknown }) => unknown) ? undefined : exact(width, ...args.map(({ value }) => value));
    return result === undefined ? undefinedBits(resultWidth ?? width) : known(result, resultWidth ?? width);
  };
}

const unsigned = (exact: (...values: bigint[]) => ReturnType<Exact>, resultWidth?: number): Operation =>
  strict((_, ...values) => exact(...values), resultWidth);

const signed = (exact: (...values: bigint[]) => ReturnType<Exact>, resultWidth?: number): Operation =>
  strict((width, ...values) => exact(...values.map((value) => BigInt.asIntN(width, value))), resultWidth);

/** Carries run upwards only, so the bits below the lowest undefined one are sound. */
function carrying(exact: (...values: bigint[]) => bigint): Operation {
  return (width, ...args) => {
    const spoilt = args.reduce((all, { unknown }) => all | unknown, 0n);
    const unknown = (spoilt | -spoilt) & ones(width);
    return { value: exact(...args.map(({ value }) => value)) & ones(width) & ~unknown, unknown };
  };
}

export const add = carrying((...terms) => terms.reduce((a, b) => a + b));
export const subtract = carrying((...terms) => terms.reduce((a, b) => a - b));
export const multiply = carrying((a, b) => a * b);

export const not: Operation = (width, { value, unknown }) => ({ value: ones(width) & ~value & ~unknown, unknown });
export const and: Operation = (_, a, b) => {
  const value = a.value & b.value;
  return { value, unknown: (a.value | a.unknown) & (b.value | b.unknown) & ~value };
};
export const or: Operation = (_, a, b) => ({
  value: a.value | b.value,
  unknown: (a.unknown | b.unknown) & ~(a.value | b.value),
});
export const xor: Operation = (_, a, b) => {
  const unknown = a.unknown | b.unknown;
  return { value: (a.value ^ b.value) & ~unknown, unknown };
};

export const select: Operation = (width, condition, ifTrue, ifFalse) => {
  const { value, unknown } = isNonZero(condition);
  return unknown ? undefinedBits(width) : value ? ifTrue : ifFalse;
};

/** An amount of the width or more gives poison. */
function shift(move: (pattern: bigint, amount: bigint, width: number) => bigint): Operation {
  return (width, { value, unknown }, amount) => {
    if (amount.unknown || amount.value >= width) return undefinedBits(width);
    return {
      value: move(value, amount.value, width) & ones(width),
      unknown: move(unknown, amount.value, width) & ones(width),
    };
  };
}

export const shiftLeft = shift((pattern, amount) => pattern << amount);
export const shiftRight = shift((pattern, amount) => pattern >> amount);
export const shiftRightSigned = shift((pattern, amount, width) => BigInt.asIntN(width, pattern) >> amount);

/** The hardware reads only as many bits of the amount as can matter. */
export function wrapping(operation: Operation): Operation {
  return (width, value, amount) => operation(width, value, slice(amount, 0, Math.log2(width)));
}

export function bitField(isSigned: boolean): Operation {
  return (width, source, offset, count) => {
    if (offset.unknown || count.unknown || offset.value >= width) return undefinedBits(width);
    const kept = Math.min(Number(count.value), width - Number(offset.value));
    const field = slice(source, Number(offset.value), kept);
    return isSigned && kept > 0 ? signExtended(field, kept, width) : field;
  };
}

export const funnelRight = strict(
  (width, high, low, amount) => ((high << BigInt(width)) | low) >> (amount % BigInt(width)),
);
export const funnelLeft = strict(
  (width, high, low, amount) => (((high << BigInt(width)) | low) << (amount % BigInt(width))) >> BigInt(width),
);

const least = (...values: bigint[]): bigint => values.reduce((a, b) => (b < a ? b : a));
const greatest = (...values: bigint[]): bigint => values.reduce((a, b) => (b > a ? b : a));
const median = (a: bigint, b: bigint, c: bigint): bigint => greatest(least(a, b), least(greatest(a, b), c));

type SignSensitive =
  | 'min'
  | 'max'
  | 'median'
  | 'divide'
  | 'remainder'
  | 'multiplyHigh'
  | `${'add' | 'subtract'}Saturating`
  | `${'add' | 'subtract' | 'multiply'}Overflows`;

function bySign(isSigned: boolean): Record<SignSensitive, Operation> {
  const exact = isSigned ? signed : unsigned;
  const widen = (width: number, value: bigint): bigint => (isSigned ? BigInt.asIntN(width, value) : value);
  const saturating = (combine: (a: bigint, b: bigint) => bigint): Operation =>
    strict((width, a, b) => {
      const top = ones(isSigned ? width - 1 : width);
      return median(isSigned ? ~top : 0n, combine(widen(width, a), widen(width, b)), top);
    });
  const overflows = (combine: (...terms: bigint[]) => bigint): Operation =>
    strict((width, a, b, carry = 0n) => {
      const result = combine(widen(width, a), widen(width, b), carry);
      return result !== widen(width, result & ones(width));
    }, 1);
  return {
    min: exact(least),
    max: exact(greatest),
    median: exact(median),
    divide: exact((a, b) => (b === 0n ? undefined : a / b)),
    remainder: exact((a, b) => (b === 0n ? undefined : a % b)),
    multiplyHigh: strict((width, a, b) => (widen(width, a) * widen(width, b)) >> BigInt(width)),
    addSaturating: saturating((a, b) => a + b),
    subtractSaturating: saturating((a, b) => a - b),
    addOverflows: overflows((a, b, carry) => a + b + carry),
    subtractOverflows: overflows((a, b, borrow) => a - b - borrow),
    multiplyOverflows: overflows((a, b) => a * b),
  };
}

export const SIGNED = bySign(true);
export const UNSIGNED = bySign(false);

const digitsOf = (width: number, value: bigint): string => value.toString(2).padStart(width, '0');

export const absolute = signed((value) => (value < 0n ? -value : value));
export const populationCount = unsigned((value) => value.toString(2).replaceAll('0', '').length);
export const reverseBits = strict((width, value) => BigInt(`0b${[...digitsOf(width, value)].reverse().join('')}`));
export const reverseBytes = strict((width, value) =>
  BigInt(`0b${digitsOf(width, value).match(/.{8}/g)!.reverse().join('')}`),
);

/** `ifZero` gives the result for an input of 0. */
export function leadingZeros(ifZero: (width: number) => number | undefined): Operation {
  return strict((width, value) => (value ? digitsOf(width, value).indexOf('1') : ifZero(width)));
}

export function trailingZeros(ifZero: (width: number) => number | undefined): Operation {
  return strict((width, value) => (value ? (value & -value).toString(2).length - 1 : ifZero(width)));
}

const ORDERS: Readonly<Record<string, (a: bigint, b: bigint) => boolean>> = {
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
  gt: (a, b) => a > b,
  ge: (a, b) => a >= b,
};

/** By LLVM's name for the predicate: `eq`, `slt`, `uge`. The result has one bit. */
export function compareIntegers(predicate: string): Operation {
  return (predicate.startsWith('s') ? signed : unsigned)(ORDERS[predicate.slice(-2)], 1);
}
