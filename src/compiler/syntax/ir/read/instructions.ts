import type { InstructionRecipe } from '../../../ir/instruction.ts';
import { NO_ATTACHMENTS } from '../../../ir/metadata.ts';
import { CAST_OPCODES, DEBUG_RECORDS, FLOAT_OPCODES, INTEGER_OPCODES, NO_DETAILS } from '../../../ir/operation.ts';
import type { IrOpcode } from '../../../ir/operation.ts';
import { VOID } from '../../../ir/types.ts';
import type { IrValue } from '../../../ir/values.ts';
import { ReadError, unknownName } from '../../diagnostics.ts';
import { LIMITS, pastLimit } from '../../limits.ts';
import { readCall, readDebugRecord } from './calls.ts';
import type { Reading } from './context.ts';
import { readAccess, readAddressArithmetic, readAlloca, readOperands } from './memory.ts';
import { readAttachment } from './metadata.ts';
import { checkedType, readFlags, readPredicate } from './operations.ts';
import { readAnyType, readType } from './types.ts';
import { readBlockName, readLabel, readUnusual, UNUSUAL_SYNTAX } from './unusual.ts';
import { readOperand, readValue } from './values.ts';

/** Called once the first word is taken. It may take the comma before the metadata. */
type Syntax = (reading: Reading, opcode: IrOpcode) => InstructionRecipe;

const each = (words: readonly string[], syntax: Syntax): [string, Syntax][] => words.map((word) => [word, syntax]);

const withOperands =
  (count: number): Syntax =>
  (reading, opcode) => ({
    opcode,
    type: VOID,
    flags: readFlags(reading, opcode),
    operands: readOperands(reading, count),
  });

const SYNTAX = new Map<string, Syntax>([
  ...each([...INTEGER_OPCODES, ...FLOAT_OPCODES, 'icmp', 'fcmp'], readBinary),
  ...each(CAST_OPCODES, readCast),
  ...each(['unreachable'], withOperands(0)),
  ...each(['fneg', 'freeze'], withOperands(1)),
  ...each(['extractelement'], withOperands(2)),
  ...each(['select', 'insertelement', 'shufflevector'], withOperands(3)),
  ...each(['extractvalue', 'insertvalue'], readMemberAccess),
  ...each(['load', 'store', 'fence', 'cmpxchg', 'atomicrmw'], readAccess),
  ...each(Object.keys(UNUSUAL_SYNTAX), readUnusual),
  ...DEBUG_RECORDS.map((name): [string, Syntax] => [`#${name}`, (reading) => readDebugRecord(reading, name, false)]),
  ...(['tail', 'musttail', 'notail'] as const).map((tail): [string, Syntax] => [
    tail,
    (reading) => (reading.lexer.expect('call'), readCall(reading, 'call', tail)),
  ]),
  ['call', readCall],
  ['alloca', readAlloca],
  ['getelementptr', readAddressArithmetic],
  ['phi', readPhi],
  ['ret', readReturn],
  ['br', readBranch],
  ['switch', readSwitch],
]);

export function isInstructionWord(word: string): boolean {
  return SYNTAX.has(word);
}

/** What follows `%name =`. */
export function readInstruction(reading: Reading): InstructionRecipe {
  const { lexer } = reading;
  const { text, span } = lexer;
  const syntax = SYNTAX.get(text);
  if (!syntax) {
    const isWord = lexer.isAt('word') || lexer.isAt('hash');
    throw isWord ? unknownName('instruction', text, SYNTAX.keys(), span) : lexer.unexpected('an instruction');
  }
  lexer.advance();
  const recipe = syntax(reading, text as IrOpcode);
  const { opcode, operands, blocks, flags, details = NO_DETAILS } = recipe;
  if (operands.length > LIMITS.operands) throw new ReadError(pastLimit('many operands', LIMITS.operands), span);
  const type = checkedType({ opcode, type: recipe.type, operands, details }, lexer.spanFrom(span));
  let metadata = recipe.metadata ?? NO_ATTACHMENTS;
  while (lexer.isAfterComma || lexer.take(',')) metadata = readAttachment(reading, metadata);
  return { opcode, type, operands, blocks, flags, details, metadata };
}

function readBinary(reading: Reading, opcode: IrOpcode): InstructionRecipe {
  const flags = readFlags(reading, opcode);
  const details = opcode === 'icmp' || opcode === 'fcmp' ? { predicate: readPredicate(reading, opcode) } : undefined;
  const left = readOperand(reading);
  reading.lexer.expect(',');
  return { opcode, type: VOID, operands: [left, readValue(reading, left.type)], flags, details };
}

function readCast(reading: Reading, opcode: IrOpcode): InstructionRecipe {
  const flags = readFlags(reading, opcode);
  const operands = [readOperand(reading)];
  reading.lexer.expect('to');
  return { opcode, type: readType(reading), operands, flags };
}

function readMemberAccess(reading: Reading, opcode: IrOpcode): InstructionRecipe {
  const { lexer } = reading;
  const operands = readOperands(reading, opcode === 'insertvalue' ? 2 : 1);
  const indices: number[] = [];
  lexer.expect(',');
  do indices.push(lexer.expectCount('an index'));
  while (lexer.take(',') && !lexer.isAt('metadata'));
  return { opcode, type: VOID, operands, details: { indices } };
}

function readPhi(reading: Reading, opcode: IrOpcode): InstructionRecipe {
  const { lexer } = reading;
  const flags = readFlags(reading, opcode);
  const type = readType(reading);
  const operands: IrValue[] = [];
  const blocks = [];
  for (let hasMore = true; hasMore && lexer.take('['); hasMore = lexer.take(',')) {
    operands.push(readValue(reading, type));
    lexer.expect(',');
    blocks.push(readBlockName(reading));
    lexer.expect(']');
  }
  return { opcode, type, operands, blocks, flags };
}

function readReturn(reading: Reading, opcode: IrOpcode): InstructionRecipe {
  const start = reading.lexer.span;
  const [type, wanted] = [readAnyType(reading), reading.scope!.definition.type.result];
  if (type === wanted) return { opcode, type: VOID, operands: type === VOID ? [] : [readValue(reading, type)] };
  throw new ReadError(`the function returns ${wanted.text}, not ${type.text}`, reading.lexer.spanFrom(start));
}

function readBranch(reading: Reading, opcode: IrOpcode): InstructionRecipe {
  const { lexer } = reading;
  if (lexer.is('label')) return { opcode, type: VOID, operands: [], blocks: [readLabel(reading)] };
  const operands = [readOperand(reading)];
  return { opcode, type: VOID, operands, blocks: [0, 1].map(() => (lexer.expect(','), readLabel(reading))) };
}

function readSwitch(reading: Reading, opcode: IrOpcode): InstructionRecipe {
  const { lexer } = reading;
  const operands = [readOperand(reading)];
  lexer.expect(',');
  const blocks = [readLabel(reading)];
  const cases = new Set<bigint>();
  for (lexer.expect('['); !lexer.take(']');) {
    const value = readOperand(reading);
    if (value.kind !== 'integer') throw new ReadError('a case is a constant integer', lexer.previousSpan);
    if (cases.has(value.value)) throw new ReadError('the switch already has this case', lexer.previousSpan);
    cases.add(value.value);
    operands.push(value);
    lexer.expect(',');
    blocks.push(readLabel(reading));
  }
  return { opcode, type: VOID, operands, blocks };
}
