// Doing one load or store as several, or as one of another size.
import { Flag } from '../../../../mir/instruction.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import { pieceOf } from '../../../../mir/memory.ts';
import type { MemoryOperand } from '../../../../mir/memory.ts';
import type { OpcodeName } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { powerOfTwoAtLeast } from '../../../../mir/rounding.ts';
import { scalar } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import type { CseBuilder, Typed } from '../../../../rewrite/cse-builder.ts';
import { pieceLengths, trimVector } from '../../actions/elements.ts';
import { convertResult, convertSource } from '../../actions/operands.ts';
import { cutIntoParts, extractBits, joinParts } from '../../actions/parts.ts';
import { isRegisterType } from '../../register-types.ts';
import { giveUp } from '../../table.ts';
import { accessOf } from './access.ts';

export function load(
  build: CseBuilder,
  result: Typed,
  address: Register,
  memory: MemoryOperand,
  opcode: OpcodeName = 'G_LOAD',
): Register {
  return build.emit(opcode, [result], [address], { memory: [memory] }).register(0);
}

export function store(build: CseBuilder, value: Register, address: Register, memory: MemoryOperand): void {
  build.emit('G_STORE', [], [value, address], { memory: [memory] });
}

/** An address further into the same object, so the sum cannot wrap. */
export function addressAt(build: CseBuilder, result: Typed, base: Register, bytes: number): Register {
  return build.flagged(Flag.nuw | Flag.inbounds, 'G_PTR_ADD', result, base, build.constant(scalar(base.bits), bytes));
}

export function storedBytes(stored: LowLevelType): number {
  return Math.ceil(stored.bits / 8);
}

/** Accesses `piece` at a time, and then whatever is left over. */
export function accessInPieces(build: CseBuilder, root: Instruction, piece: LowLevelType): void {
  const { type, stored, isAtomic } = accessOf(root, build.target);
  if (isAtomic) giveUp(root, 'in pieces, since it is atomic');
  if (piece.bits % 8 !== 0 || type.bits !== 8 * storedBytes(stored))
    giveUp(root, `of ${stored} as ${type} in pieces of ${piece}`);
  const [value, base] = [root.register(0), root.register(1)];
  const eachPiece = <Result>(
    types: LowLevelType[],
    access: (address: Register, memory: MemoryOperand, at: number) => Result,
  ): Result[] =>
    types.map((each, at) => {
      const offset = (at * piece.bits) / 8;
      const address = offset ? addressAt(build, build.register(base.type!), base, offset) : base;
      return access(address, pieceOf(root.memory[0], offset, each), at);
    });

  if (root.opcode === 'G_STORE') {
    const parts = cutIntoParts(build, value, piece);
    eachPiece(
      parts.map((part) => part.type!),
      (address, memory, at) => store(build, parts[at], address, memory),
    );
    return;
  }
  const leftover = (bits: number): LowLevelType =>
    piece.isVector ? type.withLength(bits / type.element.bits) : scalar(bits);
  const types = pieceLengths(type.bits, piece.bits).map((bits) => (bits === piece.bits ? piece : leftover(bits)));
  joinParts(
    build,
    value,
    eachPiece(types, (address, memory) => load(build, memory.type!, address, memory)),
  );
}

/** A register wider than the memory is narrowed; one as wide as the memory is accessed in pieces. */
export function narrowAccess(build: CseBuilder, root: Instruction, piece: LowLevelType): void {
  const { type, stored } = accessOf(root, build.target);
  const [value, address] = [root.register(0), root.register(1)];
  if (type.bits === 8 * storedBytes(stored)) accessInPieces(build, root, piece);
  else if (root.opcode === 'G_LOAD') build.value('G_ANYEXT', value, load(build, piece, address, root.memory[0]));
  else store(build, build.value('G_TRUNC', build.register(piece), value), address, root.memory[0]);
}

export function narrowExtendingLoad(build: CseBuilder, root: Instruction, piece: LowLevelType): void {
  const { stored } = accessOf(root, build.target);
  const bits = 8 * storedBytes(stored);
  if (bits > piece.bits) giveUp(root, `that extends from ${stored}, which is wider than ${piece}`);
  const loaded = load(build, piece, root.register(1), root.memory[0], bits === piece.bits ? 'G_LOAD' : root.opcode);
  build.value(root.opcode === 'G_SEXTLOAD' ? 'G_SEXT' : 'G_ZEXT', root.register(0), loaded);
}

export function widenValue(build: CseBuilder, root: Instruction, type: LowLevelType): void {
  if (root.opcode !== 'G_STORE') convertResult(build, root, 0, type);
  else convertSource(build, root, 0, type, root.type(0).bits === 1 ? 'G_ZEXT' : 'G_ANYEXT');
}

export function bitcastValue(build: CseBuilder, root: Instruction, type: LowLevelType): void {
  const [memory] = root.memory;
  if (memory.type!.bits !== type.bits) giveUp(root, `that converts between ${memory.type} and ${root.type(0)}`);
  (root.opcode === 'G_STORE' ? convertSource : convertResult)(build, root, 0, type, 'G_BITCAST');
  const { range, ...metadata } = memory.metadata;
  build.edit(root, { memory: [{ ...memory, type, metadata }] });
}

/** Reads up to the next power of two, and drops what was not asked for. */
export function readMore(build: CseBuilder, root: Instruction): void {
  const { type, stored } = accessOf(root, build.target);
  const [value, address, [memory]] = [root.register(0), root.register(1), root.memory];
  const bits = powerOfTwoAtLeast(stored.bits);
  if (bits === type.bits) {
    build.edit(root, { memory: [pieceOf(memory, 0, scalar(Math.max(bits, 8)))] });
    return;
  }
  if (type.bits > bits) giveUp(root, `that extends ${stored} to more than ${bits} bits`);
  const wide = type.isVector ? type.withLength(powerOfTwoAtLeast(type.length)) : scalar(powerOfTwoAtLeast(type.bits));
  const loaded = load(build, wide, address, pieceOf(memory, 0, wide));
  if (!type.isVector) build.value('G_TRUNC', value, loaded);
  else if (isRegisterType(type)) extractBits(build, value, loaded, 0);
  else trimVector(build, value, loaded);
}
