// Replacing a load by loads of sizes that its bank has.
import { Flag } from '../mir/instruction.ts';
import type { Instruction } from '../mir/instruction.ts';
import { pieceOf } from '../mir/memory.ts';
import type { Bank, Register } from '../mir/registers.ts';
import { S32, scalar as scalarOf } from '../mir/types.ts';
import type { LowLevelType } from '../mir/types.ts';
import { on } from './banked.ts';
import type { Builder } from '../rewrite/builder.ts';
import { NotModelled } from '../rewrite/failures.ts';

/** `type` cut or stretched to this size, keeping its elements. */
function resized(type: LowLevelType, bits: number): LowLevelType {
  if (!type.isVector) return scalarOf(bits);
  if (bits % type.element.bits !== 0) throw new NotModelled(`a part of ${bits} bits of ${type}`);
  return type.withLength(bits / type.element.bits);
}

export function twoThirdsAndRest(type: LowLevelType): LowLevelType[] {
  return [resized(type, 64), resized(type, 32)];
}

function loadPiece(build: Builder, root: Instruction, result: Register, pointer: Register, offset: number): Register {
  const memory = [pieceOf(root.memory[0], offset, result.type!)];
  return build.emit('G_LOAD', [result], [pointer], { memory }).register(0);
}

/** A scalar load of a byte or a short reads the dword around it, and extends what was asked for. */
export function loadWholeDword(build: Builder, root: Instruction): void {
  const scalar = on(build, 'sgpr');
  const result = root.register(0);
  const { bits } = root.memory[0].type!;
  const word = loadPiece(build, root, root.opcode === 'G_LOAD' ? result : scalar.register(S32), root.register(1), 0);
  if (root.opcode === 'G_SEXTLOAD') scalar.value('G_SEXT_INREG', result, word, bits);
  if (root.opcode === 'G_ZEXTLOAD') scalar.value('G_AND', result, word, scalar.constant(2 ** bits - 1));
}

/** A vector is rebuilt from parts of the type `unit`. */
export function loadWidenedTo128(build: Builder, root: Instruction, unit: LowLevelType): void {
  const scalar = on(build, 'sgpr');
  const [result, type] = [root.register(0), root.type(0)];
  const wide = loadPiece(build, root, scalar.register(resized(type, 128)), root.register(1), 0);
  if (type.isVector) scalar.merge(result, scalar.unmerge(wide, unit).slice(0, type.bits / unit.bits));
  else scalar.value('G_TRUNC', result, wide);
}

/** The pieces are cut into parts of the type `unit`, from which the result is rebuilt. */
export function loadInPieces(
  build: Builder,
  root: Instruction,
  types: readonly LowLevelType[],
  { unit, ...banks }: { pointers: Bank; values: Bank; unit: LowLevelType },
): void {
  const [pointers, values] = [on(build, banks.pointers), on(build, banks.values)];
  const base = root.register(1);
  let offset = 0;
  const pieces = types.map((type) => {
    const step = offset && pointers.constant(offset, scalarOf(base.bits));
    const pointer = step ? pointers.flagged(Flag.nuw | Flag.inbounds, 'G_PTR_ADD', base.type!, base, step) : base;
    const piece = loadPiece(build, root, values.register(type), pointer, offset);
    offset += type.bits / 8;
    return piece;
  });
  values.merge(
    root.register(0),
    pieces.flatMap((piece) => (piece.type === unit ? [piece] : values.unmerge(piece, unit))),
  );
}
