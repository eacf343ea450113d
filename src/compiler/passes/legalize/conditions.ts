// The conditions of table rows. Each can state itself as a clause, whether or not it holds.
import type { Instruction } from '../../mir/instruction.ts';
import type { OpcodeName } from '../../mir/names.ts';
import { ANY_POINTER, ANY_SCALAR, ANY_VECTOR, describeTests, isOfType, typesThat } from '../../mir/type-tests.ts';
import type { TypeTest } from '../../mir/type-tests.ts';
import { LowLevelType } from '../../mir/types.ts';
import type { Subtarget } from '../../target/subtarget.ts';

export interface Query {
  readonly opcode: OpcodeName;
  /** By the opcode's type indices: G_SHL has the value's type at 0 and the amount's at 1. */
  readonly types: readonly LowLevelType[];
  readonly target: Subtarget;
  /** Missing when the artifact combiner asks about an instruction that it has yet to make. */
  readonly root?: Instruction;
}

export interface Condition {
  holds(query: Query): boolean;
  /** A clause that is true of the query: "s8 is narrower than 32 bits", or "s64 is not narrower than 32 bits". */
  state(query: Query): string;
}

export function condition(holds: (query: Query) => boolean, yes: string, no: string): Condition {
  return { holds, state: (query) => (holds(query) ? yes : no) };
}

/** About the instruction itself, which LLVM hands to code of its own. That is not legal, so it holds if there is none. */
export function instructionIs(holds: (root: Instruction) => boolean, yes: string, no: string): Condition {
  return condition(({ root }) => !root || holds(root), yes, no);
}

/** Type `index` passes one of these tests. */
export function typeIs(index: number, ...tests: TypeTest[]): Condition {
  const areExact = tests.every((test) => test instanceof LowLevelType);
  return {
    holds: ({ types }) => isOfType(types[index], tests),
    state({ types }) {
      const type = types[index];
      const passed = tests.find((test) => test.accepts(type));
      const naming = `the ${index === 0 ? '' : 'second '}type is ${type}`;
      if (passed) return passed === type ? naming : `${type} is ${passed.text}`;
      return areExact ? `${naming}, not ${describeTests(tests)}` : `${type} is not ${describeTests(tests)}`;
    },
  };
}

/** For what also depends on the other types or on the GPU. `description` completes "s32 is …". */
export function typeInContext(
  index: number,
  description: string,
  test: (type: LowLevelType, query: Query) => boolean,
): Condition {
  const holds = (query: Query): boolean => test(query.types[index], query);
  return { holds, state: (query) => `${query.types[index]} is ${holds(query) ? '' : 'not '}${description}` };
}

/** `what` completes "gfx900 has …". */
export function gpuHas(what: string, test: (target: Subtarget) => boolean): Condition {
  return {
    holds: ({ target }) => test(target),
    state: ({ target }) => `${target.name} ${test(target) ? 'has' : 'lacks'} ${what}`,
  };
}

export function not({ holds, state }: Condition): Condition {
  return { holds: (query) => !holds(query), state };
}

export function either(...conditions: Condition[]): Condition {
  return {
    holds: (query) => conditions.some((each) => each.holds(query)),
    state: (query) => conditions.find((each) => each.holds(query))?.state(query) ?? stateAll(conditions, query),
  };
}

export function both(...conditions: Condition[]): Condition {
  return not(either(...conditions.map(not)));
}

export function stateAll(conditions: readonly Condition[], query: Query): string {
  return conditions.map((each) => each.state(query)).join(' and ');
}

/** Types 0 and 1 are one of these pairs. */
export function pairOf(...pairs: (readonly [LowLevelType, LowLevelType])[]): Condition {
  const holds = ({ types }: Query): boolean =>
    pairs.some(([first, second]) => types[0] === first && types[1] === second);
  const others = (): string => `, not ${pairs.map((pair) => pair.join(' with ')).join(' or ')}`;
  return {
    holds,
    state: (query) => `the types are ${query.types[0]} and ${query.types[1]}${holds(query) ? '' : others()}`,
  };
}

export function isPowerOfTwo(value: number): boolean {
  return (value & (value - 1)) === 0;
}

export const isScalar = (index: number): Condition => typeIs(index, ANY_SCALAR);
export const isPointer = (index: number): Condition => typeIs(index, ANY_POINTER);
export const isVector = (index: number): Condition => typeIs(index, ANY_VECTOR);

export const narrowerThan = (index: number, bits: number): Condition =>
  typeIs(
    index,
    typesThat(`a scalar of under ${bits} bits`, (type) => type.isScalar && type.bits < bits),
  );

export const widerThan = (index: number, bits: number): Condition =>
  typeIs(
    index,
    typesThat(`a scalar of over ${bits} bits`, (type) => type.isScalar && type.bits > bits),
  );

export const vectorOf = (index: number, element: LowLevelType): Condition =>
  typeIs(
    index,
    typesThat(`a vector of ${element}`, (type) => type.isVector && type.element === element),
  );

export const isSmallOddVector = (index: number): Condition =>
  typeIs(
    index,
    typesThat(
      'an odd number of small elements that leave a dword part-filled',
      ({ isVector, length, element, bits }) =>
        isVector && length % 2 === 1 && element.bits > 1 && element.bits < 32 && bits % 32 !== 0,
    ),
  );

export const has16Bit = gpuHas('16-bit instructions', (target) => target.has('16-bit-insts'));
export const hasPacked = gpuHas('packed 16-bit instructions', (target) => target.has('vop3p'));
