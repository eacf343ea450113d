// Constants.
import { aggregateOf, FALSE, integerConstant, splatOf, TRUE, zeroOf } from '../../../ir/constants.ts';
import type { Constant } from '../../../ir/constants.ts';
import { expressionOf } from '../../../ir/expressions.ts';
import { CAST_OPCODES, FLOAT_OPCODES, INTEGER_OPCODES, isCast } from '../../../ir/operation.ts';
import type { Details, IrOpcode } from '../../../ir/operation.ts';
import { unescapeBytes } from '../../../ir/spelling.ts';
import { arrayType, I1, I8, memberCount, memberType, pointerType, TOKEN } from '../../../ir/types.ts';
import type { FloatType, IntegerType, IrType } from '../../../ir/types.ts';
import { ReadError, quote } from '../../diagnostics.ts';
import { floatText, parseFloatText, parseLaterFloat, roundDecimal } from '../../float-text.ts';
import { LIMITS, pastLimit } from '../../limits.ts';
import type { Reading } from './context.ts';
import { checkedType, readFlags, readPredicate } from './operations.ts';
import { readType } from './types.ts';

/** How many operands each takes, where LLVM 15 allows it in a constant. `getelementptr` takes any number. */
const EXPRESSIONS = new Map<string, number | undefined>([
  ...[...CAST_OPCODES, 'fneg'].map((opcode) => [opcode, 1] as const),
  ...[...INTEGER_OPCODES, ...FLOAT_OPCODES, 'icmp', 'fcmp', 'extractelement'].map((opcode) => [opcode, 2] as const),
  ...['select', 'insertelement', 'shufflevector'].map((opcode) => [opcode, 3] as const),
  ['getelementptr', undefined],
]);
const FLOAT_LITERAL = /^(?:0x[HRKLM]?[\da-fA-F]+|[-+]?\d+\.\d*(?:[eE][-+]?\d+)?)$/;

export function readTypedConstant(reading: Reading): Constant {
  return readConstant(reading, readType(reading));
}

export function readConstant(reading: Reading, type: IrType): Constant {
  const { lexer } = reading;
  const start = lexer.span;
  const constant = readAnyConstant(reading, type);
  if (constant.type === type) return constant;
  const what = constant.kind === 'global' ? quote(constant.spelling) : 'this constant';
  throw new ReadError(`${what} is ${constant.type.text}, not ${type.text}`, lexer.spanFrom(start));
}

/** `type` says what is wanted. The result may have another. */
export function readAnyConstant(reading: Reading, type: IrType): Constant {
  const { lexer } = reading;
  const { text } = lexer;
  if (text === 'undef' || text === 'poison') return (lexer.advance(), { kind: text, type });
  if (text === 'zeroinitializer' || text === (type === TOKEN ? 'none' : type.kind === 'pointer' && 'null')) {
    return (lexer.advance(), zeroOf(type));
  }
  if (EXPRESSIONS.has(text)) return lexer.nested(() => readExpression(reading, type));
  if (type.kind === 'integer') return readInteger(reading, type);
  if (type.kind === 'float') return readFloat(reading, type);
  if (type.kind === 'pointer') return lexer.isAt('global') ? reading.takeGlobal(type) : readAddress(reading, type);
  return lexer.nested(() => readAggregate(reading, type));
}

function noValue({ lexer }: Reading, type: IrType): ReadError {
  return lexer.unexpected(`a ${lexer.isAt('local') ? 'constant' : 'value'} of type ${type.text}`);
}

function readInteger(reading: Reading, type: IntegerType): Constant {
  const { lexer } = reading;
  const { text } = lexer;
  if (type === I1 && (text === 'true' || text === 'false')) return lexer.advance() === 'true' ? TRUE : FALSE;
  if (!/^(?:-?\d+|[us]0x[\da-fA-F]+)$/.test(text)) throw noValue(reading, type);
  if (text.length > LIMITS.digits) throw new ReadError(pastLimit('many digits', LIMITS.digits), lexer.span);
  lexer.advance();
  if (text[2] !== 'x') return integerConstant(type, BigInt(text));
  // The highest bit that is set is the sign of `s0x…`.
  const value = BigInt(text.slice(1));
  return integerConstant(type, text[0] === 's' ? BigInt.asIntN(value.toString(2).length, value) : value);
}

function readFloat(reading: Reading, type: FloatType): Constant {
  const { lexer } = reading;
  const { text, span } = lexer;
  const isPlain = FLOAT_LITERAL.test(text) && text.length <= LIMITS.digits;
  let pattern = isPlain ? parseFloatText(type.format, text) : undefined;
  if (pattern === undefined) {
    pattern = isPlain ? roundDecimal(type.format, text) : parseLaterFloat(type.format, text);
    if (pattern === undefined) throw noValue(reading, type);
    const exact = floatText(type.format, pattern);
    reading.warn(`LLVM 22 has no ${type.text} ${quote(text)}: it is read as ${exact}, as a later LLVM does`, span);
  }
  lexer.advance();
  return { kind: 'float', type, pattern };
}

function readAddress(reading: Reading, type: IrType): Constant {
  const { lexer } = reading;
  if (!['blockaddress', 'dso_local_equivalent', 'no_cfi'].includes(lexer.text)) throw noValue(reading, type);
  const word = lexer.advance();
  const isOfBlock = word === 'blockaddress';
  if (isOfBlock) lexer.expect('(');
  if (!lexer.isAt('global')) throw lexer.unexpected('the name of a function');
  const global = reading.takeGlobal(pointerType(0));
  if (!isOfBlock) return { kind: 'address', type, before: `${word} `, global, after: '' };
  lexer.expect(',');
  const after = `, ${lexer.expectKind('local', 'a block')})`;
  lexer.expect(')');
  return { kind: 'address', type, before: `${word}(`, global, after };
}

function readAggregate(reading: Reading, type: IrType): Constant {
  const { lexer } = reading;
  const start = lexer.span;
  if (type.kind === 'vector' && lexer.take('splat')) {
    lexer.expect('(');
    const element = readMember(reading, type.element);
    lexer.expect(')');
    return splatOf(type, element);
  }
  if (type.kind === 'array' && lexer.take('c')) {
    const bytes = unescapeBytes(lexer.expectKind('string', 'text in quotes').slice(1, -1));
    const written = arrayType(bytes.length, I8);
    return bytes.some(Boolean) ? { kind: 'bytes', type: written, bytes } : zeroOf(written);
  }
  if (type.kind !== 'vector' && type.kind !== 'array' && type.kind !== 'struct') throw noValue(reading, type);
  const isUnknown = type.kind === 'struct' && type.isOpaque;
  const isPacked = type.kind === 'struct' && (type.isPacked || isUnknown) && lexer.take('<');
  const [opener, closer] = { vector: '<>', array: '[]', struct: '{}' }[type.kind];
  if (!lexer.take(opener)) throw noValue(reading, type);
  let index = 0;
  const members = lexer.list(closer, () => readMember(reading, memberType(type, index++)), LIMITS.text);
  if (isPacked) lexer.expect('>');
  if (isUnknown || members.length === memberCount(type)) return aggregateOf(type, members);
  throw new ReadError(`${type.text} has ${memberCount(type)} members, not ${members.length}`, lexer.spanFrom(start));
}

function readMember(reading: Reading, wanted: IrType | undefined): Constant {
  const start = reading.lexer.span;
  const type = readType(reading);
  if (!wanted || type === wanted) return readConstant(reading, type);
  throw new ReadError(`this member is ${wanted.text}, not ${type.text}`, reading.lexer.spanFrom(start));
}

function readExpression(reading: Reading, wanted: IrType): Constant {
  const { lexer } = reading;
  const start = lexer.span;
  const opcode = lexer.advance() as IrOpcode;
  const flags = readFlags(reading, opcode);
  let details: Details = opcode === 'icmp' || opcode === 'fcmp' ? { predicate: readPredicate(reading, opcode) } : {};
  if (opcode === 'getelementptr' && lexer.take('inrange')) details = { inRange: lexer.parenthesized() };
  lexer.expect('(');
  if (opcode === 'getelementptr') {
    details = { ...details, elementType: readType(reading) };
    lexer.expect(',');
  }
  let type = wanted;
  const operands = lexer.list(')', () => {
    // LLVM 15 marks an index, and LLVM 22 drops such a mark.
    lexer.take('inrange');
    const operand = readTypedConstant(reading);
    if (isCast(opcode)) type = (lexer.expect('to'), readType(reading));
    return operand;
  });
  const count = EXPRESSIONS.get(opcode) ?? Math.max(operands.length, 1);
  if (operands.length !== count) throw new ReadError(`${opcode} takes ${count} operands`, lexer.spanFrom(start));
  const operation = { opcode, type, operands, flags, details };
  return expressionOf({ ...operation, type: checkedType(operation, lexer.spanFrom(start)) });
}
