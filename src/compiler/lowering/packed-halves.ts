// The scalar ALU does 16-bit arithmetic in 32 bits.
import type { Instruction } from '../mir/instruction.ts';
import type { OpcodeName } from '../mir/names.ts';
import type { Register } from '../mir/registers.ts';
import { S32 } from '../mir/types.ts';
import { on } from './banked.ts';
import type { Builder } from '../rewrite/builder.ts';

const SIGNED = new Set<OpcodeName>(['G_ASHR', 'G_SMIN', 'G_SMAX', 'G_ABS']);
const UNSIGNED = new Set<OpcodeName>(['G_LSHR', 'G_UMIN', 'G_UMAX']);

/** How inputs must be extended for the low bits of the wider operation to be right. */
export function extensionFor(opcode: OpcodeName): OpcodeName {
  if (SIGNED.has(opcode)) return 'G_SEXT';
  return UNSIGNED.has(opcode) ? 'G_ZEXT' : 'G_ANYEXT';
}

/** The low and the high half of a <2 x s16> in an SGPR, each extended to 32 bits. */
export function unpackHalves(build: Builder, packed: Register, extension: OpcodeName, masksFirst = false): Register[] {
  const scalar = on(build, 'sgpr');
  const word = scalar.value('G_BITCAST', S32, packed);
  if (extension === 'G_SEXT') {
    return [scalar.value('G_SEXT_INREG', S32, word, 16), scalar.value('G_ASHR', S32, word, scalar.constant(16))];
  }
  const takeLow = (): Register =>
    extension === 'G_ZEXT' ? scalar.value('G_AND', S32, word, scalar.constant(0xffff)) : word;
  const takeHigh = (): Register => scalar.value('G_LSHR', S32, word, scalar.constant(16));
  return masksFirst ? [takeLow(), takeHigh()] : [takeHigh(), takeLow()].reverse();
}

/**
 * Replaces an operation on <2 x s16> in SGPRs by a 32-bit one for each half.
 * The two bank selectors differ in whether they mask the low half of an unsigned input before they shift the high.
 */
export function operateOnPackedHalves(
  build: Builder,
  root: Instruction,
  { masksFirst }: { masksFirst: boolean },
): void {
  const scalar = on(build, 'sgpr');
  const inputs = root.sources.map((source) => unpackHalves(build, source, extensionFor(root.opcode), masksFirst));
  const halves = [0, 1].map((half) => scalar.value(root.opcode, S32, ...inputs.map((input) => input[half])));
  scalar.value('G_BUILD_VECTOR_TRUNC', root.register(0), ...halves);
}
