// Taking the constant part out of an index or an offset.
import { directConstantOf, producer, producerThroughCopies } from '../mir/look.ts';
import type { Register } from '../mir/registers.ts';
import { bufferOffsetField } from '../target/memory-offsets.ts';
import type { Subtarget } from '../target/subtarget.ts';

export interface OffsetParts {
  /** Undefined when the whole value is constant. */
  readonly base: Register | undefined;
  /** As a signed 32-bit number. */
  readonly offset: number;
}

const LARGEST_INLINE_CONSTANT = 64;

const signed32 = (value: bigint): number => Number(BigInt.asIntN(32, value));

function copiedConstantOf(register: Register): bigint | undefined {
  return directConstantOf(producer(register, 'COPY')?.register(1) ?? register);
}

export function splitConstantOffset(value: Register): OffsetParts {
  const constant = producerThroughCopies(value, 'G_CONSTANT');
  if (constant) return { base: undefined, offset: signed32(constant.immediate(1)) };

  const sum = producerThroughCopies(value, 'G_ADD');
  const added = sum && copiedConstantOf(sum.register(2));
  if (added !== undefined) return { base: sum!.register(1), offset: signed32(added) };

  const cast = producerThroughCopies(value, 'G_PTRTOINT');
  const step = cast && producer(cast.register(1), 'G_PTR_ADD');
  const stepped = step && directConstantOf(step.register(2));
  if (stepped === undefined) return { base: value, offset: 0 };
  const pointer = step!.register(1);
  return { base: producer(pointer, 'G_INTTOPTR')?.register(1) ?? pointer, offset: signed32(stepped) };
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
