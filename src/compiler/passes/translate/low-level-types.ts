// How the types of LLVM IR become those of MIR.
import { allocationSize, bitsOf, structLayout } from '../../ir/layout.ts';
import { isAggregate } from '../../ir/types.ts';
import type { IrType } from '../../ir/types.ts';
import { pointer, scalar } from '../../mir/types.ts';
import type { LowLevelType } from '../../mir/types.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import { LIMITS } from '../../syntax/limits.ts';

/** A part of a value that gets a register of its own. */
export interface Leaf {
  readonly type: IrType;
  /** In bytes, as the value lies in memory. */
  readonly offset: number;
}

const knownLeaves = new WeakMap<IrType, readonly Leaf[]>();

/** MIR tells neither floats from integers, nor a vector of one element from that element. */
export function lowLevelTypeOf(type: IrType): LowLevelType {
  if (type.kind === 'integer' || type.kind === 'float') return scalar(bitsOf(type));
  if (type.kind === 'pointer') return pointer(type.addressSpace);
  if (type.kind === 'vector' && !type.isScalable) return lowLevelTypeOf(type.element).withLength(type.length);
  throw new NotModelled(`a value of type ${type.text}`);
}

/** Structs and arrays are taken apart. */
export function leavesOf(type: IrType): readonly Leaf[] {
  let leaves = knownLeaves.get(type);
  if (!leaves) knownLeaves.set(type, (leaves = findLeaves(type)));
  return leaves;
}

function findLeaves(type: IrType): Leaf[] {
  if (type.kind === 'void') return [];
  if (!isAggregate(type)) return [{ type, offset: 0 }];
  if (type.kind === 'struct' && type.isOpaque) throw new NotModelled(`a value of the opaque type ${type.text}`);
  const count = leafIndex(type, type.kind === 'array' ? type.length : type.fields.length);
  if (count > LIMITS.operands) throw new NotModelled(`a value of more than ${LIMITS.operands} members`);
  const placed = (member: IrType, start: number): Leaf[] =>
    leavesOf(member).map((leaf) => ({ ...leaf, offset: start + leaf.offset }));
  if (type.kind === 'struct')
    return type.fields.flatMap((field, index) => placed(field, structLayout(type).offsets[index]));
  const stride = allocationSize(type.element);
  return Array.from({ length: count && type.length }, (_, index) => placed(type.element, index * stride)).flat();
}

/** How many leaves come before a member. */
export function leafIndex(type: IrType, member: number): number {
  if (type.kind === 'array') return member * leavesOf(type.element).length;
  return type.kind === 'struct'
    ? type.fields.slice(0, member).reduce((sum, field) => sum + leavesOf(field).length, 0)
    : 0;
}
