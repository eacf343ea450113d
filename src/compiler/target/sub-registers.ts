import type { SubRegisterIndex } from '../mir/registers.ts';
import { subRegisterIndices } from './generated/classes.ts';

function halfName(half: number): string {
  return (half > 1 ? `sub${half >> 1}_` : '') + (half % 2 ? 'hi16' : 'lo16');
}

function nameOf(offset: number, bits: number, isSpeltByHalves: boolean): string {
  const unit = isSpeltByHalves ? 16 : 32;
  const parts = Array.from({ length: bits / unit }, (_, step) => offset / unit + step);
  return parts.map(isSpeltByHalves ? halfName : (dword) => `sub${dword}`).join('_');
}

const spanKey = (offset: number, bits: number): number => offset * 2048 + bits;

export const SUB_REGISTER_INDICES: readonly SubRegisterIndex[] = subRegisterIndices.map((row, position) => {
  const [offset, bits, isSpeltByHalves] = row.split(':').map(Number);
  return { name: nameOf(offset, bits, isSpeltByHalves === 1), number: position + 1, offset, bits };
});

const byName = new Map(SUB_REGISTER_INDICES.map((index) => [index.name, index]));
const bySpan = new Map(SUB_REGISTER_INDICES.map((index) => [spanKey(index.offset, index.bits), index]));

export const LO16 = byName.get('lo16')!;
export const HI16 = byName.get('hi16')!;

export function findSubRegisterIndex(name: string): SubRegisterIndex | undefined {
  return byName.get(name);
}

export function subRegisterIndexByNumber(number: number): SubRegisterIndex | undefined {
  return SUB_REGISTER_INDICES[number - 1];
}

/** By offset and size in bits. LLVM has no index for 13 to 15 dwords, or for more than 16. */
export function findSubRegisterSpan(offset: number, bits: number): SubRegisterIndex | undefined {
  return bySpan.get(spanKey(offset, bits));
}

/** For a span that the caller knows to exist; otherwise use `findSubRegisterSpan`. */
export function subRegisterAt(firstDword: number, dwordCount = 1): SubRegisterIndex {
  const index = findSubRegisterSpan(32 * firstDword, 32 * dwordCount);
  if (!index) throw new RangeError(`No sub-register covers ${dwordCount} dwords from dword ${firstDword}.`);
  return index;
}

/** The part `inner` of the part `outer`. Undefined stands for the whole register. */
export function composeSubRegisters(
  outer: SubRegisterIndex | undefined,
  inner: SubRegisterIndex | undefined,
): SubRegisterIndex | undefined {
  return outer && inner ? findSubRegisterSpan(outer.offset + inner.offset, inner.bits) : (outer ?? inner);
}
