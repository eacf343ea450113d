// Private memory, through the SCRATCH instructions or through the scratch buffer.
import { add, exactly, largest } from '../../../../analysis/bit-facts.ts';
import { isKnownNonNegative, knownBits } from '../../../../analysis/known-bits.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import { directConstantOf, producer, producerThroughCopies, throughCopies } from '../../../../mir/look.ts';
import type { Register } from '../../../../mir/registers.ts';
import { AddressSpace } from '../../../../mir/types.ts';
import { targetHas, targetLacks } from '../../../../rewrite/guards.ts';
import { bufferOffsetField, flatOffsetField, holdsFlatOffset, holdsOffset } from '../../../../target/memory-offsets.ts';
import { physicalRegister } from '../../../../target/physical-registers.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import type { SelectBuilder } from '../../builder.ts';
import type { SelectRule } from '../../context.ts';
import { displaced, frameIndexOf, isScalar, isVector, offsetClause } from './addresses.ts';
import { addressingMode } from './vector-access.ts';

const NULL_POINTER = -1n;
const spaces = [AddressSpace.private];

const usesFlatScratch = (target: Subtarget): boolean => target.usesFlatScratch;

const flatScratch = { family: 'SCRATCH', spaces, guards: [targetHas('flat scratch', usesFlatScratch)] } as const;
const scratchBuffer = { family: 'BUFFER', spaces, guards: [targetLacks('flat scratch', usesFlatScratch)] } as const;

/** A base that is still in the stack after so large a step down cannot have been negative. */
const isSmallStepDown = (offset: bigint): boolean => offset < 0n && offset > -0x40000000n;

/** Before generation 12 the hardware takes each part of a scratch address as unsigned. */
function flatScratchAddress(pointer: Register, target: Subtarget) {
  const { base, offset, sum } = displaced(pointer);
  const isFolded =
    offset !== 0n &&
    holdsFlatOffset(target, 'scratch', offset) &&
    (target.generation >= 12 || sum!.has('nuw') || isSmallStepDown(offset) || isKnownNonNegative(base, target));
  return isFolded ? { base, offset, wanted: offset } : { base: pointer, offset: 0n, wanted: offset };
}

/** Generation 11 mishandles a carry out of the low two bits of the sum. */
function mayCarryBadly(sum: Instruction, offset: bigint, target: Subtarget): boolean {
  if (target.generation !== 11) return false;
  const uniform = add(knownBits(sum.register(1), target), exactly(32, offset));
  return (largest(uniform) & 3n) + (largest(knownBits(sum.register(2), target)) & 3n) >= 4n;
}

function twoRegisterAddress(pointer: Register, target: Subtarget) {
  const outer = displaced(pointer);
  const offset = holdsFlatOffset(target, 'scratch', outer.offset) ? outer.offset : 0n;
  const sum = producerThroughCopies(offset ? outer.base : pointer, 'G_PTR_ADD');
  if (!sum || !isVector(sum.register(2))) return undefined;
  const cannotWrap = sum.has('nuw') && (!offset || outer.sum!.has('nuw') || isSmallStepDown(offset));
  const isSafe = target.generation >= 12 || cannotWrap || sum.sources.every((part) => isKnownNonNegative(part, target));
  if (!isSafe || mayCarryBadly(sum, offset, target)) return undefined;
  const base = isScalar(sum.register(1)) ? sum.register(1) : throughCopies(sum.register(1));
  const saddr = frameIndexOf(throughCopies(base)) ?? (isScalar(base) ? base : undefined);
  return saddr && { base, saddr, vaddr: sum.register(2), offset };
}

function uniformAddress(pointer: Register, target: Subtarget) {
  const address = flatScratchAddress(pointer, target);
  const base = throughCopies(address.base);
  const sum = producer(base, 'G_PTR_ADD');
  const slot = sum && frameIndexOf(throughCopies(sum.register(1)));
  const index = sum && throughCopies(sum.register(2));
  if (slot && index && isScalar(index)) return { ...address, base, slotAndIndex: [slot, index] };
  return frameIndexOf(base) || isScalar(base) ? { ...address, base } : undefined;
}

const flatClause = (wanted: bigint, offset: bigint, target: Subtarget): string =>
  offsetClause(wanted, offset, flatOffsetField(target, 'scratch'), target);

const scratchDescriptor = ({ fn }: SelectBuilder): Register =>
  fn.info.scratchRSrcReg ?? physicalRegister('private_rsrc_reg');

/** A constant address, or the stack pointer plus a constant. */
function waveAddress(pointer: Register) {
  const sum = producerThroughCopies(pointer, 'G_PTR_ADD');
  const stack = producerThroughCopies(sum?.register(1) ?? pointer, 'G_AMDGPU_WAVE_ADDRESS')?.register(1);
  if (!sum) return { soffset: stack, offset: stack ? 0n : directConstantOf(pointer) };
  const step = producer(sum.register(2), 'COPY')?.register(1) ?? sum.register(2);
  return { soffset: stack, offset: stack && directConstantOf(step) };
}

function laneAddress(pointer: Register, target: Subtarget) {
  const field = bufferOffsetField(target);
  const constant = directConstantOf(pointer);
  if (constant === NULL_POINTER) return { base: pointer, offset: constant, wanted: constant };
  if (constant !== undefined)
    return {
      base: BigInt.asUintN(32, constant & ~field.max),
      offset: constant & field.max,
      wanted: constant & field.max,
    };
  const { base, offset } = displaced(pointer);
  // Before generation 9 the base alone is checked against the bounds.
  const isFolded =
    offset !== 0n && holdsOffset(field, offset) && (target.generation >= 9 || isKnownNonNegative(base, target));
  return isFolded ? { base, offset, wanted: offset } : { base: pointer, offset: 0n, wanted: offset };
}

export const scratchRules: readonly SelectRule[] = [
  addressingMode({
    ...flatScratch,
    id: 'scratch.two-registers',
    suffix: '_SVS',
    shape: 'a private address that is a uniform base plus an offset for each lane, neither of them negative',
    guards: [
      ...flatScratch.guards,
      targetHas(
        'scratch addresses of two registers',
        (target) => target.has('gfx940-insts') || target.generation >= 11,
      ),
    ],
    match: twoRegisterAddress,
    operands: ({ saddr, vaddr, offset }) => ({ saddr, vaddr, offset }),
    why: ({ base, vaddr, offset }, target) =>
      `The instruction itself adds the uniform ${base} to each lane's ${vaddr}${flatClause(offset, offset, target)}.`,
  }),
  addressingMode({
    ...flatScratch,
    id: 'scratch.scalar-address',
    suffix: '_SADDR',
    shape: 'a uniform private address',
    match: uniformAddress,
    operands: (address, build) => ({
      saddr:
        'slotAndIndex' in address
          ? build.temporary('S_ADD_I32', address.slotAndIndex)
          : (frameIndexOf(address.base) ?? address.base),
      offset: address.offset,
    }),
    why: ({ base, offset, wanted }, target) =>
      `Every lane uses the same place ${base} in its own stack, so the address needs no VGPR${flatClause(wanted, offset, target)}.`,
  }),
  addressingMode({
    ...flatScratch,
    id: 'scratch.vector-address',
    killed: 'stays on data',
    suffix: '',
    shape: 'a vector access to private memory',
    match: flatScratchAddress,
    operands: ({ base, offset }) => ({ vaddr: base, offset }),
    why: ({ base, offset, wanted }, target) =>
      `Each lane has its own stack address in ${base}${flatClause(wanted, offset, target)}.`,
  }),
  addressingMode({
    ...scratchBuffer,
    id: 'scratch-buffer.offset',
    killed: 'handed on',
    suffix: '_OFFSET',
    shape: 'a private address that is a small constant, or the stack pointer plus one',
    match(pointer, target) {
      const { soffset, offset } = waveAddress(pointer);
      return offset !== undefined && holdsOffset(bufferOffsetField(target), offset) ? { soffset, offset } : undefined;
    },
    operands: (address, build) => ({ ...address, srsrc: scratchDescriptor(build) }),
    why: ({ soffset, offset }) =>
      `The address is ${offset} bytes from ${soffset ?? 'the start of the scratch buffer'} in every lane, so it needs no VGPR.`,
  }),
  addressingMode({
    ...scratchBuffer,
    id: 'scratch-buffer.vector-address',
    killed: 'stays on data',
    suffix: '_OFFEN',
    shape: 'a vector access to private memory',
    match: laneAddress,
    operands: ({ base, offset }, build) => ({
      vaddr: typeof base === 'bigint' ? build.temporary('V_MOV_B32_e32', [base]) : (frameIndexOf(base) ?? base),
      srsrc: scratchDescriptor(build),
      offset,
    }),
    why: ({ base, offset, wanted }, target) =>
      `Private memory is a buffer on ${target.name}, with ${base} as each lane's place in it${offsetClause(wanted, offset, bufferOffsetField(target), target)}.`,
  }),
];
