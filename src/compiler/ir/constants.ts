// Constants are immutable and not interned: compare them with `isSameValue`. Make them with the functions here, which
// give each value one form, as LLVM does.
import type { IrGlobal } from './global.ts';
import type { IrOperation } from './operation.ts';
import { I1, I8, memberCount, memberType } from './types.ts';
import type { ArrayType, FloatType, IntegerType, IrType, VectorType } from './types.ts';
import type { IrValue } from './values.ts';

/** `value` is sign-extended from the type's width, so `true` is -1. */
export interface IntegerConstant {
  readonly kind: 'integer';
  readonly type: IntegerType;
  readonly value: bigint;
}

export interface ConstantExpression extends IrOperation {
  readonly kind: 'expression';
  readonly operands: readonly Constant[];
}

export type Constant =
  | IntegerConstant
  | ConstantExpression
  | IrGlobal
  | { readonly kind: 'float'; readonly type: FloatType; readonly pattern: bigint }
  /** `zero` is `null`, `zeroinitializer` or `none`, and never a number. */
  | { readonly kind: 'zero' | 'undef' | 'poison'; readonly type: IrType }
  | { readonly kind: 'aggregate'; readonly type: IrType; readonly members: readonly Constant[] }
  | { readonly kind: 'splat'; readonly type: VectorType; readonly element: Constant }
  /** `c"…"`. */
  | { readonly kind: 'bytes'; readonly type: ArrayType; readonly bytes: Uint8Array }
  /** `blockaddress(@f, %next)`, `no_cfi @f` and the like: `before`, the global's name, then `after`. */
  | {
      readonly kind: 'address';
      readonly type: IrType;
      readonly before: string;
      readonly global: IrGlobal;
      readonly after: string;
    };

export function integerConstant(type: IntegerType, value: number | bigint): IntegerConstant {
  return { kind: 'integer', type, value: BigInt.asIntN(type.bits, BigInt(value)) };
}

export const TRUE = integerConstant(I1, 1);
export const FALSE = integerConstant(I1, 0);

export function unsignedValue({ type, value }: IntegerConstant): bigint {
  return BigInt.asUintN(type.bits, value);
}

export function zeroOf(type: IrType): Constant {
  if (type.kind === 'integer') return integerConstant(type, 0);
  return type.kind === 'float' ? { kind: 'float', type, pattern: 0n } : { kind: 'zero', type };
}

export function poisonOf(type: IrType): Constant {
  return { kind: 'poison', type };
}

export function isZero(value: IrValue): boolean {
  if (value.kind === 'integer') return value.value === 0n;
  return value.kind === 'float' ? value.pattern === 0n : value.kind === 'zero';
}

export function isUndefined({ kind }: IrValue): boolean {
  return kind === 'undef' || kind === 'poison';
}

export function splatOf(type: VectorType, element: Constant): Constant {
  if (isZero(element)) return zeroOf(type);
  return element.kind === 'undef' || element.kind === 'poison'
    ? { kind: element.kind, type }
    : { kind: 'splat', type, element };
}

/** A struct, an array or a vector. */
export function aggregateOf(type: IrType, members: readonly Constant[]): Constant {
  if (members.every(isZero)) return zeroOf(type);
  const [first] = members;
  if ((first.kind === 'undef' || first.kind === 'poison') && members.every(({ kind }) => kind === first.kind)) {
    return { kind: first.kind, type };
  }
  if (type.kind === 'vector' && members.every((member) => isSameValue(member, first))) return splatOf(type, first);
  return { kind: 'aggregate', type, members };
}

/** A field or an element. Undefined for an expression, whose parts are not known. */
export function memberOf(constant: Constant, index: number): Constant | undefined {
  const type = memberType(constant.type, index);
  if (!type || index >= memberCount(constant.type)) return undefined;
  switch (constant.kind) {
    case 'aggregate':
      return constant.members[index];
    case 'splat':
      return constant.element;
    case 'bytes':
      return integerConstant(I8, constant.bytes[index]);
    case 'zero':
      return zeroOf(type);
    case 'undef':
    case 'poison':
      return { kind: constant.kind, type };
    default:
      return undefined;
  }
}

/** The constants that it is made of. A global's initializer is no part of it. */
export function partsOf(value: IrValue): readonly Constant[] {
  switch (value.kind) {
    case 'aggregate':
      return value.members;
    case 'expression':
      return value.operands;
    case 'splat':
      return [value.element];
    case 'address':
      return [value.global];
    default:
      return [];
  }
}

export function isSameValue(a: IrValue, b: IrValue): boolean {
  if (a === b) return true;
  if (a.kind !== b.kind || a.type !== b.type) return false;
  const [label, parts, others] = [labelOf(a), partsOf(a), partsOf(b)];
  if (label === undefined || label !== labelOf(b) || parts.length !== others.length) return false;
  return parts.every((part, index) => isSameValue(part, others[index]));
}

/** What tells it from others of its kind, type and parts. Undefined if it equals only itself. */
function labelOf(value: IrValue): bigint | string | undefined {
  switch (value.kind) {
    case 'integer':
      return value.value;
    case 'float':
      return value.pattern;
    case 'bytes':
      return value.bytes.join();
    case 'address':
      return value.before + value.after;
    case 'expression':
      return [value.opcode, value.flags, value.details.predicate, value.details.elementType?.text].join();
    case 'global':
      return value.spelling;
    case 'zero':
    case 'undef':
    case 'poison':
    case 'aggregate':
    case 'splat':
      return '';
    default:
      return undefined;
  }
}
