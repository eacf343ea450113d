import { ReadError, unknownName } from '../diagnostics.ts';
import { UnmodelledIr } from './tokens.ts';
import type { Tokens } from './tokens.ts';
import type { IrType } from './tree.ts';

export const VOID: IrType = { kind: 'void', text: 'void' };

const FLOAT_BITS = { half: 16, bfloat: 16, float: 32, double: 64 } as const;
const LONGEST_VECTOR = 1024;
const COMMON_TYPES = ['void', 'half', 'float', 'double', 'ptr', 'i1', 'i8', 'i16', 'i32', 'i64'];
const OTHER_TYPES = /^(?:bfloat|fp128|x86_\w+|ppc_fp128|label|token|metadata|target|\[|\{|<|%.+)$/;

export function startsType(text: string): boolean {
  return COMMON_TYPES.includes(text) || /^i\d+$/.test(text) || OTHER_TYPES.test(text);
}

export function readType(tokens: Tokens): IrType {
  if (tokens.take('void')) return VOID;
  if (!tokens.take('{')) return readField(tokens);
  const fields = tokens.list('}', () => readField(tokens));
  return { kind: 'struct', fields, text: `{ ${fields.map(({ text }) => text).join(', ')} }` };
}

function readField(tokens: Tokens): IrType {
  if (!tokens.take('<')) return readScalarType(tokens);
  if (['{', 'vscale'].includes(tokens.next.text)) throw new UnmodelledIr('a packed struct or a scalable vector');
  const length = tokens.expectCount('the number of elements');
  if (length === 0) throw new ReadError('a vector needs at least one element', tokens.previous.span);
  tokens.expect('x');
  const element = readScalarType(tokens);
  tokens.expect('>');
  const text = `<${length} x ${element.text}>`;
  if (length === 1 || length > LONGEST_VECTOR) throw new UnmodelledIr(`the type ${text}`);
  return { kind: 'vector', length, element, text };
}

function readScalarType(tokens: Tokens): IrType {
  const type = readTypeName(tokens);
  if (['*', 'addrspace'].includes(tokens.next.text)) throw new UnmodelledIr("a typed pointer (LLVM now writes 'ptr')");
  return type;
}

function readTypeName(tokens: Tokens): IrType {
  if (OTHER_TYPES.test(tokens.next.text)) throw new UnmodelledIr(`a type that starts with '${tokens.next.text}'`);
  const { text, span } = tokens.expectMatch(/^(?!void$)[a-z]/i, 'a type');
  if (text === 'half' || text === 'float' || text === 'double') return { kind: 'float', format: text, text };
  if (/^i(?:1|8|16|32|64)$/.test(text)) return { kind: 'integer', bits: Number(text.slice(1)), text };
  if (/^i[1-9]\d*$/.test(text)) throw new UnmodelledIr(`the type ${text}`);
  if (text !== 'ptr') throw unknownName('type', text, COMMON_TYPES, span);
  if (!tokens.take('addrspace')) return { kind: 'pointer', addressSpace: 0, text };
  tokens.expect('(');
  const addressSpace = tokens.expectCount('an address space');
  tokens.expect(')');
  return { kind: 'pointer', addressSpace, text: addressSpace ? `ptr addrspace(${addressSpace})` : text };
}

export function elementOf(type: IrType): IrType {
  return type.kind === 'vector' ? type.element : type;
}

/** NaN unless the type is made of numbers alone. */
export function bitsOf(type: IrType): number {
  if (type.kind === 'vector') return type.length * bitsOf(type.element);
  if (type.kind === 'float') return FLOAT_BITS[type.format];
  return type.kind === 'integer' ? type.bits : NaN;
}
