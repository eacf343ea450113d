// The conditions in the tables of loads and stores.
import type { Instruction } from '../../../../mir/instruction.ts';
import { alignmentOf } from '../../../../mir/memory.ts';
import { powerOfTwoAtLeast } from '../../../../mir/rounding.ts';
import { AddressSpace, S32, S64, scalar, V2S16, V2S32, V4S32, vector } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import { NotModelled } from '../../../../rewrite/failures.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { isPowerOfTwo } from '../../conditions.ts';
import type { Condition, Query } from '../../conditions.ts';
import { isRegisterSize, isRegisterType } from '../../register-types.ts';
import {
  allowsMisaligned,
  hasThreeDwordAccess,
  isFastMisaligned,
  toleratesAnyAlignment,
  widestAccess,
} from '../../../../target/memory-limits.ts';

export interface Access {
  /** Of the register. */
  readonly type: LowLevelType;
  /** Of what is in memory. */
  readonly stored: LowLevelType;
  readonly space: number;
  /** In bytes. */
  readonly alignment: number;
  readonly isAtomic: boolean;
  /** The most bits that one such access can move. */
  readonly limit: number;
  readonly target: Subtarget;
}

const SPACE_NAMES = ['flat', 'global', 'region', 'LDS', 'constant', 'private', '32-bit constant'];

export function accessOf(root: Instruction, target: Subtarget): Access {
  const [memory] = root.memory;
  const space = root.type(1).addressSpace;
  if (!memory?.type || space === undefined) throw new NotModelled(`${root.opcode} of unknown size`);
  const isAtomic = memory.ordering !== undefined;
  const limit = widestAccess(target, space, root.opcode !== 'G_STORE', isAtomic);
  return { type: root.type(0), stored: memory.type, space, alignment: alignmentOf(memory), isAtomic, limit, target };
}

export function onAccess<Result>(read: (access: Access) => Result): (query: Query) => Result {
  return ({ root, target }) => read(accessOf(root!, target));
}

function memoryName({ space }: Access): string {
  return SPACE_NAMES[space] ? `${SPACE_NAMES[space]} memory` : `address space ${space}`;
}

function accessCondition(
  holds: (access: Access) => boolean,
  state: (access: Access, holds: boolean) => string,
): Condition {
  return { holds: onAccess(holds), state: onAccess((access) => state(access, holds(access))) };
}

export function isBufferResource({ element }: LowLevelType): boolean {
  return element.addressSpace === AddressSpace.bufferResource;
}

function fitsRegisters(type: LowLevelType, target: Subtarget): boolean {
  return isRegisterType(type) || (target.usesRealTrue16 && type.bits === 16 && !type.isVector);
}

/** Instruction selection has no patterns for these, though they fill whole registers. */
function lacksPatterns(type: LowLevelType, target: Subtarget): boolean {
  if (target.switches.usesNewLegality) return false;
  if (type.isVector && type.element.isPointer) return true;
  return type.bits > 64 && !isBufferResource(type) && !(type.isVector && [32, 64].includes(type.element.bits));
}

/** Whether a value is better moved as the dwords, or the part of one, that it fills. */
export function travelsAsDwords(type: LowLevelType, stored: LowLevelType, target: Subtarget): boolean {
  const { bits, isVector, element } = type;
  if (bits !== stored.bits) return bits <= 32 && isVector;
  if (lacksPatterns(type, target) && isRegisterType(type)) return true;
  const hasOddElements = isVector && element.bits !== 16 && element.bits % 32 !== 0;
  const fills = bits <= 32 || isRegisterSize(bits) || (target.usesRealTrue16 && bits === 16);
  return hasOddElements && fills && (!stored.isVector || stored === type);
}

export function dwordsOf({ bits }: LowLevelType): LowLevelType {
  return bits <= 32 ? scalar(bits) : vector(bits / 32, S32);
}

/** These are legal whatever else holds, if they are aligned to a dword or to their size. */
const PLAIN_TYPES: Readonly<Record<number, readonly LowLevelType[]>> = {
  [AddressSpace.global]: [S32, S64, V2S16, V2S32, V4S32, vector(2, S64)],
  [AddressSpace.local]: [S32, S64, V2S16, V2S32],
  [AddressSpace.constant]: [S32, S64, V2S32, V4S32],
};

function isPlain({ type, stored, space, alignment, target }: Access): boolean {
  const isTolerant = space !== AddressSpace.local && toleratesAnyAlignment(target, 'buffer');
  return PLAIN_TYPES[space]?.includes(type) && stored.bits === type.bits && (alignment >= 4 || isTolerant);
}

/** What keeps one instruction from doing the access, as a clause. */
function obstacleTo(access: Access): (() => string) | undefined {
  const { type, stored, space, alignment, limit, target } = access;
  const { bits } = stored;
  if (space === AddressSpace.constant32Bit) return () => 'no instruction takes a 32-bit constant pointer';
  if (!fitsRegisters(type, target) || isBufferResource(type) || lacksPatterns(type, target)) {
    return () => `no memory instruction has a register of type ${type}`;
  }
  if (bits !== type.bits && (type.isVector || type.bits !== 32))
    return () => `only an s32 can stand for fewer bits in memory`;
  if (bits > limit) return () => `${target.name} moves at most ${limit} bits of ${memoryName(access)} at once`;
  if (bits === 96 ? !hasThreeDwordAccess(target) : bits < 8 || !isPowerOfTwo(bits)) {
    return () => `${target.name} has no ${bits}-bit access`;
  }
  if (8 * alignment >= bits || allowsMisaligned(target, space, bits, alignment)) return undefined;
  return () => `${target.name} cannot move ${bits} bits of ${memoryName(access)} that are aligned to only ${alignment}`;
}

export const fitsOneInstruction = accessCondition(
  (access) => isPlain(access) || !obstacleTo(access),
  (access, holds) =>
    holds
      ? `${access.target.name} can move ${access.stored.bits} bits of ${memoryName(access)} at an alignment of ${access.alignment}`
      : obstacleTo(access)!(),
);

/** Holds of whatever gets past `fitsOneInstruction`, and so gives the last rows their reason. */
export const hasObstacle: Condition = { ...fitsOneInstruction, holds: (query) => !fitsOneInstruction.holds(query) };

export const needsDwords = accessCondition(
  ({ type, stored, target }) => travelsAsDwords(type, stored, target),
  ({ type }, holds) => `memory instructions ${holds ? 'do not take' : 'need no stand-in for'} the type ${type}`,
);

export const canReadMore = accessCondition(
  ({ stored: { bits }, alignment, limit, isAtomic, target, space }) => {
    if (isAtomic || isPowerOfTwo(bits) || bits >= limit || (bits === 96 && hasThreeDwordAccess(target))) return false;
    const rounded = powerOfTwoAtLeast(bits);
    return 8 * alignment >= rounded && isFastMisaligned(target, space, rounded, alignment);
  },
  ({ stored: { bits }, alignment }, holds) =>
    holds
      ? `an alignment of ${alignment} makes it safe to read past these ${bits} bits`
      : `reading more than these ${bits} bits would not help or is not safe at an alignment of ${alignment}`,
);

export const needsPieces = accessCondition(
  ({ type, stored, limit, target }) => {
    const dwords = Math.ceil(stored.bits / 32);
    const isIrregular = dwords === 3 ? !hasThreeDwordAccess(target) : !isPowerOfTwo(dwords);
    return (type.isVector && type.bits > stored.bits) || stored.bits > limit || isIrregular;
  },
  (access, holds) => {
    const { stored, limit, target } = access;
    if (!holds) return `${stored.bits} bits are not too many for one access`;
    if (stored.bits > limit) return `${target.name} moves at most ${limit} bits of ${memoryName(access)} at once`;
    return `${target.name} has no access that moves ${stored.bits} bits as ${access.type}`;
  },
);

export const isWideAndExtending = accessCondition(
  ({ type, stored }) => !type.isVector && type.bits > 32 && stored.bits < type.bits && isPowerOfTwo(stored.bits),
  ({ type, stored }, holds) =>
    holds
      ? `only ${stored.bits} bits of the ${type} are in memory`
      : `${type} need not shrink to the ${stored} in memory`,
);

export function scalarPiece({ type, stored, limit, alignment }: Access): LowLevelType {
  if (type.bits > stored.bits) return scalar(stored.bits);
  return scalar(stored.bits > limit ? limit : 8 * alignment);
}

export function vectorPiece({ type, stored, limit }: Access): LowLevelType {
  const { element, length, bits } = type;
  if (stored.bits > limit) {
    if (limit % element.bits === 0) return type.withLength(limit / element.bits);
    const pieces = Math.floor(stored.bits / limit);
    return pieces > 1 && length % pieces === 0 ? type.withLength(length / pieces) : element;
  }
  if (bits > stored.bits || isPowerOfTwo(bits)) return element;
  return type.withLength(Math.floor(powerOfTwoAtLeast(bits) / 2 / element.bits));
}
