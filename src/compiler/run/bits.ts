/** An unsigned value in which each bit may be undefined. Undefined bits are 0 in `value`. */
export interface Bits {
  readonly value: bigint;
  readonly unknown: bigint;
}

const masks: bigint[] = [];

export function ones(width: number): bigint {
  return (masks[width] ??= (1n << BigInt(width)) - 1n);
}

export function known(value: bigint | number | boolean, width: number): Bits {
  return { value: BigInt(value) & ones(width), unknown: 0n };
}

export function undefinedBits(width: number): Bits {
  return { value: 0n, unknown: ones(width) };
}

export const ZERO = known(0, 1);

export function slice(bits: Bits, offset: number, width: number): Bits {
  const { value, unknown } = bits;
  const mask = ones(width);
  if (offset === 0 && value <= mask && unknown <= mask) return bits;
  const shift = BigInt(offset);
  return { value: (value >> shift) & mask, unknown: unknown && (unknown >> shift) & mask };
}

export function spliced(whole: Bits, offset: number, width: number, part: Bits): Bits {
  const shift = BigInt(offset);
  const hole = ones(width) << shift;
  return {
    value: (whole.value & ~hole) | ((part.value << shift) & hole),
    unknown: (whole.unknown & ~hole) | ((part.unknown << shift) & hole),
  };
}

/** The first part is the lowest. */
export function joined(parts: readonly Bits[], partWidth: number): Bits {
  if (parts.length === 1) return parts[0];
  const shift = BigInt(partWidth);
  let [value, unknown] = [0n, 0n];
  for (let index = parts.length - 1; index >= 0; index--) {
    const part = slice(parts[index], 0, partWidth);
    value = (value << shift) | part.value;
    if (unknown || part.unknown) unknown = (unknown << shift) | part.unknown;
  }
  return { value, unknown };
}

export function split(whole: Bits, count: number, partWidth: number): Bits[] {
  return Array.from({ length: count }, (_, index) => slice(whole, index * partWidth, partWidth));
}

/** Truncates, or extends with undefined bits. */
export function resized(bits: Bits, from: number, to: number): Bits {
  if (from === to) return bits;
  return to < from ? slice(bits, 0, to) : { value: bits.value, unknown: bits.unknown | (ones(to) ^ ones(from)) };
}

export function signExtended({ value, unknown }: Bits, from: number, to: number): Bits {
  return { value: BigInt.asIntN(from, value) & ones(to), unknown: BigInt.asIntN(from, unknown) & ones(to) };
}

/** One bit: whether any bit is set. */
export function isNonZero(bits: Bits): Bits {
  return bits.value === 0n && bits.unknown !== 0n ? undefinedBits(1) : known(bits.value !== 0n, 1);
}

/** Hexadecimal, with `?` for a digit that has an undefined bit. */
export function formatBits(bits: Bits, width: number): string {
  if (bits.unknown === ones(width)) return 'undefined';
  if (!bits.unknown) return `0x${bits.value.toString(16).padStart(Math.ceil(width / 4), '0')}`;
  const digits = split(bits, Math.ceil(width / 4), 4).map(({ value, unknown }) => (unknown ? '?' : value.toString(16)));
  return `0x${digits.reverse().join('')}`;
}
