import { describe, expect, it } from 'vitest';
import { known } from '../bits.ts';
import * as special from './float-functions.ts';
import { decode, encode } from './floats.ts';

const float = (value, width = 32) => known(encode(width, value), width);
const apply = (operation, width, ...values) =>
  decode(width, operation(width, ...values.map((value) => float(value, width))).value);

describe('exponents', () => {
  it.each([
    [32, 12, 0.75, 4],
    [32, -(2 ** -149), -0.5, -148],
    [64, Number.MAX_VALUE, 1 - 2 ** -53, 1024],
    [64, Number.MIN_VALUE, 0.5, -1073],
    [16, Infinity, Infinity, 0],
  ])('of %i bits: %d is %d times two to the %d', (width, value, mantissa, exponent) => {
    expect(apply(special.mantissa, width, value)).toBe(mantissa);
    expect(special.exponent(32)(width, float(value, width))).toEqual(known(exponent, 32));
    expect(special.scale(32)(width, float(mantissa, width), known(exponent, 32))).toEqual(float(value, width));
  });
});

it('each value is in exactly one class, numbered as the hardware does', () => {
  const patterns = [
    0x7f800001, 0x7fc00000, 0xff800000, 0xbf800000, 0x80000001, 0x80000000, 0, 1, 0x3f800000, 0x7f800000,
  ];
  patterns.forEach((pattern, bit) => {
    const isIn = (mask) => special.isInClasses(32, known(pattern, 32), known(mask, 32)).value;
    expect([isIn(1 << bit), isIn(~(1 << bit))]).toEqual([1n, 0n]);
  });
});

it('a fraction stays below 1', () => {
  expect(apply(special.fraction, 32, -1e-20)).toBe(1 - 2 ** -24);
});

it('the last step of a division keeps a wrong quotient, and mends the special cases', () => {
  expect(apply(special.finishDivision, 32, 5, -2, 6)).toBe(-5);
  expect(apply(special.finishDivision, 32, NaN, 0, -6)).toBe(-Infinity);
});
