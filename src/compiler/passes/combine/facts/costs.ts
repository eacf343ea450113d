// What the combiners are told of this GPU's costs.
import type { Instruction } from '../../../mir/instruction.ts';
import { alignmentOf } from '../../../mir/memory.ts';
import type { MemoryOperand } from '../../../mir/memory.ts';
import { AddressSpace, S16, S32, S64 } from '../../../mir/types.ts';
import type { LowLevelType } from '../../../mir/types.ts';
import { isFastMisaligned, naturalAlignment } from '../../../target/memory-limits.ts';
import { bufferOffsetField, holdsFlatOffset, holdsOffset, LDS_OFFSET } from '../../../target/memory-offsets.ts';
import type { Subtarget } from '../../../target/subtarget.ts';

export function shiftAmountType(type: LowLevelType, target: Subtarget): LowLevelType {
  return type.withElement(type.element.bits <= 16 && target.has('16-bit-insts') ? S16 : S32);
}

/** It only names fewer registers. */
export function isTruncationFree(from: LowLevelType, to: LowLevelType): boolean {
  return to.bits < from.bits && to.bits % 32 === 0;
}

export function isZeroExtensionFree(from: LowLevelType, to: LowLevelType): boolean {
  return from === S16 ? to === S32 || to === S64 : from === S32 && to === S64;
}

export function isPlainAccess({ opcode }: Instruction): boolean {
  return opcode === 'G_LOAD' || opcode === 'G_SEXTLOAD' || opcode === 'G_ZEXTLOAD' || opcode === 'G_STORE';
}

export function isFastAccess(target: Subtarget, memory: MemoryOperand): boolean {
  const { addressSpace } = memory;
  const { bits } = memory.type!;
  const alignment = alignmentOf(memory);
  if (alignment >= Math.min(naturalAlignment(bits), 8)) return true;
  const needsDwords = addressSpace === AddressSpace.flat || addressSpace === AddressSpace.private;
  return !(needsDwords && alignment < 4) && isFastMisaligned(target, addressSpace, bits, alignment);
}

/** Whether an access of this type can have the offset in the instruction itself. */
export function takesOffset(target: Subtarget, space: number, type: LowLevelType, offset: bigint): boolean {
  const inBuffer = (): boolean => holdsOffset(bufferOffsetField(target), BigInt.asUintN(32, offset));
  const inFlat = (segment: 'flat' | 'global' | 'scratch'): boolean => holdsFlatOffset(target, segment, offset);
  const inGlobal = (): boolean => {
    if (target.has('flat-global-insts')) return inFlat('global');
    return target.hasAddr64 && !target.has('flat-for-global') ? inBuffer() : inFlat('flat');
  };
  if (space === AddressSpace.flat) return inFlat('flat');
  if (space === AddressSpace.private) return target.usesFlatScratch ? inFlat('scratch') : inBuffer();
  if (space === AddressSpace.local || (space === AddressSpace.region && target.has('gds')))
    return holdsOffset(LDS_OFFSET, offset);
  if (space < AddressSpace.constant || space > AddressSpace.bufferStridedPointer) return inGlobal();

  const { generation } = target;
  if (offset % 4n !== 0n) return inBuffer();
  if (generation < 12 && type.bits <= 24) return inGlobal();
  const limit = 1n << BigInt({ 6: 10, 7: 34, 12: 23 }[generation] ?? 20);
  const mayBeNegative = generation >= 9 && space > AddressSpace.constant32Bit;
  return offset < limit && offset >= (mayBeNegative ? -limit : 0n);
}
