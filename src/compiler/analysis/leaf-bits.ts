// Known bits that come from the GPU, the frame or metadata rather than from other registers.
import type { Instruction } from '../mir/instruction.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { between, bitLength, either, facts, fittingIn, lowMask } from './bit-facts.ts';
import type { KnownBits } from './bit-facts.ts';
import { largestWorkItemId } from './launch.ts';

/** A stack address is aligned, and below one lane's share of the most scratch memory that a wave can have. */
export function frameIndexBits(instruction: Instruction, { generation, waveSize }: Subtarget): KnownBits {
  const { index, isFixed } = instruction.operand(1, 'frameIndex');
  const object = instruction.block?.parent.frame.objects.find((each) => each.id === index && each.isFixed === isFixed);
  const addressBits = (generation >= 12 ? 26 : 23) - Math.log2(waveSize);
  return facts(32, ~lowMask(addressBits) | BigInt((object?.alignment ?? 1) - 1));
}

export function workItemIdBits(instruction: Instruction, target: Subtarget, dimension: number): KnownBits {
  return fittingIn(32, bitLength(BigInt(largestWorkItemId(instruction.block!.parent.ir, target, dimension))));
}

/** The bounds of a load's `!range`, as pairs of the lowest and highest value. */
export function loadedRanges(load: Instruction): [bigint, bigint][] {
  const reference = load.memory[0]?.metadata.range;
  const node = reference ? load.block?.parent.ir.module?.nodeNumbered(Number(reference.slice(1))) : undefined;
  const written = node
    ? node.items.map((_, index) => node.integer(index))
    : reference?.match(/(?<=i\d+ )-?\d+/g)?.map(BigInt);
  const bounds = written?.filter((bound) => bound !== undefined) ?? [];
  return bounds.flatMap((end, index) => (index % 2 ? [[bounds[index - 1], end - 1n] as [bigint, bigint]] : []));
}

/** The facts of the value in memory, before any extension. */
export function loadedBits(load: Instruction): KnownBits {
  const width = (load.memory[0]?.type ?? load.type(0)).element.bits;
  const unsigned = (value: bigint): bigint => BigInt.asUintN(width, value);
  const ranges = loadedRanges(load).map(([low, high]) => between(width, unsigned(low), unsigned(high)));
  return ranges.length ? ranges.reduce(either) : facts(width);
}
