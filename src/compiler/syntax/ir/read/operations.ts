// What instructions and constant expressions share: flags, predicates and the check of types.
import { FAST_MATH_FLAGS, FLOAT_OPCODES, NO_FLAGS } from '../../../ir/operation.ts';
import type { IrFlag, IrOpcode, IrOperation } from '../../../ir/operation.ts';
import type { IrType } from '../../../ir/types.ts';
import { IllTyped, resultType } from '../../../ir/typing.ts';
import type { Span } from '../../../mir/instruction.ts';
import { ReadError } from '../../diagnostics.ts';
import { FLOAT_PREDICATES, INTEGER_PREDICATES } from '../keywords.ts';
import type { Reading } from './context.ts';

const FLAG_TAKERS: readonly (readonly [readonly IrFlag[], readonly IrOpcode[]])[] = [
  [FAST_MATH_FLAGS, [...FLOAT_OPCODES, 'fneg', 'fcmp', 'fptrunc', 'fpext', 'select', 'phi', 'call']],
  [
    ['nuw', 'nsw'],
    ['add', 'sub', 'mul', 'shl', 'trunc'],
  ],
  [['exact'], ['udiv', 'sdiv', 'lshr', 'ashr']],
  [['disjoint'], ['or']],
  [['nneg'], ['zext', 'uitofp']],
  [['samesign'], ['icmp']],
  [['inbounds', 'nusw', 'nuw'], ['getelementptr']],
  [['volatile'], ['load', 'store', 'atomicrmw']],
  [['weak', 'volatile'], ['cmpxchg']],
  [['inalloca', 'swifterror'], ['alloca']],
];
/** In the order in which they are printed. */
const FLAGS = new Map(FLAG_TAKERS.flatMap(([flags, opcodes]) => opcodes.map((opcode) => [opcode, flags] as const)));

export function readFlags({ lexer }: Reading, opcode: IrOpcode): readonly IrFlag[] {
  const allowed = FLAGS.get(opcode) ?? NO_FLAGS;
  let written: Set<string> | undefined;
  while (allowed.includes(lexer.text as IrFlag) || (allowed === FAST_MATH_FLAGS && lexer.is('fast'))) {
    (written ??= new Set()).add(lexer.advance());
  }
  return written ? allowed.filter((flag) => written.has(flag) || written.has('fast')) : NO_FLAGS;
}

export function readPredicate({ lexer }: Reading, opcode: IrOpcode): string {
  return lexer.expectOneOf(opcode === 'icmp' ? INTEGER_PREDICATES : FLOAT_PREDICATES, 'predicate');
}

export function checkedType(operation: Omit<IrOperation, 'flags'>, span: Span): IrType {
  try {
    return resultType(operation);
  } catch (error) {
    throw error instanceof IllTyped ? new ReadError(error.message, span) : error;
  }
}
