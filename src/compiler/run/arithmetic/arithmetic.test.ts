import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { decodeFloat, encodeFloat } from '../../mir/floats.ts';
import { formatBits, known, undefinedBits } from '../bits.ts';
import * as float from './floats.ts';
import * as int from './integers.ts';

const SEEDED = { seed: 7, numRuns: 300 };
const single = (value) => known(encodeFloat('float', value), 32);
const double = (value) => known(encodeFloat('double', value), 64);

describe('floats', () => {
  it('encode as Math.fround rounds', () => {
    fc.assert(
      fc.property(fc.double(), (value) =>
        Object.is(decodeFloat('float', encodeFloat('float', value)), Math.fround(value)),
      ),
      SEEDED,
    );
    expect([65519, 65520, 2 ** -25, 1.0009765625].map((value) => encodeFloat('half', value))).toEqual([
      0x7bffn,
      0x7c00n,
      0n,
      0x3c01n,
    ]);
  });

  it('round a fused multiply-add once', () => {
    const [a, b] = [1 + 2 ** -23, 1 - 2 ** -23];
    expect(float.fusedMultiplyAdd(32, single(a), single(b), single(-1))).toEqual(single(-(2 ** -46)));
    expect(float.add(32, float.multiply(32, single(a), single(b)), single(-1))).toEqual(single(0));
    expect(float.fusedMultiplyAdd(64, double(1 + 2 ** -52), double(1 - 2 ** -52), double(-1))).toEqual(
      double(-(2 ** -104)),
    );
    // Through a double, the tiny addend would be lost and the tie would round down.
    const tie = [1 + 2 ** -12, 1 + 2 ** -12, 2 ** -80].map(single);
    expect(float.fusedMultiplyAdd(32, ...tie)).toEqual(single(1 + 2 ** -11 + 2 ** -23));
  });

  it('fuse as plain arithmetic does where one operation is exact', () => {
    fc.assert(
      fc.property(fc.double(), fc.double(), (a, b) => {
        expect(float.fusedMultiplyAdd(64, double(a), double(1), double(b))).toEqual(double(a + b));
        expect(float.fusedMultiplyAdd(64, double(a), double(b), double(-0))).toEqual(double(a * b));
      }),
      SEEDED,
    );
  });

  it('convert out of range to poison, or to the nearest integer in hardware', () => {
    expect(float.toInteger(32, true, false)(32, single(3e9))).toEqual(undefinedBits(32));
    expect(float.toInteger(32, true, true)(32, single(3e9))).toEqual(known(0x7fffffff, 32));
    expect(float.fromInteger(32, false)(64, known(2n ** 63n + 2n ** 39n + 1n, 64))).toEqual(single(2 ** 63 + 2 ** 40));
  });
});

describe('undefined bits', () => {
  const word = fc.bigInt(0n, 0xffffffffn);
  const partial = fc.tuple(word, word, word).map(([value, unknown, filling]) => ({
    bits: { value: value & ~unknown, unknown },
    filled: known((value & ~unknown) | (filling & unknown), 32),
  }));

  it.each(['add', 'subtract', 'multiply', 'and', 'or', 'xor'])('never let %s claim a bit that could differ', (name) => {
    fc.assert(
      fc.property(partial, partial, (a, b) => {
        const { value, unknown } = int[name](32, a.bits, b.bits);
        return (int[name](32, a.filled, b.filled).value & ~unknown) === value;
      }),
      SEEDED,
    );
  });

  it.each([
    ...['eq', 'ne', 'ult', 'uge', 'sgt', 'sle'].map((name) => [name, int.compareIntegers(name)]),
    ['umin', int.UNSIGNED.min],
    ['smax', int.SIGNED.max],
  ])('in a NaN never let %s claim a bit that could differ', (_, exact) => {
    const nearNan = fc.oneof(word, fc.constantFrom(0x7fc00000n, 0xffc00001n, 0x7f800000n, 0xff800000n));
    fc.assert(
      fc.property(fc.boolean(), word, nearNan, (isPayloadOpen, filling, other) => {
        const nan = float.withNanOpen(32, single(NaN), isPayloadOpen);
        const { value, unknown } = float.orderingNans(exact)(32, nan, known(other, 32));
        const filled = known(nan.value | (filling & nan.unknown), 32);
        return (exact(32, filled, known(other, 32)).value & ~unknown) === value;
      }),
      SEEDED,
    );
  });

  it('come from an oversized shift, and go with a mask', () => {
    expect(formatBits(int.shiftLeft(32, known(1, 32), known(32, 32)), 32)).toBe('undefined');
    expect(formatBits(int.and(32, undefinedBits(32), known(0xf0, 32)), 32)).toBe('0x000000?0');
  });
});
