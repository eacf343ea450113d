// Which types fit a register tuple as they are.
import type { LowLevelType } from '../../mir/types.ts';
import { pointer, S16, S32, S64, scalar, vector } from '../../mir/types.ts';

export const MAX_REGISTER_BITS = 1024;

/** The numbers of dwords for which there is a register class. */
export const TUPLE_DWORDS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 16, 32];

export function isRegisterSize(bits: number): boolean {
  return bits % 32 === 0 && bits <= MAX_REGISTER_BITS;
}

/** Whole dwords, with no element that straddles two of them unevenly. */
export function isRegisterType({ bits, isVector, element }: LowLevelType): boolean {
  return isRegisterSize(bits) && (!isVector || [16, 32, 64, 128, 256].includes(element.bits));
}

const CLASS_TYPES = new Set([
  ...[32, 64, 96, 128, 160, 192, 224, 256, 512, 1024].map(scalar),
  ...[2, 4, 6, 8, 10, 12, 16].map((length) => vector(length, S16)),
  ...TUPLE_DWORDS.slice(1).map((length) => vector(length, S32)),
  ...[2, 3, 4, 5, 6, 7, 8, 16].map((length) => vector(length, S64)),
  vector(2, scalar(128)),
  vector(4, scalar(128)),
]);

/** One of the types that LLVM lists for its register classes, taking pointers as integers. */
export function isClassType(type: LowLevelType, usesRealTrue16: boolean): boolean {
  return CLASS_TYPES.has(type.withElement(scalar(type.element.bits))) || (usesRealTrue16 && type === S16);
}

/** The bits of these are a descriptor rather than an address, so LLVM does no arithmetic on them. */
export const BUFFER_POINTERS = [7, 8, 9].map(pointer);
