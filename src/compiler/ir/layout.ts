// Sizes and alignments on AMD GPUs. llc puts this layout in the place of whatever a module states.
import { powerOfTwoAtLeast, roundUp } from '../mir/rounding.ts';
import { pointer } from '../mir/types.ts';
import type { IrGlobal } from './global.ts';
import type { IrType, StructType } from './types.ts';

export const DATA_LAYOUT =
  'e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-' +
  'p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-' +
  'n32:64-S32-A5-G1-ni:7:8:9';

const WIDEST_INTEGER_ALIGNMENT = 8;
const PREFERRED_STRUCT_ALIGNMENT = 8;
const LARGE_GLOBAL_ALIGNMENT = 16;
const NAMED_BARRIER_BITS = 128;
const NARROW_INDEX_BITS: Readonly<Record<number, number>> = { 7: 32, 8: 48, 9: 32 };

export interface StructLayout {
  readonly offsets: readonly number[];
  readonly size: number;
  readonly alignment: number;
}

const structLayouts = new WeakMap<StructType, StructLayout>();

/** Zero for a type that has no size. */
export function bitsOf(type: IrType): number {
  switch (type.kind) {
    case 'integer':
    case 'float':
      return type.bits;
    case 'pointer':
      return pointer(type.addressSpace).bits;
    case 'vector':
      return type.length * bitsOf(type.element);
    case 'array':
      return type.length * allocationSize(type.element) * 8;
    case 'struct':
      return structLayout(type).size * 8;
    case 'target':
      return type.name === 'amdgcn.named.barrier' ? NAMED_BARRIER_BITS : 0;
    default:
      return 0;
  }
}

/** The bytes that a store writes. */
export function storeSize(type: IrType): number {
  return Math.ceil(bitsOf(type) / 8);
}

/** The bytes from one element of an array to the next. */
export function allocationSize(type: IrType): number {
  return roundUp(storeSize(type), abiAlignment(type));
}

export function abiAlignment(type: IrType): number {
  if (type.kind === 'array') return abiAlignment(type.element);
  if (type.kind === 'struct') return structLayout(type).alignment;
  const natural = powerOfTwoAtLeast(storeSize(type));
  return type.kind === 'integer' ? Math.min(natural, WIDEST_INTEGER_ALIGNMENT) : natural;
}

/** What an `alloca` gets when it states none. */
export function preferredAlignment(type: IrType): number {
  if (type.kind === 'array') return preferredAlignment(type.element);
  return Math.max(abiAlignment(type), type.kind === 'struct' ? PREFERRED_STRUCT_ALIGNMENT : 1);
}

export function structLayout(type: StructType): StructLayout {
  let layout = structLayouts.get(type);
  if (layout) return layout;
  let [end, alignment] = [0, 1];
  const offsets = type.fields.map((field) => {
    const fieldAlignment = type.isPacked ? 1 : abiAlignment(field);
    const offset = roundUp(end, fieldAlignment);
    [end, alignment] = [offset + allocationSize(field), Math.max(alignment, fieldAlignment)];
    return offset;
  });
  structLayouts.set(type, (layout = { offsets, size: roundUp(end, alignment), alignment }));
  return layout;
}

/** The width in which `getelementptr` adds offsets. */
export function indexBits(addressSpace: number): number {
  return NARROW_INDEX_BITS[addressSpace] ?? pointer(addressSpace).bits;
}

const sized = new WeakMap<IrType, boolean>();

/** Its size is known, and small enough to be exact. */
export function isSized(type: IrType): boolean {
  if (type.kind !== 'struct' && type.kind !== 'array')
    return bitsOf(type) > 0 && !('isScalable' in type && type.isScalable);
  if (!sized.has(type)) {
    const hasMembers = type.kind === 'array' ? isSized(type.element) : !type.isOpaque && type.fields.every(isSized);
    sized.set(type, hasMembers && Number.isSafeInteger(bitsOf(type)));
  }
  return sized.get(type)!;
}

/** What a variable gets when it states no alignment. */
export function globalAlignment({ alignment, valueType, initializer }: IrGlobal): number {
  if (alignment) return alignment;
  const preferred = preferredAlignment(valueType);
  return initializer && bitsOf(valueType) > 8 * LARGE_GLOBAL_ALIGNMENT
    ? Math.max(preferred, LARGE_GLOBAL_ALIGNMENT)
    : preferred;
}
