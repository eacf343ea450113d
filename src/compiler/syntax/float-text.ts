// LLVM's spelling of floating-point constants.
import { decodeFloat, encodeFloat, isGpuFloatFormat } from '../mir/floats.ts';
import type { FloatFormat } from '../mir/operands.ts';

/** The letter after `0x`, and the number of digits, of the formats that are written as their own bits. */
const RAW_FORMS: Partial<Record<FloatFormat, readonly [letter: string, digits: number]>> = {
  half: ['H', 4],
  bfloat: ['R', 4],
  x86_fp80: ['K', 20],
  fp128: ['L', 32],
  ppc_fp128: ['M', 32],
};

export const GPU_FLOAT_BITS = { half: 16, bfloat: 16, float: 32, double: 64 } as const;

const DOUBLE_EXPONENT = 0x7ffn << 52n;
/** How many more bits of fraction a double has than each format. */
const FRACTION_SHIFTS = { half: 42n, bfloat: 45n, float: 29n } as const;

export function isFloatFormat(word: string): word is FloatFormat {
  return word === 'float' || word === 'double' || Object.hasOwn(RAW_FORMS, word);
}

/** Undefined unless the format holds the literal exactly, as llc demands. */
export function parseFloatText(format: FloatFormat, literal: string): bigint | undefined {
  const [, letter, digits] = /^0x([HRKLM]?)([\da-fA-F]+)$/.exec(literal) ?? [];
  if (letter) {
    const form = RAW_FORMS[format];
    return form?.[0] === letter && digits.length <= form[1] ? BigInt(`0x${digits}`) : undefined;
  }
  if (!isGpuFloatFormat(format) || digits?.length > 16) return undefined;
  const double = digits ? BigInt(literal) : encodeFloat('double', Number(literal));
  if (format === 'double') return double;
  const value = decodeFloat('double', double);
  if (Number.isNaN(value)) {
    const fraction = BigInt.asUintN(52, double);
    const shift = FRACTION_SHIFTS[format];
    if (BigInt.asUintN(Number(shift), fraction) !== 0n) return undefined;
    return encodeFloat(format, double >> 63n ? -Infinity : Infinity) | (fraction >> shift);
  }
  const pattern = encodeFloat(format, value);
  return decodeFloat(format, pattern) === value ? pattern : undefined;
}

/** A float as LLVM after 22 spells it: its own bits, an infinity or a quiet NaN. */
export function parseLaterFloat(format: FloatFormat, literal: string): bigint | undefined {
  if (!isGpuFloatFormat(format)) return undefined;
  const bits = GPU_FLOAT_BITS[format];
  if (/^f0x[\da-fA-F]+$/.test(literal)) return literal.length - 3 === bits / 4 ? BigInt(literal.slice(1)) : undefined;
  if (!/^[-+](?:inf|qnan)$/.test(literal)) return undefined;
  const sign = literal.startsWith('-') ? 1n << BigInt(bits - 1) : 0n;
  return sign | encodeFloat(format, literal.endsWith('inf') ? Infinity : NaN);
}

/** The nearest value of the format. Undefined for a literal that is not decimal, or is too large for it. */
export function roundDecimal(format: FloatFormat, literal: string): bigint | undefined {
  const [, whole, fraction, power = '0'] = /^-?(\d+)\.(\d*)(?:e([-+]?\d+))?$/i.exec(literal) ?? [];
  if (!whole || !isGpuFloatFormat(format)) return undefined;
  const double = encodeFloat('double', Number(literal));
  const roundAt = (step: bigint): bigint => encodeFloat(format, decodeFloat('double', double + step));
  let pattern = roundAt(0n);
  // Rounding to a double first can make a tie of a decimal that lies just beside one.
  if (Number(literal) !== 0 && Number.isFinite(Number(literal)) && roundAt(-1n) !== roundAt(1n)) {
    const [tens, twos] = [Number(power) - fraction.length, Number((double & DOUBLE_EXPONENT) >> 52n) - 1075];
    const scaled = (digits: bigint, ten: number, two: number): bigint =>
      (digits * 10n ** BigInt(Math.max(ten, 0))) << BigInt(Math.max(two, 0));
    const excess =
      scaled(BigInt(whole + fraction), tens, -twos) - scaled(BigInt.asUintN(52, double) | (1n << 52n), -tens, twos);
    if (excess !== 0n) pattern = roundAt(excess > 0n ? 1n : -1n);
  }
  return Number.isFinite(decodeFloat(format, pattern)) ? pattern : undefined;
}

export function floatText(format: FloatFormat, pattern: bigint): string {
  const form = RAW_FORMS[format];
  if (form) return `0x${form[0]}${hexadecimal(pattern).padStart(form[1], '0')}`;
  const value = decodeFloat(format === 'float' ? format : 'double', pattern);
  if (Number.isFinite(value)) {
    const [mantissa, exponent] = value.toExponential(5).split('e');
    const sign = Object.is(value, -0) ? '-' : '';
    const decimal = `${sign}${mantissa}0e${exponent[0]}${exponent.slice(1).padStart(2, '0')}`;
    if (Number(decimal) === value) return decimal;
  }
  if (format === 'double') return `0x${hexadecimal(pattern)}`;
  if (!Number.isNaN(value)) return `0x${hexadecimal(encodeFloat('double', value))}`;
  const payload = BigInt.asUintN(23, pattern) << FRACTION_SHIFTS.float;
  return `0x${hexadecimal(((pattern >> 31n) << 63n) | DOUBLE_EXPONENT | payload)}`;
}

function hexadecimal(value: bigint): string {
  return value.toString(16).toUpperCase();
}
