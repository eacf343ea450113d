// What a memory operand says about whether the scalar unit may do the access.
import type { MachineFunction } from '../mir/function.ts';
import type { MemoryOperand } from '../mir/memory.ts';
import { AddressSpace } from '../mir/types.ts';

const KERNELS = ['amdgpu_kernel', 'spir_kernel'];
const READ_ONLY_PSEUDO = /^(constant-pool|got|stack|jump-table)$/;

export function isConstantSpace(addressSpace: number | undefined): boolean {
  return addressSpace === AddressSpace.constant || addressSpace === AddressSpace.constant32Bit;
}

/** Flat, global, 64-bit constant, or a number that the target gives no meaning. */
export function isGlobalLikeSpace(addressSpace: number): boolean {
  const { flat, global, constant, bufferStridedPointer } = AddressSpace;
  return (
    addressSpace === flat || addressSpace === global || addressSpace === constant || addressSpace > bufferStridedPointer
  );
}

/** Whether the IR value that the operand names is known to be the same in every lane. */
export function namesUniformPointer({ base, addressSpace }: MemoryOperand, fn: MachineFunction): boolean {
  if (!base) return false;
  if (base.kind === 'pseudo') return READ_ONLY_PSEUDO.test(base.text);
  if (base.kind !== 'value' || addressSpace === AddressSpace.constant32Bit) return true;
  const value = fn.ir.values.get(base.text);
  if (value?.kind === 'argument') return value.isInRegister || KERNELS.includes(fn.ir.callingConvention);
  return value?.isMarkedUniform ?? false;
}

/** The scalar cache does not see the wave's own stores, so it may serve only memory that nothing has written. */
export function isUnwritten(memory: MemoryOperand): boolean {
  return isConstantSpace(memory.addressSpace) || memory.isInvariant || memory.targetFlags.includes('amdgpu-noclobber');
}
