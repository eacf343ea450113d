import { bitsOf } from '../../../ir/layout.ts';
import { arrayType, bareType, floatType, functionType, integerType, pointerType } from '../../../ir/types.ts';
import { structType, targetType, vectorType, VOID } from '../../../ir/types.ts';
import type { IrType, StructType } from '../../../ir/types.ts';
import { ReadError, unknownName } from '../../diagnostics.ts';
import { LIMITS, pastLimit } from '../../limits.ts';
import type { Reading } from './context.ts';

const PLAIN_TYPES = new Map<string, IrType>(
  [
    ...(['void', 'label', 'metadata', 'token', 'x86_amx'] as const).map(bareType),
    ...(['half', 'bfloat', 'float', 'double', 'x86_fp80', 'fp128', 'ppc_fp128'] as const).map(floatType),
    ...[1, 8, 16, 32, 64].map(integerType),
  ].map((type) => [type.text, type]),
);
/** For allocas, globals and programs. */
const NAMED_ADDRESS_SPACES = new Map(Object.entries({ '"A"': 5, '"G"': 1, '"P"': 0 }));
const HIGHEST_ADDRESS_SPACE = 2 ** 24 - 1;

export function startsType({ lexer: { kind, text } }: Reading): boolean {
  return kind === 'local' || PLAIN_TYPES.has(text) || /^(?:i\d+|ptr|target|[<[{])$/.test(text);
}

/** Any type, with `void` and the types of functions. A typed pointer, `i8 addrspace(1)*`, is read as a plain one. */
export function readAnyType(reading: Reading): IrType {
  const { lexer } = reading;
  let type = readPlainType(reading);
  for (;;) {
    if (lexer.is('*') || lexer.is('addrspace')) {
      type = pointerType(readAddressSpace(reading) ?? 0);
      lexer.expect('*');
    } else if (type.kind !== 'function' && lexer.take('(')) {
      const items = lexer.nested(() => lexer.list(')', () => (lexer.take('...') ? undefined : readType(reading))));
      const parameters = items.filter((item) => item !== undefined);
      type = functionType(type, parameters, parameters.length < items.length);
    } else return type;
  }
}

/** A type that a value can have. */
export function readType(reading: Reading): IrType {
  const { lexer } = reading;
  const start = lexer.span;
  const type = readAnyType(reading);
  if (type !== VOID && type.kind !== 'function') return type;
  throw new ReadError(`no value has the type ${type.text}`, lexer.spanFrom(start));
}

export function readAddressSpace({ lexer }: Reading): number | undefined {
  if (!lexer.take('addrspace')) return undefined;
  lexer.expect('(');
  const space = NAMED_ADDRESS_SPACES.has(lexer.text)
    ? NAMED_ADDRESS_SPACES.get(lexer.advance())
    : lexer.expectCount('an address space', HIGHEST_ADDRESS_SPACE);
  lexer.expect(')');
  return space;
}

function readPlainType(reading: Reading): IrType {
  const { lexer } = reading;
  const plain = PLAIN_TYPES.get(lexer.text);
  if (plain) return (lexer.advance(), plain);
  if (lexer.take('ptr')) return pointerType(readAddressSpace(reading) ?? 0);
  if (lexer.isAt('local')) return reading.takeNamedType();
  if (/^i\d+$/.test(lexer.text)) {
    const bits = Number(lexer.text.slice(1));
    if (bits === 0) throw new ReadError('an integer has at least one bit', lexer.span);
    if (bits > LIMITS.typeBits) throw new ReadError(pastLimit('many bits in a type', LIMITS.typeBits), lexer.span);
    return (lexer.advance(), integerType(bits));
  }
  if (startsType(reading)) return lexer.nested(() => readCompoundType(reading));
  if (!lexer.isAt('word') || !/^[a-z]/i.test(lexer.text)) throw lexer.unexpected('a type');
  throw unknownName('type', lexer.text, [...PLAIN_TYPES.keys(), 'ptr'], lexer.span);
}

function readCompoundType(reading: Reading): IrType {
  const { lexer } = reading;
  const start = lexer.span;
  if (lexer.take('target')) {
    lexer.expect('(');
    const name = reading.takeString('the name of the type');
    const readParameter = (): IrType | number =>
      startsType(reading) ? readAnyType(reading) : lexer.expectCount('a type or a number');
    return targetType(name, lexer.take(',') ? lexer.list(')', readParameter) : (lexer.expect(')'), []));
  }
  const opener = lexer.advance();
  if (opener === '{') return readFields(reading, false);
  if (opener === '<' && lexer.take('{')) return readFields(reading, true);
  const isScalable = opener === '<' && lexer.take('vscale');
  if (isScalable) lexer.expect('x');
  const length = lexer.expectCount('the number of elements', Number.MAX_SAFE_INTEGER);
  lexer.expect('x');
  const element = readType(reading);
  lexer.expect(opener === '<' ? '>' : ']');
  if (opener === '[') return arrayType(length, element);
  if (length === 0 || !['integer', 'float', 'pointer'].includes(element.kind)) {
    throw new ReadError('a vector holds one or more numbers or pointers', lexer.spanFrom(start));
  }
  if (length * bitsOf(element) > LIMITS.typeBits) {
    throw new ReadError(pastLimit('many bits in a type', LIMITS.typeBits), lexer.spanFrom(start));
  }
  return vectorType(length, element, isScalable);
}

function readFields(reading: Reading, isPacked: boolean): StructType {
  const fields = reading.lexer.list('}', () => readType(reading));
  if (isPacked) reading.lexer.expect('>');
  return structType(fields, isPacked);
}

/** `%name = type …` */
export function readTypeDefinition(reading: Reading): void {
  const { lexer, module } = reading;
  const { span } = lexer;
  const struct = reading.takeNamedType();
  lexer.expect('=');
  lexer.expect('type');
  reading.define(struct.text, span);
  const body = lexer.take('opaque') ? undefined : readAnyType(reading);
  if (struct.kind !== 'struct') return;
  // Any other type just gets a second name.
  if (body && (body.kind !== 'struct' || body.text[0] === '%')) return void reading.types.set(struct.text, body);
  module.structs.set(struct.text, struct);
  if (body) Object.assign(struct, { fields: body.fields, isPacked: body.isPacked, isOpaque: false });
  reading.structSpans.set(struct, span);
}

/** Makes a struct opaque if it holds itself or nests too deeply, so that every walk of a type ends. */
export function checkStructs(reading: Reading): void {
  const depths = new Map<IrType, number>();
  const depthOf = (type: IrType, room: number): number => {
    const members = type.kind === 'struct' ? type.fields : type.kind === 'array' ? [type.element] : [];
    if (members.length === 0) return 0;
    if (room === 0) return Infinity;
    if (!depths.has(type)) {
      depths.set(type, Infinity);
      depths.set(type, 1 + members.reduce((most, member) => Math.max(most, depthOf(member, room - 1)), 0));
    }
    return depths.get(type)!;
  };
  const faulty = [...reading.structSpans].filter(([type]) => depthOf(type, LIMITS.typeDepth) > LIMITS.typeDepth);
  for (const [struct] of faulty) Object.assign(struct, { fields: [], isOpaque: true });
  for (const [, span] of faulty.slice(0, 1)) {
    reading.report(new ReadError(`this type holds itself, or is ${pastLimit('deep', LIMITS.typeDepth)}`, span));
  }
}
