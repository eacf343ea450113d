// Private memory, through the SCRATCH instructions or through the scratch buffer.
import { add, exactly, largest } from '../../../../analysis/bit-facts.ts';
import { copiedConstantOf } from '../../../../analysis/constant-offset.ts';
import { isKnownNonNegative, knownBits } from '../../../../analysis/known-bits.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import { directConstantOf, producer, producerThroughCopies, throughCopies } from '../../../../mir/look.ts';
import type { Register } from '../../../../mir/registers.ts';
import { AddressSpace } from '../../../../mir/types.ts';
import type { Source } from '../../../../rewrite/builder.ts';
import { guard, targetHas, targetLacks } from '../../../../rewrite/guards.ts';
import { bufferOffsetField, flatOffsetField, holdsFlatOffset, holdsOffset } from '../../../../target/memory-offsets.ts';
import { physicalRegister } from '../../../../target/physical-registers.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import type { SelectBuilder } from '../../builder.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { vectorAccessTo } from './access.ts';
import type { Access } from './access.ts';
import { describeField, displaced, frameIndexOf, isScalar, isVector, offsetClause } from './addresses.ts';
import { addressingMode } from './vector-access.ts';

const NULL_POINTER = -1n;
const place = vectorAccessTo('private memory', AddressSpace.private);

const usesFlatScratch = (target: Subtarget): boolean => target.usesFlatScratch;

const notAtomic = guard<Access>(
  ({ kind, memory }) => kind !== 'atomic' && !memory.ordering,
  () => 'LLVM has no atomic access to private memory.',
);

const flatScratch = {
  family: 'SCRATCH',
  place,
  guards: [targetHas('flat scratch', usesFlatScratch), notAtomic],
} as const;
const scratchBuffer = {
  family: 'BUFFER',
  place,
  guards: [targetLacks('flat scratch', usesFlatScratch), notAtomic],
} as const;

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
  const base = isScalar(sum.register(1)) ? sum.register(1) : throughCopies(sum.register(1));
  const saddr = frameIndexOf(throughCopies(base)) ?? (isScalar(base) ? base : undefined);
  const cannotWrap = sum.has('nuw') && (!offset || outer.sum!.has('nuw') || isSmallStepDown(offset));
  return saddr && { sum, base, saddr, vaddr: sum.register(2), offset, cannotWrap };
}

const TWO_REGISTERS: readonly SelectGuard<Access>[] = [
  targetHas('scratch addresses of two registers', (target) => target.has('gfx940-insts') || target.generation >= 11),
  guard(
    ({ pointer }, { target }) => twoRegisterAddress(pointer, target) !== undefined,
    ({ pointer }) => `${pointer} is not a uniform base plus an offset for each lane.`,
  ),
  guard(
    ({ pointer }, { target }) => {
      const { sum, cannotWrap } = twoRegisterAddress(pointer, target)!;
      return target.generation >= 12 || cannotWrap || sum.sources.every((part) => isKnownNonNegative(part, target));
    },
    ({ pointer }, { target }) => `A part of ${pointer} may be negative, and ${target.name} takes each as unsigned.`,
  ),
  guard(
    ({ pointer }, { target }) => {
      const { sum, offset } = twoRegisterAddress(pointer, target)!;
      return !mayCarryBadly(sum, offset, target);
    },
    ({ pointer }, { target }) => `The low two bits of ${pointer} may carry, which ${target.name} mishandles.`,
  ),
];

const scalarBase = (pointer: Register, target: Subtarget): Register =>
  throughCopies(flatScratchAddress(pointer, target).base);

/** A place in the frame, and a uniform index into it. */
function slotAndIndex(pointer: Register, target: Subtarget): Source[] | undefined {
  const sum = producer(scalarBase(pointer, target), 'G_PTR_ADD');
  const slot = sum && frameIndexOf(throughCopies(sum.register(1)));
  const index = sum && throughCopies(sum.register(2));
  return slot && index && isScalar(index) ? [slot, index] : undefined;
}

function explainUniform({ pointer }: Access, target: Subtarget): string {
  const { wanted, offset } = flatScratchAddress(pointer, target);
  return `Every lane uses the same place ${scalarBase(pointer, target)} in its own stack, so the address needs no VGPR${flatClause(wanted, offset, target)}.`;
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
  return { soffset: stack, offset: stack && copiedConstantOf(sum.register(2)) };
}

function laneAddress(pointer: Register, target: Subtarget) {
  const field = bufferOffsetField(target);
  if (directConstantOf(pointer) === NULL_POINTER) return { base: pointer, offset: NULL_POINTER, wanted: NULL_POINTER };
  const { base, offset } = displaced(pointer);
  // Before generation 9 the base alone is checked against the bounds.
  const isFolded =
    offset !== 0n && holdsOffset(field, offset) && (target.generation >= 9 || isKnownNonNegative(base, target));
  return isFolded ? { base, offset, wanted: offset } : { base: pointer, offset: 0n, wanted: offset };
}

/** The field takes the low bits of a constant address. */
function constantAddress(pointer: Register, target: Subtarget) {
  const [constant, { max }] = [directConstantOf(pointer)!, bufferOffsetField(target)];
  return { base: BigInt.asUintN(32, constant & ~max), offset: constant & max };
}

function explainBuffer(base: Register | bigint, wanted: bigint, offset: bigint, target: Subtarget): string {
  return `Private memory is a buffer on ${target.name}, with ${base} as each lane's place in it${offsetClause(wanted, offset, bufferOffsetField(target), target)}.`;
}

export const scratchRules: readonly SelectRule[] = [
  addressingMode({
    ...flatScratch,
    id: 'select.memory.scratch.two-registers',
    suffix: '_SVS',
    guards: [...flatScratch.guards, ...TWO_REGISTERS],
    operands({ target }, { pointer }) {
      const { saddr, vaddr, offset } = twoRegisterAddress(pointer, target)!;
      return { saddr, vaddr, offset };
    },
    why({ pointer }, target) {
      const { base, vaddr, offset } = twoRegisterAddress(pointer, target)!;
      return `The instruction itself adds the uniform ${base} to each lane's ${vaddr}${flatClause(offset, offset, target)}.`;
    },
  }),
  addressingMode({
    ...flatScratch,
    id: 'select.memory.scratch.indexed-slot',
    suffix: '_SADDR',
    guards: [
      ...flatScratch.guards,
      guard<Access>(
        ({ pointer }, { target }) => slotAndIndex(pointer, target) !== undefined,
        ({ pointer }, { target }) => `${scalarBase(pointer, target)} is not a stack object plus a uniform index.`,
      ),
    ],
    operands: (build, { pointer }) => ({
      saddr: build.temporary('S_ADD_I32', slotAndIndex(pointer, build.target)!),
      offset: flatScratchAddress(pointer, build.target).offset,
    }),
    why: explainUniform,
  }),
  addressingMode({
    ...flatScratch,
    id: 'select.memory.scratch.scalar-address',
    suffix: '_SADDR',
    guards: [
      ...flatScratch.guards,
      guard<Access>(
        ({ pointer }, { target }) => {
          const base = scalarBase(pointer, target);
          return frameIndexOf(base) !== undefined || isScalar(base);
        },
        ({ pointer }, { target }) => `${scalarBase(pointer, target)} is neither a stack object nor in an SGPR.`,
      ),
    ],
    operands({ target }, { pointer }) {
      const base = scalarBase(pointer, target);
      return { saddr: frameIndexOf(base) ?? base, offset: flatScratchAddress(pointer, target).offset };
    },
    why: explainUniform,
  }),
  addressingMode({
    ...flatScratch,
    id: 'select.memory.scratch.vector-address',
    killed: 'stays on data',
    suffix: '',
    operands({ target }, { pointer }) {
      const { base, offset } = flatScratchAddress(pointer, target);
      return { vaddr: base, offset };
    },
    why({ pointer }, target) {
      const { base, offset, wanted } = flatScratchAddress(pointer, target);
      return `Each lane has its own stack address in ${base}${flatClause(wanted, offset, target)}.`;
    },
  }),
  addressingMode({
    ...scratchBuffer,
    id: 'select.memory.scratch-buffer.offset',
    killed: 'handed on',
    suffix: '_OFFSET',
    guards: [
      ...scratchBuffer.guards,
      guard<Access>(
        ({ pointer }) => waveAddress(pointer).offset !== undefined,
        ({ pointer }) => `${pointer} is neither a constant nor the stack pointer plus one.`,
      ),
      guard<Access>(
        ({ pointer }, { target }) => holdsOffset(bufferOffsetField(target), waveAddress(pointer).offset!),
        ({ pointer }, { target }) =>
          `The offset is ${waveAddress(pointer).offset}, and ${describeField(bufferOffsetField(target), target)}.`,
      ),
    ],
    operands: (build, { pointer }) => ({ ...waveAddress(pointer), srsrc: scratchDescriptor(build) }),
    why({ pointer }) {
      const { soffset, offset } = waveAddress(pointer);
      return `The address is ${offset} bytes from ${soffset ?? 'the start of the scratch buffer'} in every lane, so it needs no VGPR.`;
    },
  }),
  addressingMode({
    ...scratchBuffer,
    id: 'select.memory.scratch-buffer.constant-address',
    killed: 'stays on data',
    suffix: '_OFFEN',
    guards: [
      ...scratchBuffer.guards,
      guard<Access>(
        ({ pointer }) => (directConstantOf(pointer) ?? NULL_POINTER) !== NULL_POINTER,
        ({ pointer }) => `${pointer} is ${directConstantOf(pointer) ? 'the null pointer' : 'not a constant'}.`,
      ),
    ],
    operands(build, { pointer }) {
      const { base, offset } = constantAddress(pointer, build.target);
      return { vaddr: build.temporary('V_MOV_B32_e32', [base]), srsrc: scratchDescriptor(build), offset };
    },
    why({ pointer }, target) {
      const { base, offset } = constantAddress(pointer, target);
      return explainBuffer(base, offset, offset, target);
    },
  }),
  addressingMode({
    ...scratchBuffer,
    id: 'select.memory.scratch-buffer.vector-address',
    killed: 'stays on data',
    suffix: '_OFFEN',
    operands(build, { pointer }) {
      const { base, offset } = laneAddress(pointer, build.target);
      return { vaddr: frameIndexOf(base) ?? base, srsrc: scratchDescriptor(build), offset };
    },
    why({ pointer }, target) {
      const { base, offset, wanted } = laneAddress(pointer, target);
      return explainBuffer(base, wanted, offset, target);
    },
  }),
];
