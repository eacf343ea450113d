// The constants that an instruction can hold in its operand field, with no literal after it.
import { encodeFloat } from '../mir/floats.ts';
import type { GpuFloatFormat } from '../mir/floats.ts';
import { memoized } from './decode.ts';
import type { Subtarget } from './subtarget.ts';

/** 1/(2π), which the hardware does not round to nearest in every format. */
const INVERSE_TWO_PI = { half: 0x3118n, bfloat: 0x3e22n, float: 0x3e22f983n, double: 0x3fc45f306dc9c882n };
const FORMAT_BITS = { half: 16, bfloat: 16, float: 32, double: 64 };

const inlineFloats = memoized(
  (format: GpuFloatFormat) => new Set([0.5, 1, 2, 4, -0.5, -1, -2, -4].map((value) => encodeFloat(format, value))),
);

export function isInlineInteger(value: bigint): boolean {
  return value >= -16n && value <= 64n;
}

/** Small integers count, as bit patterns. */
export function isInlineFloat(pattern: bigint, format: GpuFloatFormat, target: Subtarget): boolean {
  const bits = FORMAT_BITS[format];
  const unsigned = BigInt.asUintN(bits, pattern);
  if (isInlineInteger(BigInt.asIntN(bits, pattern))) return true;
  const hasInverseTwoPi = target.has('inv-2pi-inline-imm');
  if (bits === 16 && !hasInverseTwoPi) return false;
  return inlineFloats(format).has(unsigned) || (hasInverseTwoPi && unsigned === INVERSE_TWO_PI[format]);
}

/** For an operand of 16, 32 or 64 bits. The value may be signed or unsigned. */
export function isInlineConstant(value: bigint, bits: number, target: Subtarget): boolean {
  if (bits === 1) return true;
  if (bits === 16) return target.has('16-bit-insts') && isInlineFloat(value, 'half', target);
  return isInlineFloat(value, bits === 64 ? 'double' : 'float', target);
}
