import { pointer, scalar, vector } from '../../../mir/types.ts';
import type { LowLevelType } from '../../../mir/types.ts';
import { LIMITS, pastLimit } from '../../limits.ts';
import { Unmodelled } from './context.ts';
import type { Scanner } from './scanner.ts';

const LARGEST_ADDRESS_SPACE = 2 ** 24 - 1;

/** Also takes the `i32`, `f32` and `bf16` of LLVM 23, which all mean a plain scalar to LLVM 22. */
export function readType(scanner: Scanner): LowLevelType {
  const start = scanner.position;
  if (!scanner.take('<')) return readElement(scanner);
  const length = scanner.count('a number of elements');
  scanner.expect('x');
  const element = readElement(scanner);
  scanner.expect('>');
  if (length === 0) throw scanner.errorFrom(start, 'a vector has at least one element');
  if (length === 1) throw new Unmodelled('a vector of one element');
  if (length * element.bits > LIMITS.typeBits) {
    throw scanner.errorFrom(start, pastLimit('many bits in a type', LIMITS.typeBits));
  }
  return vector(length, element);
}

function readElement(scanner: Scanner): LowLevelType {
  const start = scanner.position;
  const letter = scanner.next;
  const isKnown = letter === 's' || letter === 'p' || letter === 'i' || letter === 'f';
  if (scanner.takeJoined(isKnown ? letter : 'bf')) {
    if (scanner.isAtDigit && letter === 'p') return pointer(readAddressSpace(scanner));
    if (scanner.isAt('0')) throw new Unmodelled('the type s0, of tokens');
    if (scanner.isAtDigit) return scalar(scanner.count('the bits of a type', LIMITS.typeBits));
  }
  scanner.position = start;
  throw scanner.expected('a type such as s32, p1 or <2 x s16>');
}

export function readAddressSpace(scanner: Scanner): number {
  return scanner.count('an address space', LARGEST_ADDRESS_SPACE);
}
