// Calls, and debug records, which older LLVM writes as calls.
import type { Attributes } from '../../../ir/attributes.ts';
import type { InstructionRecipe } from '../../../ir/instruction.ts';
import type { Metadata } from '../../../ir/metadata.ts';
import type { CallDetails, IrOpcode } from '../../../ir/operation.ts';
import { functionType, METADATA, pointerType, VOID } from '../../../ir/types.ts';
import type { FunctionType } from '../../../ir/types.ts';
import type { IrValue } from '../../../ir/values.ts';
import type { Span } from '../../../mir/instruction.ts';
import { ReadError } from '../../diagnostics.ts';
import { readAttributes, readConvention } from './attributes.ts';
import type { Reading } from './context.ts';
import { readMetadata, readNode } from './metadata.ts';
import { readFlags } from './operations.ts';
import { readAddressSpace, readAnyType, readType, startsType } from './types.ts';
import { readOperand, readValue } from './values.ts';

/** What each argument of a record is: values, or a node. The location that ends a record is not counted. */
const RECORD_ARGUMENTS: Partial<Record<IrOpcode, string>> = {
  dbg_value: 'vnn',
  dbg_declare: 'vnn',
  dbg_declare_value: 'vnn',
  dbg_assign: 'vnnnvn',
  dbg_label: 'n',
};

/** What follows `call`, `invoke` or `callbr`, as far as the labels of the last two. */
export function readCall(reading: Reading, opcode: IrOpcode, tail?: CallDetails['tail']): InstructionRecipe {
  const { lexer } = reading;
  const flags = readFlags(reading, opcode);
  const convention = readConvention(reading);
  const resultAttributes = readAttributes(reading);
  const calleeType = pointerType(readAddressSpace(reading) ?? 0);
  const stated = readAnyType(reading);
  const record = /^@llvm\.dbg\.(value|declare|assign|label)$/.exec(lexer.text)?.[1];
  if (record) {
    lexer.advance();
    const recipe = readDebugRecord(reading, `dbg_${record}` as IrOpcode, true);
    readAttributes(reading);
    return recipe;
  }

  const { span } = lexer;
  const callee = readValue(reading, calleeType);
  const argumentAttributes: Attributes[] = [];
  lexer.expect('(');
  const operands = lexer
    .list(')', () => {
      if (tail === 'musttail' && lexer.take('...')) return [];
      const type = readType(reading);
      argumentAttributes.push(readAttributes(reading));
      return [readValue(reading, type)];
    })
    .flat();
  const given = operands.map((operand) => operand.type);
  const type = stated.kind === 'function' ? stated : functionType(stated, given);
  checkArguments(type, operands, span);
  if (callee.kind === 'global' && !callee.isDeclared) Object.assign(callee, { role: 'function', valueType: type });

  const argumentCount = operands.length;
  const attributes = readAttributes(reading);
  const bundles = lexer.take('[') ? lexer.list(']', () => readBundle(reading, operands)) : undefined;
  const call = { type, argumentCount, tail, bundles, convention, attributes, resultAttributes, argumentAttributes };
  return { opcode, type: type.result, operands: [...operands, callee], flags, details: { call } };
}

function checkArguments({ parameters, isVariadic }: FunctionType, operands: readonly IrValue[], span: Span): void {
  if (operands.length < parameters.length || (operands.length > parameters.length && !isVariadic)) {
    throw new ReadError(`this takes ${parameters.length} arguments, not ${operands.length}`, span);
  }
  const wrong = parameters.findIndex((type, index) => type !== operands[index].type);
  if (wrong < 0) return;
  throw new ReadError(`argument ${wrong + 1} is ${parameters[wrong].text}, not ${operands[wrong].type.text}`, span);
}

function readBundle(reading: Reading, operands: IrValue[]): { tag: string; count: number } {
  const tag = reading.takeString('the tag of an operand bundle');
  reading.lexer.expect('(');
  return { tag, count: reading.lexer.list(')', () => operands.push(readOperand(reading))).length };
}

/** From its `(`. The arguments of a call each start with `metadata`, and its location is an attachment. */
export function readDebugRecord(reading: Reading, opcode: IrOpcode, isCall: boolean): InstructionRecipe {
  const { lexer } = reading;
  const operands: IrValue[] = [];
  const nodes: Metadata[] = [];
  let [valueCount, isList] = [0, false];
  [...RECORD_ARGUMENTS[opcode]!].forEach((role, index) => {
    lexer.expect(index === 0 ? '(' : ',');
    if (isCall) lexer.expect('metadata');
    if (role === 'n') return void nodes.push(readNode(reading));
    if (index === 0 && lexer.take('!DIArgList')) {
      isList = true;
      lexer.expect('(');
      operands.push(...lexer.list(')', () => readOperand(reading)));
    } else if (startsType(reading)) operands.push(readOperand(reading));
    // An empty node stands for a value that is gone.
    else operands.push({ kind: 'metadata', type: METADATA, metadata: readMetadata(reading) });
    if (index === 0) valueCount = operands.length;
  });
  const metadata = isCall ? [] : [['dbg', (lexer.expect(','), readNode(reading))] as const];
  lexer.expect(')');
  return { opcode, type: VOID, operands, metadata, details: { debug: { valueCount, isList, nodes } } };
}
