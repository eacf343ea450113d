// IEEE bit patterns of the formats that GPUs compute in.
import type { FloatFormat, Operand } from './operands.ts';

export type GpuFloatFormat = 'half' | 'bfloat' | 'float' | 'double';

const LAYOUTS = {
  half: { exponentBits: 5, fractionBits: 10 },
  bfloat: { exponentBits: 8, fractionBits: 7 },
  float: { exponentBits: 8, fractionBits: 23 },
} as const;

const scratch = new DataView(new ArrayBuffer(8));

export function isGpuFloatFormat(format: FloatFormat): format is GpuFloatFormat {
  return format === 'double' || format in LAYOUTS;
}

export function floatFormatOf(bits: number): GpuFloatFormat | undefined {
  return ({ 16: 'half', 32: 'float', 64: 'double' } as const)[bits];
}

export function decodeFloat(format: GpuFloatFormat, pattern: bigint): number {
  if (format === 'double') {
    scratch.setBigUint64(0, BigInt.asUintN(64, pattern));
    return scratch.getFloat64(0);
  }
  const { exponentBits, fractionBits } = LAYOUTS[format];
  const word = Number(BigInt.asUintN(1 + exponentBits + fractionBits, pattern));
  const maxExponent = 2 ** exponentBits - 1;
  const sign = word >>> (exponentBits + fractionBits) ? -1 : 1;
  const exponent = (word >>> fractionBits) & maxExponent;
  const fraction = (word % 2 ** fractionBits) / 2 ** fractionBits;
  if (exponent === maxExponent) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? 1 + fraction : fraction) * 2 ** (Math.max(exponent, 1) - (maxExponent >> 1));
}

/** Rounds to nearest, ties to even. Every NaN becomes the default quiet one. */
export function encodeFloat(format: GpuFloatFormat, value: number): bigint {
  if (format === 'double') {
    scratch.setFloat64(0, value);
    return Number.isNaN(value) ? 0x7ff8n << 48n : scratch.getBigUint64(0);
  }
  const { exponentBits, fractionBits } = LAYOUTS[format];
  const bias = 2 ** (exponentBits - 1) - 1;
  const unit = 2 ** fractionBits;
  const infinity = (2 * bias + 1) * unit;
  if (Number.isNaN(value)) return BigInt(infinity + unit / 2);
  const sign = value < 0 || Object.is(value, -0) ? 2 ** (exponentBits + fractionBits) : 0;
  if (!Number.isFinite(value)) return BigInt(sign + infinity);

  scratch.setFloat64(0, Math.abs(value));
  const exponent = Math.max((scratch.getUint16(0) >> 4) - 1023, 1 - bias);
  const steps = (Math.abs(value) / 2 ** exponent) * unit;
  const rounded = steps % 1 === 0.5 ? 2 * Math.round(steps / 2) : Math.round(steps);
  // The leading 1 of a normal number carries into the exponent field.
  return BigInt(sign + Math.min((exponent + bias - 1) * unit + rounded, infinity));
}

export function floatOperand(format: GpuFloatFormat, value: number): Operand {
  return { kind: 'float', format, pattern: encodeFloat(format, value) };
}
