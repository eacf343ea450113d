// The instructions that allocate, address and access memory.
import { integerConstant } from '../../../ir/constants.ts';
import type { InstructionRecipe } from '../../../ir/instruction.ts';
import type { Details, IrOpcode } from '../../../ir/operation.ts';
import { I32, pointerType, VOID } from '../../../ir/types.ts';
import type { IrValue } from '../../../ir/values.ts';
import type { AtomicOrdering } from '../../../mir/memory.ts';
import { ReadError } from '../../diagnostics.ts';
import { ATOMIC_UPDATES, ORDERINGS } from '../keywords.ts';
import { readAlignment } from './attributes.ts';
import type { Reading } from './context.ts';
import { readFlags } from './operations.ts';
import { readAddressSpace, readType, startsType } from './types.ts';
import { readOperand } from './values.ts';

const REFUSED_ORDERINGS: Readonly<Record<string, readonly string[]>> = {
  load: ['release', 'acq_rel'],
  store: ['acquire', 'acq_rel'],
  fence: ['unordered', 'monotonic'],
  atomicrmw: ['unordered'],
  cmpxchg: ['unordered'],
  'cmpxchg that fails': ['unordered', 'release', 'acq_rel'],
};
const OPERAND_COUNTS: Partial<Record<IrOpcode, number>> = { fence: 0, load: 1, store: 2, atomicrmw: 2, cmpxchg: 3 };

export function readOperands(reading: Reading, count: number): IrValue[] {
  return Array.from({ length: count }, (_, index) => (index > 0 && reading.lexer.expect(','), readOperand(reading)));
}

export function readAccess(reading: Reading, opcode: IrOpcode): InstructionRecipe {
  const { lexer } = reading;
  const isAtomic = (opcode !== 'load' && opcode !== 'store') || lexer.take('atomic');
  const flags = readFlags(reading, opcode);
  const update = opcode === 'atomicrmw' ? lexer.expectOneOf(ATOMIC_UPDATES, 'atomic operation') : undefined;
  const type = opcode === 'load' ? readType(reading) : VOID;
  if (opcode === 'load') lexer.expect(',');
  const operands = readOperands(reading, OPERAND_COUNTS[opcode]!);
  const atomic = isAtomic && readOrderings(reading, opcode);
  const alignment = lexer.take(',') && lexer.take('align') ? readAlignment(reading) : undefined;
  return { opcode, type, operands, flags, details: { alignment, ...atomic, ...(update && { update }) } };
}

function readOrderings(reading: Reading, opcode: IrOpcode): Details {
  const { lexer } = reading;
  let syncScope: string | undefined;
  if (lexer.take('syncscope')) {
    lexer.expect('(');
    syncScope = reading.takeString('a scope in quotes') || undefined;
    if (syncScope && syncScope !== 'singlethread') reading.module.syncScopes.add(syncScope);
    lexer.expect(')');
  }
  const readOrdering = (user: string): AtomicOrdering => {
    const ordering = lexer.expectOneOf(ORDERINGS, 'ordering');
    if (!REFUSED_ORDERINGS[user].includes(ordering)) return ordering as AtomicOrdering;
    throw new ReadError(`no ${user} can be ${ordering}`, lexer.previousSpan);
  };
  const ordering = readOrdering(opcode);
  const failureOrdering = opcode === 'cmpxchg' ? readOrdering('cmpxchg that fails') : undefined;
  return { syncScope, ordering, failureOrdering };
}

export function readAlloca(reading: Reading): InstructionRecipe {
  const { lexer } = reading;
  const flags = readFlags(reading, 'alloca');
  const elementType = readType(reading);
  const count = lexer.take(',') && startsType(reading) ? readOperand(reading) : undefined;
  const alignment = (!count || lexer.take(',')) && lexer.take('align') ? readAlignment(reading) : undefined;
  if (alignment) lexer.take(',');
  const type = pointerType(readAddressSpace(reading) ?? 0);
  const operands = [count ?? integerConstant(I32, 1)];
  return { opcode: 'alloca', type, operands, flags, details: { elementType, alignment } };
}

export function readAddressArithmetic(reading: Reading): InstructionRecipe {
  const { lexer } = reading;
  const flags = readFlags(reading, 'getelementptr');
  const elementType = readType(reading);
  lexer.expect(',');
  const operands = [readOperand(reading)];
  while (lexer.take(',') && !lexer.isAt('metadata')) operands.push(readOperand(reading));
  return { opcode: 'getelementptr', type: VOID, operands, flags, details: { elementType } };
}
