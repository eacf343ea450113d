import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import * as bits from './bit-facts.ts';

const WIDTH = 8;
const byte = fc.bigInt(0n, 255n);
const partlyKnown = fc
  .tuple(byte, byte, byte)
  .map(([value, a, b]) => ({ value, known: bits.facts(WIDTH, ~value & (a | b), value & (a | b)) }));
const signed = (value: bigint) => BigInt.asIntN(WIDTH, value);

type Operation = [(a: bits.KnownBits, b: bits.KnownBits) => bits.KnownBits, (a: bigint, b: bigint) => bigint];
const amount = (known: bits.KnownBits) => bits.resize(known, 3);
const OPERATIONS: Record<string, Operation> = {
  add: [bits.add, (a, b) => a + b],
  subtract: [bits.subtract, (a, b) => a - b],
  multiply: [bits.multiply, (a, b) => a * b],
  'signed high product': [(a, b) => bits.multiplyHigh(a, b, bits.signExtend), (a, b) => (signed(a) * signed(b)) >> 8n],
  xor: [bits.xor, (a, b) => a ^ b],
  'left shift': [(a, b) => bits.shiftLeft(a, amount(b)), (a, b) => a << (b & 7n)],
  'arithmetic shift': [(a, b) => bits.shiftRight(a, amount(b), bits.signExtend), (a, b) => signed(a) >> (b & 7n)],
  'unsigned minimum': [bits.unsignedMin, (a, b) => (a < b ? a : b)],
  'signed minimum': [bits.signedMin, (a, b) => (signed(a) < signed(b) ? a : b)],
  'signed maximum': [bits.signedMax, (a, b) => (signed(a) > signed(b) ? a : b)],
  'absolute value': [bits.absolute, (a) => (signed(a) < 0n ? -a : a)],
};

describe.each(Object.entries(OPERATIONS))('known bits of %s', (_name, [abstract, concrete]) => {
  it('hold of the true result, and are complete when the operands are', () => {
    const property = fc.property(partlyKnown, partlyKnown, (a, b) => {
      const truth = bits.exactly(WIDTH, concrete(a.value, b.value));
      expect(bits.both(abstract(a.known, b.known), truth)).toEqual(truth);
      expect(abstract(bits.exactly(WIDTH, a.value), bits.exactly(WIDTH, b.value))).toEqual(truth);
    });
    fc.assert(property, { seed: 22, numRuns: 300 });
  });
});
