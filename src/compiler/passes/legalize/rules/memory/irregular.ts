// Accesses of part of a byte, of a size that is no power of two, or at too little alignment.
import type { Instruction } from '../../../../mir/instruction.ts';
import { pieceOf } from '../../../../mir/memory.ts';
import type { MemoryOperand } from '../../../../mir/memory.ts';
import { powerOfTwoAtLeast } from '../../../../mir/rounding.ts';
import { scalar } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import type { CseBuilder } from '../../../../rewrite/cse-builder.ts';
import { trimVector } from '../../actions/elements.ts';
import { isPowerOfTwo } from '../../conditions.ts';
import { giveUp } from '../../table.ts';
import { accessOf } from './access.ts';
import { allowsMisaligned, naturalAlignment } from '../../../../target/memory-limits.ts';
import { accessInPieces, addressAt, load, store, storedBytes } from './pieces.ts';

/** The same access with another type. Unlike a piece, it also forgets what it knew of aliasing. */
function resized(memory: MemoryOperand, type: LowLevelType): MemoryOperand {
  return { ...memory, type, metadata: {} };
}

export function loadWholeBytes(build: CseBuilder, root: Instruction): void {
  const { type, stored } = accessOf(root, build.target);
  if (stored.isVector) giveUp(root, `of ${stored}, which is no whole number of bytes`);
  const bytes = scalar(8 * storedBytes(stored));
  const [value, address, memory] = [root.register(0), root.register(1), resized(root.memory[0], bytes)];
  const loadType = bytes.bits > type.bits ? bytes : type;
  const result = loadType === type ? value : build.register(loadType);
  if (root.opcode === 'G_LOAD' && loadType !== bytes) load(build, result, address, memory);
  else {
    // Stores fill the rest of the last byte with zeros.
    const extension = root.opcode === 'G_SEXTLOAD' ? 'G_SEXT_INREG' : 'G_ASSERT_ZEXT';
    build.value(extension, result, load(build, loadType, address, memory), stored.bits);
  }
  if (result !== value) build.value('G_TRUNC', value, result);
}

export function storeWholeBytes(build: CseBuilder, root: Instruction): void {
  const { type, stored } = accessOf(root, build.target);
  const bytes = scalar(8 * storedBytes(stored));
  const value = bytes.bits > type.bits ? build.value('G_ANYEXT', bytes, root.register(0)) : root.register(0);
  const mask = build.constant(value.type!, (1n << BigInt(stored.bits)) - 1n);
  store(build, build.value('G_AND', value.type!, value, mask), root.register(1), resized(root.memory[0], bytes));
}

/** The memory operands of the low part, which is the largest power of two, and of the rest. */
function halvesOf(build: CseBuilder, root: Instruction): [MemoryOperand, MemoryOperand] {
  const { stored, space, alignment, target } = accessOf(root, build.target);
  const { bits } = stored;
  const needed = stored.isVector ? naturalAlignment(bits) : Math.min(naturalAlignment(bits), 8);
  if (isPowerOfTwo(bits) && (alignment >= needed || allowsMisaligned(target, space, bits, alignment))) {
    giveUp(root, `of ${stored} as ${root.type(0)}: only a misaligned access is split in two`);
  }
  const low = powerOfTwoAtLeast(bits) / 2;
  return [pieceOf(root.memory[0], 0, scalar(low)), pieceOf(root.memory[0], low / 8, scalar(bits - low))];
}

export function loadInHalves(build: CseBuilder, root: Instruction): void {
  const [lowMemory, highMemory] = halvesOf(build, root);
  const [value, address, lowBits] = [root.register(0), root.register(1), lowMemory.type!.bits];
  const wide = scalar(powerOfTwoAtLeast(value.bits));
  const low = load(build, wide, address, lowMemory, 'G_ZEXTLOAD');
  const highAddress = addressAt(build, build.register(address.type!), address, lowBits / 8);
  const high = load(build, wide, highAddress, highMemory, root.opcode);
  const shifted = build.value('G_SHL', wide, high, build.constant(wide, lowBits));
  const joined = build.value('G_OR', wide === value.type ? value : wide, shifted, low);
  if (wide !== value.type) build.value(wide.bits === value.bits ? 'G_INTTOPTR' : 'G_TRUNC', value, joined);
}

export function storeInHalves(build: CseBuilder, root: Instruction): void {
  const [lowMemory, highMemory] = halvesOf(build, root);
  const [value, address, lowBits] = [root.register(0), root.register(1), lowMemory.type!.bits];
  const wide = scalar(2 * lowBits);
  const bits = value.type!.isPointer ? build.value('G_PTRTOINT', scalar(value.bits), value) : value;
  const whole = build.resize('G_ANYEXT', wide, bits);
  const high = build.value('G_LSHR', wide, whole, build.constant(wide, lowBits));
  const highAddress = addressAt(build, address.type!, address, lowBits / 8);
  store(build, whole, address, lowMemory);
  store(build, high, highAddress, highMemory);
}

export function loadByElements(build: CseBuilder, root: Instruction): void {
  const { type, stored, alignment } = accessOf(root, build.target);
  halvesOf(build, root);
  if (stored !== type) giveUp(root, `that extends each element of ${stored}`);
  if (8 * alignment <= stored.bits || !isPowerOfTwo(type.element.bits)) accessInPieces(build, root, type.element);
  else {
    const longer = type.withLength(powerOfTwoAtLeast(type.length + 1));
    trimVector(build, root.register(0), load(build, longer, root.register(1), pieceOf(root.memory[0], 0, longer)));
  }
}

export function storeByElements(build: CseBuilder, root: Instruction): void {
  const { type, stored } = accessOf(root, build.target);
  if (stored !== type) giveUp(root, `that truncates each element of ${type}`);
  accessInPieces(build, root, type.element);
}
