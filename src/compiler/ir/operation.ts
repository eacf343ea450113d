// What an instruction and a constant expression have in common.
import type { AtomicOrdering } from '../mir/memory.ts';
import type { Signature } from './attributes.ts';
import type { Metadata } from './metadata.ts';
import type { FunctionType, IrType } from './types.ts';
import type { IrValue } from './values.ts';

// prettier-ignore
export const INTEGER_OPCODES = [
  'add', 'sub', 'mul', 'udiv', 'sdiv', 'urem', 'srem', 'shl', 'lshr', 'ashr', 'and', 'or', 'xor',
] as const;
export const FLOAT_OPCODES = ['fadd', 'fsub', 'fmul', 'fdiv', 'frem'] as const;
// prettier-ignore
export const CAST_OPCODES = [
  'trunc', 'zext', 'sext', 'fptrunc', 'fpext', 'fptoui', 'fptosi', 'uitofp', 'sitofp', 'ptrtoint', 'ptrtoaddr',
  'inttoptr', 'bitcast', 'addrspacecast',
] as const;
// prettier-ignore
export const TERMINATORS = [
  'ret', 'br', 'switch', 'indirectbr', 'unreachable', 'invoke', 'callbr', 'resume', 'catchswitch', 'catchret',
  'cleanupret',
] as const;
export const DEBUG_RECORDS = ['dbg_value', 'dbg_declare', 'dbg_declare_value', 'dbg_assign', 'dbg_label'] as const;
export const FAST_MATH_FLAGS = ['reassoc', 'nnan', 'ninf', 'nsz', 'arcp', 'contract', 'afn'] as const;

export type CastOpcode = (typeof CAST_OPCODES)[number];
export type BinaryOpcode = (typeof INTEGER_OPCODES | typeof FLOAT_OPCODES)[number];

// prettier-ignore
export type IrOpcode =
  | BinaryOpcode | CastOpcode | (typeof TERMINATORS | typeof DEBUG_RECORDS)[number]
  | 'fneg' | 'freeze' | 'icmp' | 'fcmp' | 'select' | 'phi' | 'call' | 'getelementptr'
  | 'extractelement' | 'insertelement' | 'shufflevector' | 'extractvalue' | 'insertvalue'
  | 'alloca' | 'load' | 'store' | 'fence' | 'cmpxchg' | 'atomicrmw'
  | 'va_arg' | 'landingpad' | 'catchpad' | 'cleanuppad';

/** `fast` stands for all of `FAST_MATH_FLAGS`, and is kept as those. */
// prettier-ignore
export type IrFlag =
  | (typeof FAST_MATH_FLAGS)[number] | 'nuw' | 'nsw' | 'exact' | 'disjoint' | 'nneg' | 'samesign' | 'inbounds' | 'nusw'
  | 'weak' | 'volatile' | 'inalloca' | 'swifterror';

export interface CallDetails extends Signature {
  readonly type: FunctionType;
  readonly argumentCount: number;
  readonly tail?: 'tail' | 'musttail' | 'notail';
  /** Each takes the next `count` operands after the arguments. */
  readonly bundles?: readonly { readonly tag: string; readonly count: number }[];
}

export interface DebugDetails {
  /** How many of the operands give the variable's value. A `dbg_assign` may have one more, its address. */
  readonly valueCount: number;
  /** They are written as a `!DIArgList`. */
  readonly isList: boolean;
  /** In the order written: the variable or label, the expression, and so on. The location is the `dbg` attachment. */
  readonly nodes: readonly Metadata[];
}

/** What an operation has besides operands and flags. */
export interface Details {
  /** Of a comparison: `eq`, `olt`. */
  readonly predicate?: string;
  /** What an `alloca` allocates, or a `getelementptr` steps over. */
  readonly elementType?: IrType;
  /** Of `extractvalue` and `insertvalue`. */
  readonly indices?: readonly number[];
  /** In bytes. The reader always gives one to `alloca` and to what accesses memory. */
  readonly alignment?: number;
  readonly ordering?: AtomicOrdering;
  readonly failureOrdering?: AtomicOrdering;
  /** Undefined for the whole system. */
  readonly syncScope?: string;
  /** Of `atomicrmw`: `add`, `xchg`. */
  readonly update?: string;
  /** Of a constant `getelementptr`: the text in `inrange(…)`. */
  readonly inRange?: string;
  readonly call?: CallDetails;
  readonly debug?: DebugDetails;
  /** Of the instructions for exceptions: their text, with a `Slot` in place of each operand and block. */
  readonly template?: readonly (string | Slot)[];
}

export interface Slot {
  readonly slot: 'operand' | 'bare operand' | 'block';
}

/**
 * Operands are in the order in which they are written, save that a call has its callee last. `switch` has its condition
 * and then the values of its cases, and `alloca` always has a count.
 */
export interface IrOperation {
  readonly opcode: IrOpcode;
  readonly type: IrType;
  readonly operands: readonly IrValue[];
  readonly flags: readonly IrFlag[];
  readonly details: Details;
}

export const NO_FLAGS: readonly IrFlag[] = [];
export const NO_DETAILS: Details = {};

export function isCast(opcode: IrOpcode): opcode is CastOpcode {
  return (CAST_OPCODES as readonly string[]).includes(opcode);
}
