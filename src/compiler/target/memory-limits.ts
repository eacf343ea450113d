// How wide and how misaligned one access may be, by address space and GPU.
import { AddressSpace } from '../mir/types.ts';
import type { Subtarget } from './subtarget.ts';

const { flat, global, region, local, constant, constant32Bit, bufferResource, bufferStridedPointer } = AddressSpace;

export function hasThreeDwordAccess(target: Subtarget): boolean {
  return target.has('ci-insts');
}

function usesWideLds(target: Subtarget): boolean {
  return target.has('ci-insts') && target.has('enable-ds128');
}

/** In bits. Loads from global memory may be as wide as a scalar load; bank selection splits them if it must. */
export function widestAccess(target: Subtarget, space: number, isLoad: boolean, isAtomic: boolean): number {
  if (space === AddressSpace.private) return target.usesFlatScratch ? 128 : 32;
  if (space === local) return usesWideLds(target) ? 128 : 64;
  if (space === global || space === constant || space === constant32Bit || space === bufferResource) {
    return isLoad ? 512 : 128;
  }
  return target.generation >= 9 || isAtomic ? 128 : 32;
}

export function toleratesAnyAlignment(target: Subtarget, unit: 'buffer' | 'ds' | 'scratch'): boolean {
  return target.has('unaligned-access-mode') && target.has(`unaligned-${unit}-access`);
}

export function naturalAlignment(bits: number): number {
  return 2 ** Math.ceil(Math.log2(Math.ceil(bits / 8)));
}

/** Whether an access of `bits` works at less than its natural alignment, which is given in bytes. */
export function allowsMisaligned(target: Subtarget, space: number, bits: number, alignment: number): boolean {
  if (space === local || space === region) return allowsMisalignedLds(target, bits, alignment);
  if (space === flat || space === AddressSpace.private)
    return alignment >= 4 || toleratesAnyAlignment(target, 'scratch');
  if (space <= constant32Bit || space > bufferStridedPointer)
    return alignment >= 4 || toleratesAnyAlignment(target, 'buffer');
  return bits >= 32 && alignment >= (target.has('relaxed-buffer-oob-mode') ? 4 : naturalAlignment(bits));
}

function allowsMisalignedLds(target: Subtarget, bits: number, alignment: number): boolean {
  const isTolerant = toleratesAnyAlignment(target, 'ds');
  const natural = naturalAlignment(bits);
  if (!isTolerant && alignment < 4) return false;
  if (bits <= 32) return isTolerant || alignment >= natural;
  if (target.has('lds-misaligned-bug') && !target.has('cumode') && alignment < natural) return false;
  // Two halves can be read by one paired instruction, so 64 and 128 bits need only half their alignment.
  if (bits === 64) return target.generation > 6 || alignment >= 8;
  if (bits === 96) return target.has('ci-insts') && (isTolerant || alignment >= natural);
  return bits === 128 && usesWideLds(target) && (isTolerant || alignment >= 8);
}

/** Whether it also runs at a speed that makes it worth choosing. */
export function isFastMisaligned(target: Subtarget, space: number, bits: number, alignment: number): boolean {
  const isLds = space === local || space === region;
  return allowsMisaligned(target, space, bits, alignment) && !(isLds && bits <= 32 && 8 * alignment < bits);
}

/** A 16-bit load can leave the other half of its register alone. With error correction on, it cannot. */
export function keepsOtherHalf(target: Subtarget): boolean {
  return target.generation >= 9 && (!target.has('sramecc-support') || target.features.includes('-sramecc'));
}
