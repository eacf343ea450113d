// The one way to test a type, for guards, patterns and the rows of tables.
import type { Register } from './registers.ts';
import type { LowLevelType } from './types.ts';

/** A set of types. A `LowLevelType` is the set of itself alone. */
export interface TypeTest {
  /** Completes "s32 is …". */
  readonly text: string;
  accepts(type: LowLevelType): boolean;
  /** For a test that needs no type, and so can pass a register that has only a class. */
  acceptsSize?(bits: number): boolean;
}

export function typesThat(text: string, accepts: (type: LowLevelType) => boolean): TypeTest {
  return { text, accepts };
}

export function sizesThat(text: string, acceptsSize: (bits: number) => boolean): TypeTest {
  return { text, accepts: ({ bits }) => acceptsSize(bits), acceptsSize };
}

export function ofSize(...sizes: number[]): TypeTest {
  return {
    text: `a value of ${sizes.join(' or ')} bit${sizes.at(-1) === 1 ? '' : 's'}`,
    accepts: ({ bits }) => sizes.includes(bits),
    acceptsSize: (bits) => sizes.includes(bits),
  };
}

export function pointerOfSize(bits: number): TypeTest {
  return typesThat(`a ${bits}-bit pointer`, (type) => type.isPointer && type.bits === bits);
}

export const ANY_TYPE: TypeTest = { text: 'of any type', accepts: () => true, acceptsSize: () => true };
export const ANY_SCALAR = typesThat('a scalar', (type) => type.isScalar);
export const ANY_POINTER = typesThat('a pointer', (type) => type.isPointer);
export const ANY_VECTOR = typesThat('a vector', (type) => type.isVector);

export function isOfType(type: LowLevelType, tests: readonly TypeTest[]): boolean {
  for (const test of tests) if (test.accepts(type)) return true;
  return false;
}

export function hasType({ type, bits }: Register, tests: readonly TypeTest[]): boolean {
  return type ? isOfType(type, tests) : tests.some((test) => test.acceptsSize?.(bits));
}

export function describeTests(tests: readonly TypeTest[]): string {
  return tests.map(({ text }) => text).join(' or ');
}

export function describeType({ type, bits }: Register): string {
  return type?.text ?? `an untyped value of ${bits} bits`;
}
