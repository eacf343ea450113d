// The scalar ALU does 16-bit arithmetic in 32 bits.
import type { Register } from '../mir/registers.ts';
import { S32 } from '../mir/types.ts';
import { on } from './banked.ts';
import type { Builder } from './builder.ts';

const SIGNED = new Set(['G_ASHR', 'G_SMIN', 'G_SMAX', 'G_ABS']);
const UNSIGNED = new Set(['G_LSHR', 'G_UMIN', 'G_UMAX']);

/** How inputs must be extended for the low bits of the wider operation to be right. */
export function extensionFor(opcode: string): string {
  if (SIGNED.has(opcode)) return 'G_SEXT';
  return UNSIGNED.has(opcode) ? 'G_ZEXT' : 'G_ANYEXT';
}

/** The low and the high half of a <2 x s16> in an SGPR, each extended to 32 bits. */
export function unpackHalves(build: Builder, packed: Register, extension: string): Register[] {
  const scalar = on(build, 'sgpr');
  const word = scalar.value('G_BITCAST', S32, packed);
  if (extension === 'G_SEXT') {
    return [scalar.value('G_SEXT_INREG', S32, word, 16), scalar.value('G_ASHR', S32, word, scalar.constant(16))];
  }
  const high = scalar.value('G_LSHR', S32, word, scalar.constant(16));
  return [extension === 'G_ZEXT' ? scalar.value('G_AND', S32, word, scalar.constant(0xffff)) : word, high];
}
