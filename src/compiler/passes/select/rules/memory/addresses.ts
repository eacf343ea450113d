// Taking pointers apart.
import { constantOf, directConstantOf, producer, producerThroughCopies } from '../../../../mir/look.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import type { Operand } from '../../../../mir/operands.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S32 } from '../../../../mir/types.ts';
import type { OffsetField } from '../../../../target/memory-offsets.ts';
import { bankOf } from '../../../../target/register-classes.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';

interface Displaced {
  readonly base: Register;
  readonly offset: bigint;
  /** The G_PTR_ADD, if there is one. */
  readonly sum?: Instruction;
}

export const isScalar = (register: Register): boolean => bankOf(register) === 'sgpr';
export const isVector = (register: Register): boolean => bankOf(register) === 'vgpr';

/** A pointer as a base and a constant, which is 0 if none is added. */
export function displaced(pointer: Register): Displaced {
  const sum = producerThroughCopies(pointer, 'G_PTR_ADD');
  const offset = sum && constantOf(sum.register(2));
  return offset === undefined ? { base: pointer, offset: 0n } : { base: sum!.register(1), offset, sum };
}

/** The 32-bit value of which this offset is the zero extension. */
export function narrowOffset(offset: Register): Register | undefined {
  const extension = producer(offset, 'G_ZEXT');
  if (extension) return extension.type(1) === S32 ? extension.register(1) : undefined;
  const merge = producerThroughCopies(offset, 'G_MERGE_VALUES');
  return merge && directConstantOf(merge.register(2)) === 0n ? merge.register(1) : undefined;
}

export function frameIndexOf(register: Register): Operand | undefined {
  return producer(register, 'G_FRAME_INDEX')?.operands[1];
}

export function describeField({ min, max }: OffsetField, target: Subtarget): string {
  return max ? `${target.name}'s field holds ${min} to ${max}` : `${target.name} has no usable offset field here`;
}

/** A clause on what became of a constant offset, to end a sentence with. */
export function offsetClause(wanted: bigint, folded: bigint, field: OffsetField, target: Subtarget): string {
  if (!wanted) return '';
  if (folded) return `, and offset ${folded} goes in the instruction, as ${describeField(field, target)}`;
  if (wanted < field.min || wanted > field.max)
    return `; offset ${wanted} needs an add of its own, as ${describeField(field, target)}`;
  return `; offset ${wanted} needs an add of its own, as folding it is not known to be safe on ${target.name}`;
}
