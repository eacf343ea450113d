// The ways in which combines look for constants. They differ in how far they look, and llc's answers depend on that.
import { decodeFloat, isGpuFloatFormat } from '../../../mir/floats.ts';
import type { GpuFloatFormat } from '../../../mir/floats.ts';
import { constantOf, directConstantOf, producer, producerThroughCopies, throughCopies } from '../../../mir/look.ts';
import type { Register } from '../../../mir/registers.ts';
import { constant, onlyConstant, registerLeaf, registerThat } from '../../../rewrite/patterns.ts';
import type { ConstantTest, Pattern } from '../../../rewrite/patterns.ts';

/** Of one element. */
export const widthOf = ({ type }: Register): number => type!.element.bits;
export const unsigned = (value: bigint, register: Register): bigint => BigInt.asUintN(widthOf(register), value);
export const isPowerOfTwo = (value: bigint): boolean => value > 0n && (value & (value - 1n)) === 0n;
export const isLowMask = (value: bigint): boolean => value > 0n && isPowerOfTwo(value + 1n);

export function isUndefined(register: Register): boolean {
  return producerThroughCopies(register, 'G_IMPLICIT_DEF') !== undefined;
}

export const UNDEFINED = onlyConstant(registerThat(undefined, 'undefined', isUndefined));

/** The elements of a vector that is put together in plain sight. */
function elementsOf(register: Register): Register[] | undefined {
  const { definition } = throughCopies(register);
  if (definition?.opcode === 'G_BUILD_VECTOR' || definition?.opcode === 'G_BUILD_VECTOR_TRUNC')
    return definition.sources;
  if (definition?.opcode !== 'G_CONCAT_VECTORS') return undefined;
  return definition.sources.flatMap((part) => elementsOf(part) ?? [part]);
}

/** An element that stands for all of them. */
function repeatedElement(register: Register, allowsUndefined: boolean): Register | undefined {
  const elements = elementsOf(register)?.filter((each) => !allowsUndefined || !producer(each, 'G_IMPLICIT_DEF'));
  const values = elements?.map((each) => constantOf(each, { floats: true, anyExtend: true }));
  return values?.every((value) => value !== undefined && value === values[0]) ? elements![0] : undefined;
}

/** The G_CONSTANT or G_FCONSTANT behind a constant that has been copied or resized. */
export function originOf(register: Register): Register {
  while (!register.definition!.opcode.endsWith('CONSTANT')) register = register.definition!.register(1);
  return register;
}

export function splatOf(register: Register): bigint | undefined {
  const element = repeatedElement(register, false);
  return element && directConstantOf(originOf(element));
}

/** A G_CONSTANT itself, or a vector of equal constants. */
export function directOrSplatOf(register: Register): bigint | undefined {
  return register.type?.isVector ? splatOf(register) : directConstantOf(register);
}

/** A constant behind any copies and resizes, or a vector of equal constants. */
export function constantOrSplatOf(register: Register): bigint | undefined {
  return register.type?.isVector ? splatOf(register) : constantOf(register);
}

/** The value of each element, where all are constants. A scalar has one element. */
export function constantElementsOf(register: Register): bigint[] | undefined {
  const elements = producerThroughCopies(register, 'G_BUILD_VECTOR')?.sources ?? [register];
  const values = elements.map((each) => directConstantOf(throughCopies(each)));
  return values.every((value) => value !== undefined) ? values : undefined;
}

type Captured<Name extends string, Value> = Pattern<Record<Name, Value>>;

const finding =
  (find: (register: Register) => bigint | undefined) =>
  <Name extends string>(name: Name, test?: ConstantTest<bigint>): Captured<Name, bigint> =>
    onlyConstant(constant(name, { ...test, find })) as Captured<Name, bigint>;

/** A G_CONSTANT itself. */
export const direct = finding(directConstantOf);
/** The same, of no more than 64 bits. */
export const small = finding((register) => (register.bits > 64 ? undefined : directConstantOf(register)));
/** A G_CONSTANT behind copies. */
export const copied = finding((register) => directConstantOf(throughCopies(register)));
export const directOrSplat = finding(directOrSplatOf);
export const constantOrSplat = finding(constantOrSplatOf);

/** This value in a scalar, or in every element, of no more than 64 bits. */
export function exactly(wanted: number, find = constantOrSplatOf): Pattern {
  return onlyConstant(
    registerThat(undefined, String(wanted), (register) => {
      const value = find(register);
      return value !== undefined && widthOf(register) <= 64 && unsigned(value - BigInt(wanted), register) === 0n;
    }),
  );
}

/** Constants, or a vector of them, that all pass a test. It is given their unsigned values. */
export function constants<Name extends string>(
  name: Name,
  noun: string,
  test: (value: bigint, register: Register) => boolean,
): Captured<Name, bigint[]> {
  return onlyConstant(
    registerLeaf(name, noun, (register) => {
      const values = constantElementsOf(register)?.map((value) => unsigned(value, register));
      return values?.every((value) => test(value, register)) ? values : undefined;
    }),
  ) as Captured<Name, bigint[]>;
}

export interface FloatConstant {
  readonly value: number;
  readonly format: GpuFloatFormat;
  readonly pattern: bigint;
  /** The result of the G_FCONSTANT. */
  readonly register: Register;
}

export function directFloatOf(register: Register): FloatConstant | undefined {
  const operand = producer(register, 'G_FCONSTANT')?.operand(1, 'float');
  if (!operand || !isGpuFloatFormat(operand.format)) return undefined;
  const { format, pattern } = operand;
  return { value: decodeFloat(format, pattern), format, pattern, register };
}

export function floatOf(register: Register): FloatConstant | undefined {
  return directFloatOf(throughCopies(register));
}

/** Undefined elements are taken to equal the others. */
export function floatOrSplatOf(register: Register, allowsUndefined = true): FloatConstant | undefined {
  const element = register.type?.isVector ? repeatedElement(register, allowsUndefined) : register;
  return element && (element === register ? floatOf(element) : directFloatOf(originOf(element)));
}

export function float<Name extends string>(
  name: Name,
  find: (register: Register) => FloatConstant | undefined = floatOrSplatOf,
): Captured<Name, FloatConstant> {
  return onlyConstant(registerLeaf(name, 'a floating-point constant', (each) => find(each))) as Captured<
    Name,
    FloatConstant
  >;
}

export function exactFloat(wanted: number): Pattern {
  const text = Object.is(wanted, -0) ? '-0.0' : wanted.toFixed(1);
  return onlyConstant(registerThat(undefined, text, (register) => Object.is(floatOrSplatOf(register)?.value, wanted)));
}
