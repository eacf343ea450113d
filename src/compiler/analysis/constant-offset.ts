// Taking the constant part out of an index or an offset.
import type { Instruction } from '../mir/instruction.ts';
import { directConstantOf, producer, producerThroughCopies, throughCopies } from '../mir/look.ts';
import type { Register } from '../mir/registers.ts';
import { bufferOffsetField } from '../target/memory-offsets.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { knownBits } from './known-bits.ts';

export interface OffsetParts {
  /** Undefined when the whole value is constant. */
  readonly base: Register | undefined;
  /** As a signed 32-bit number. */
  readonly offset: number;
}

/** LLVM's callers differ in these. */
interface OffsetSearch {
  /** Also takes an OR apart, by what is known of its bits on this GPU. */
  readonly knownBitsOn?: Subtarget;
  /** Takes only an add that is marked `nuw`. */
  readonly needsNoWrap?: boolean;
}

type Parts = readonly [base: Register, offset: bigint];

const LARGEST_INLINE_CONSTANT = 64;

const signed32 = (value: bigint): number => Number(BigInt.asIntN(32, value));

/** A constant with at most one copy in between. */
export function copiedConstantOf(register: Register): bigint | undefined {
  return directConstantOf(producer(register, 'COPY')?.register(1) ?? register);
}

function constantAdded(sum: Instruction | undefined, search: OffsetSearch): Parts | undefined {
  if (!sum || (search.needsNoWrap && !sum.has('nuw'))) return undefined;
  const offset = copiedConstantOf(sum.register(2));
  return offset === undefined ? undefined : [sum.register(1), offset];
}

/** An OR adds, where the bits that it sets are known to be clear. */
function constantJoined(value: Register, target: Subtarget): Parts | undefined {
  const sources = producer(value, 'G_OR')?.sources ?? [];
  const place = sources.findLastIndex((source) => directConstantOf(source) !== undefined);
  if (place < 0) return undefined;
  const [base, offset] = [sources[1 - place], directConstantOf(sources[place])!];
  return BigInt.asUintN(32, offset & ~knownBits(base, target).zeros) === 0n ? [base, offset] : undefined;
}

function constantAddedToPointer(value: Register): Parts | undefined {
  const cast = producerThroughCopies(value, 'G_PTRTOINT');
  const sum = cast && producer(cast.register(1), 'G_PTR_ADD');
  const offset = sum && directConstantOf(sum.register(2));
  if (offset === undefined) return undefined;
  const pointer = sum!.register(1);
  return [producer(pointer, 'G_INTTOPTR')?.register(1) ?? pointer, offset];
}

/** A value as a base plus a constant, which is 0 if none is found. */
export function splitConstantOffset(value: Register, search: OffsetSearch = {}): OffsetParts {
  const constant = directConstantOf(throughCopies(value));
  if (constant !== undefined) return { base: undefined, offset: signed32(constant) };
  const [base, offset] = constantAdded(producerThroughCopies(value, 'G_ADD'), search) ??
    (search.knownBitsOn && constantJoined(value, search.knownBitsOn)) ??
    constantAddedToPointer(value) ?? [value, 0n];
  return { base, offset: signed32(offset) };
}

/** Shares an unsigned offset between a buffer instruction's field and its scalar offset, if the GPU allows that. */
export function splitBufferOffset(
  offset: number,
  alignment: number,
  target: Subtarget,
): { immediate: number; overflow: number } | undefined {
  const span = Number(bufferOffsetField(target).max) + 1;
  const largest = span - alignment;
  if (offset <= largest) return { immediate: offset, overflow: 0 };
  if (target.generation < 8 || target.has('restricted-soffset')) return undefined;
  // An overflow just short of a multiple of the span is likely to be shared with neighbouring accesses.
  const immediate = offset <= largest + LARGEST_INLINE_CONSTANT ? largest : (offset + alignment) % span;
  return { immediate, overflow: (offset - immediate) >>> 0 };
}
