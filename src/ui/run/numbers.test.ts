import { describe, expect, it } from 'vitest';
import { describeValue, formatValue, parseInput } from './numbers.ts';

describe('a value', () => {
  it.each([
    ['0x0000002a', 'auto', '42'],
    ['0xffffffff', 'auto', '-1'],
    ['0x40000000', 'auto', '2.0'],
    ['0x7fffffff', 'auto', '0x7fffffff'],
    ['0x80000000', 'float', '-0.0'],
    ['0x3fc00000', 'integer', '1069547520'],
    ['0xff', 'auto', '255'],
    ['0x????002a', 'integer', '0x????002a'],
    ['undefined', 'hex', 'undef'],
  ])('%s as %s is %s', (hex, notation, text) => expect(formatValue(hex, notation)).toBe(text));

  it.each([
    ['0x4779d600', 'mask', '0x4779d600'],
    ['0x3e4ac5c0', 'integer', '1045087680'],
    ['0x00000000', 'float', '0.0'],
    ['0x7f800000', 'float', 'Infinity'],
    ['0x3c00', 'half', '1.0'],
    ['0x00000028', 'address', '0x00000028'],
  ])('%s that is used as %s is %s', (hex, kind, text) => expect(formatValue(hex, 'auto', kind)).toBe(text));

  it('is described in each way that it may be meant', () => {
    expect(describeValue('0x3fc00000')).toBe('0x3fc00000 (1069547520 or 1.5)');
  });
});

describe('a typed input', () => {
  it.each([
    [' ', undefined],
    ['7', 7],
    ['−1', 0xffffffff],
    ['0XFE', 254],
    ['0x1e5', 0x1e5],
    ['1.5', 0x3fc00000],
    ['1e1', 0x41200000],
    [' Lane ', 'lane'],
    ['[1, 2  3,]', [1, 2, 3]],
  ])('%j is %j', (text, value) => expect(parseInput(text, false)).toEqual(value));

  it.each([
    ['seven', false, 'is not a number'],
    ['4294967296', false, 'does not fit'],
    ['1e39', false, 'does not fit'],
    ['1, 2', true, 'one number'],
    ['lane', true, 'one number'],
  ])('%j is refused', (text, isScalar, message) => expect(() => parseInput(text, isScalar)).toThrow(message));
});
