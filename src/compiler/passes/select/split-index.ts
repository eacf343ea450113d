// Taking the constant part out of an index, so that it can go in the instruction.
import { knownBits } from '../../analysis/known-bits.ts';
import type { Instruction } from '../../mir/instruction.ts';
import { directConstantOf, producer, producerThroughCopies, throughCopies } from '../../mir/look.ts';
import type { Register } from '../../mir/registers.ts';
import type { Subtarget } from '../../target/subtarget.ts';

type Sum = readonly [base: Register, offset: bigint];

function constantAdded(sum: Instruction | undefined): Sum | undefined {
  if (!sum) return undefined;
  const [base, addend] = sum.sources;
  const offset = directConstantOf(producer(addend, 'COPY')?.register(1) ?? addend);
  return offset === undefined ? undefined : [base, offset];
}

/** An OR adds, where the bits that it sets are known to be clear. */
function constantJoined(index: Register, target: Subtarget): Sum | undefined {
  const sources = producer(index, 'G_OR')?.sources ?? [];
  const place = sources.findLastIndex((source) => directConstantOf(source) !== undefined);
  if (place < 0) return undefined;
  const [base, offset] = [sources[1 - place], directConstantOf(sources[place])!];
  return BigInt.asUintN(32, offset & ~knownBits(base, target).zeros) === 0n ? [base, offset] : undefined;
}

function constantAddedToPointer(index: Register): Sum | undefined {
  const pointer = producerThroughCopies(index, 'G_PTRTOINT')?.register(1);
  const sum = constantAdded(pointer && producer(pointer, 'G_PTR_ADD'));
  return sum && [producer(sum[0], 'G_INTTOPTR')?.register(1) ?? sum[0], sum[1]];
}

export function splitIndex(index: Register, target: Subtarget): Sum {
  // LLVM counts a constant index twice, in the register and in the sub-register. The legalizer leaves it none.
  const constant = directConstantOf(throughCopies(index));
  return (
    constantAdded(producerThroughCopies(index, 'G_ADD')) ??
    constantJoined(index, target) ??
    constantAddedToPointer(index) ?? [index, constant ?? 0n]
  );
}
