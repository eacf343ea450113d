// Looking from a use to its definition. What a rule looks at here is credited to its rewrite in the trace.
import { decodeFloat, isGpuFloatFormat } from './floats.ts';
import type { Instruction } from './instruction.ts';
import type { Operation } from './names.ts';
import type { Register } from './registers.ts';

/** Whatever is found to be a constant or undefined, by any search, comes straight from one of these. */
export const CONSTANT_ORIGINS: readonly Operation[] = [
  'G_CONSTANT',
  'G_FCONSTANT',
  'G_IMPLICIT_DEF',
  'COPY',
  'G_ASSERT_ZEXT',
  'G_ASSERT_SEXT',
  'G_ASSERT_ALIGN',
  'G_INTTOPTR',
  'G_TRUNC',
  'G_SEXT',
  'G_ZEXT',
  'G_ANYEXT',
  'G_BUILD_VECTOR',
  'G_BUILD_VECTOR_TRUNC',
  'G_CONCAT_VECTORS',
];

export function isTransparent(opcode: Operation): boolean {
  return opcode === 'COPY' || opcode === 'G_ASSERT_ZEXT' || opcode === 'G_ASSERT_SEXT' || opcode === 'G_ASSERT_ALIGN';
}

// A cycle of copies is not valid MIR, but llc reads it.
const MAX_CHAIN = 1000;

function credit(definition: Instruction): Instruction {
  definition.block?.parent.readLog?.push(definition);
  return definition;
}

export function definitionOf(register: Register): Instruction | undefined {
  return register.definition && credit(register.definition);
}

/** The definition of `register`, if it has this opcode or is this intrinsic. */
export function producer(register: Register, operation: Operation): Instruction | undefined {
  return register.definition?.operation === operation ? credit(register.definition) : undefined;
}

/** The first register of the chain of typed copies and assertions that ends in `register`. */
export function throughCopies(register: Register): Register {
  for (let length = 0; length < MAX_CHAIN; length++) {
    const { definition } = register;
    if (!definition || !isTransparent(definition.opcode) || !definition.register(1).type) break;
    register = definition.register(1);
  }
  return register;
}

export function producerThroughCopies(register: Register, operation: Operation): Instruction | undefined {
  return producer(throughCopies(register), operation);
}

/** The signed value of a register that G_CONSTANT defines directly. */
export function directConstantOf(register: Register): bigint | undefined {
  return producer(register, 'G_CONSTANT')?.immediate(1);
}

/** The value of a register that G_FCONSTANT defines directly. */
export function floatConstantOf(register: Register): number | undefined {
  const operand = producer(register, 'G_FCONSTANT')?.operand(1, 'float');
  return operand && isGpuFloatFormat(operand.format) ? decodeFloat(operand.format, operand.pattern) : undefined;
}

export interface ConstantSearch {
  /** Also accept G_FCONSTANT, as its bit pattern. */
  readonly floats?: boolean;
  /** Treat G_ANYEXT as a sign extension. */
  readonly anyExtend?: boolean;
}

const PLAIN_SEARCH: ConstantSearch = {};

/** The signed value of a constant, seen through copies, truncations, extensions and G_INTTOPTR. */
export function constantOf(register: Register, search = PLAIN_SEARCH, depth = 0): bigint | undefined {
  const { definition, bits } = register;
  if (!definition || depth > MAX_CHAIN) return undefined;
  const { opcode } = definition;
  if (opcode === 'G_CONSTANT') return credit(definition).immediate(1);
  if (opcode === 'G_FCONSTANT') {
    return search.floats ? BigInt.asIntN(bits, credit(definition).operand(1, 'float').pattern) : undefined;
  }
  const keepsValue = opcode === 'COPY' || opcode === 'G_INTTOPTR';
  const resizes = opcode === 'G_TRUNC' || opcode === 'G_SEXT' || (opcode === 'G_ANYEXT' && search.anyExtend);
  if (!keepsValue && !resizes && opcode !== 'G_ZEXT') return undefined;
  const source = definition.register(1);
  const value = constantOf(source, search, depth + 1);
  if (value === undefined || keepsValue) return value;
  return BigInt.asIntN(bits, opcode === 'G_ZEXT' ? BigInt.asUintN(source.bits, value) : value);
}
