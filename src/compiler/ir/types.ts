// The types of LLVM IR. They are interned, so `===` compares them; a named struct belongs to its module.
import type { FloatFormat } from '../mir/operands.ts';
import { spellString } from './spelling.ts';

interface Spelt {
  readonly text: string;
}

export interface IntegerType extends Spelt {
  readonly kind: 'integer';
  readonly bits: number;
}

export interface FloatType extends Spelt {
  readonly kind: 'float';
  readonly format: FloatFormat;
  readonly bits: number;
}

export interface PointerType extends Spelt {
  readonly kind: 'pointer';
  readonly addressSpace: number;
}

export interface VectorType extends Spelt {
  readonly kind: 'vector';
  readonly length: number;
  readonly element: IrType;
  readonly isScalable: boolean;
}

export interface ArrayType extends Spelt {
  readonly kind: 'array';
  readonly length: number;
  readonly element: IrType;
}

/** Only the reader sets the fields, of a named struct, once it comes to them. */
export interface StructType extends Spelt {
  readonly kind: 'struct';
  fields: readonly IrType[];
  isPacked: boolean;
  isOpaque: boolean;
}

export interface FunctionType extends Spelt {
  readonly kind: 'function';
  readonly result: IrType;
  readonly parameters: readonly IrType[];
  readonly isVariadic: boolean;
}

/** `target("name", …)`. */
export interface TargetType extends Spelt {
  readonly kind: 'target';
  readonly name: string;
}

/** `unknown` is the type of a value whose definition has an error, or depends on a type that a dump leaves out. */
export interface BareType extends Spelt {
  readonly kind: 'void' | 'label' | 'metadata' | 'token' | 'x86_amx' | 'unknown';
}

export type IrType =
  IntegerType | FloatType | PointerType | VectorType | ArrayType | StructType | FunctionType | TargetType | BareType;

const FLOAT_BITS: Readonly<Record<FloatFormat, number>> = {
  half: 16,
  bfloat: 16,
  float: 32,
  double: 64,
  x86_fp80: 80,
  fp128: 128,
  ppc_fp128: 128,
};

/** A tree whose paths are the parts of types. It holds named structs weakly, so they go with their module. */
interface Branch {
  type?: IrType;
  byWord?: Map<string | number, Branch>;
  byType?: WeakMap<IrType, Branch>;
}

const root: Branch = {};

function interned<Type extends IrType>(parts: readonly (string | number | IrType)[], make: () => Type): Type {
  let branch = root;
  for (const part of parts) {
    const next = (typeof part === 'object' ? branch.byType?.get(part) : branch.byWord?.get(part)) ?? {};
    if (typeof part === 'object') (branch.byType ??= new WeakMap()).set(part, next);
    else (branch.byWord ??= new Map()).set(part, next);
    branch = next;
  }
  return (branch.type ??= make()) as Type;
}

export function bareType(kind: BareType['kind']): BareType {
  return interned([kind], () => ({ kind, text: kind }));
}

export function integerType(bits: number): IntegerType {
  return interned([bits], () => ({ kind: 'integer', bits, text: `i${bits}` }));
}

export function floatType(format: FloatFormat): FloatType {
  return interned(['scalar', format], () => ({ kind: 'float', format, bits: FLOAT_BITS[format], text: format }));
}

export function pointerType(addressSpace: number): PointerType {
  return interned(['pointer', addressSpace], () => ({
    kind: 'pointer',
    addressSpace,
    text: addressSpace ? `ptr addrspace(${addressSpace})` : 'ptr',
  }));
}

export function vectorType(length: number, element: IrType, isScalable = false): VectorType {
  const scale = isScalable ? 'vscale x ' : '';
  return interned(['vector', element, scale, length], () => ({
    kind: 'vector',
    length,
    element,
    isScalable,
    text: `<${scale}${length} x ${element.text}>`,
  }));
}

export function arrayType(length: number, element: IrType): ArrayType {
  return interned(['array', element, length], () => ({
    kind: 'array',
    length,
    element,
    text: `[${length} x ${element.text}]`,
  }));
}

export function structType(fields: readonly IrType[], isPacked = false): StructType {
  return interned(['struct', Number(isPacked), ...fields], () => ({
    kind: 'struct',
    fields,
    isPacked,
    isOpaque: false,
    text: braced(textsOf(fields), isPacked),
  }));
}

/** `text` is its name, with the `%`. */
export function namedStruct(text: string): StructType {
  return { kind: 'struct', fields: [], isPacked: false, isOpaque: true, text };
}

export function functionType(result: IrType, parameters: readonly IrType[], isVariadic = false): FunctionType {
  return interned(['function', Number(isVariadic), result, ...parameters], () => ({
    kind: 'function',
    result,
    parameters,
    isVariadic,
    text: `${result.text} (${[...textsOf(parameters), ...(isVariadic ? ['...'] : [])].join(', ')})`,
  }));
}

export function targetType(name: string, parameters: readonly (IrType | number)[]): TargetType {
  const texts = parameters.map((each) => (typeof each === 'number' ? each : each.text));
  return interned(['target', name, ...parameters], () => ({
    kind: 'target',
    name,
    text: `target(${[spellString(name), ...texts].join(', ')})`,
  }));
}

export function textsOf(types: readonly IrType[]): string[] {
  return types.map(({ text }) => text);
}

/** The fields of a struct, or of a constant of one, as LLVM prints them. */
export function braced(items: readonly string[], isPacked: boolean): string {
  const text = items.length > 0 ? `{ ${items.join(', ')} }` : '{}';
  return isPacked ? `<${text}>` : text;
}

export const VOID = bareType('void');
export const TOKEN = bareType('token');
export const METADATA = bareType('metadata');
export const UNKNOWN = bareType('unknown');
export const I1 = integerType(1);
export const I8 = integerType(8);
export const I16 = integerType(16);
export const I32 = integerType(32);
export const I64 = integerType(64);

/** The element of a vector; any other type is its own. */
export function scalarOf(type: IrType): IrType {
  return type.kind === 'vector' ? type.element : type;
}

/** `scalar`, or a vector of it if `shape` is a vector. */
export function shapedLike(shape: IrType, scalar: IrType): IrType {
  return shape.kind === 'vector' ? vectorType(shape.length, scalar, shape.isScalable) : scalar;
}

export function isAggregate(type: IrType): type is StructType | ArrayType {
  return type.kind === 'struct' || type.kind === 'array';
}

/** Of a pointer, or of a vector of them. */
export function addressSpaceOf(type: IrType): number | undefined {
  const scalar = scalarOf(type);
  return scalar.kind === 'pointer' ? scalar.addressSpace : undefined;
}

/** How many fields or elements it has. */
export function memberCount(type: IrType): number {
  return type.kind === 'struct' ? type.fields.length : 'length' in type ? type.length : 0;
}

export function memberType(type: IrType, index: number): IrType | undefined {
  return type.kind === 'struct' ? type.fields[index] : 'element' in type ? type.element : undefined;
}
