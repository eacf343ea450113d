// The names of one function, and its operands.
import { ReadError, quote, unknownName } from '../diagnostics.ts';
import { parseFloatText } from '../float-text.ts';
import { UnmodelledIr } from './tokens.ts';
import type { Token, Tokens } from './tokens.ts';
import type { IrOperand, IrType } from './tree.ts';
import { readType } from './types.ts';

const OTHER_CONSTANTS =
  /^(?:@.+|[su]0x\w+|splat|getelementptr|inttoptr|ptrtoint|bitcast|addrspacecast|trunc|add|sub|xor)$/;

export class Scope {
  private readonly types = new Map<string, IrType>();
  private nextNumber = 0;

  /** A value that is given no name gets the next number. Returns the name. */
  define(token: Token | undefined, type: IrType): string {
    if (!token) return this.define({ text: `%${this.nextNumber}`, span: { line: 1, column: 1, endColumn: 1 } }, type);
    const { text: name, span } = token;
    if (name.includes('"')) throw new UnmodelledIr('a name in quotes');
    if (this.types.has(name)) throw new ReadError(`${quote(name)} is defined twice`, span);
    if (/^%\d+$/.test(name)) {
      const number = Number(name.slice(1));
      if (number < this.nextNumber) throw new ReadError(`the next unnamed value must be %${this.nextNumber}`, span);
      this.nextNumber = number + 1;
    }
    this.types.set(name, type);
    return name;
  }

  use({ text, span }: Token, type: IrType): IrOperand {
    if (text.includes('"')) throw new UnmodelledIr('a name in quotes');
    const defined = this.types.get(text);
    if (!defined) throw unknownName('value', text, this.types.keys(), span);
    if (defined.text !== type.text) throw new ReadError(`${quote(text)} is ${defined.text}, not ${type.text}`, span);
    return { kind: 'local', type, text };
  }
}

export function readTypedOperand(tokens: Tokens, scope: Scope): IrOperand {
  return readOperand(tokens, scope, readType(tokens));
}

export function readOperand(tokens: Tokens, scope: Scope, type: IrType): IrOperand {
  if (type.kind === 'void') throw new ReadError('an operand cannot be void', tokens.previous.span);
  return tokens.next.text.startsWith('%') ? scope.use(tokens.advance(), type) : readConstant(tokens, type);
}

function readConstant(tokens: Tokens, type: IrType): IrOperand {
  const { text } = tokens.next;
  if (OTHER_CONSTANTS.test(text)) throw new UnmodelledIr(`the constant ${quote(text)}`);
  if (tokens.take('undef') || tokens.take('poison')) return { kind: 'undefined', type, text };
  if (type.kind === 'struct') throw new UnmodelledIr('a constant struct');
  if (tokens.take('zeroinitializer')) return zeroOf(type);
  if (type.kind === 'vector') return readVector(tokens, type);
  const value = numberOf(text, type);
  if (value === undefined) throw tokens.unexpected(`a value that ${type.text} holds exactly`);
  tokens.advance();
  return numberOperand(type, value);
}

function numberOf(text: string, type: IrType): bigint | undefined {
  if (type.kind === 'pointer') return text === 'null' ? 0n : undefined;
  if (type.kind === 'float') {
    return /^(?:0x[HRKLM]?[\da-fA-F]+$|-?\d+\.)/.test(text) ? parseFloatText(type.format, text) : undefined;
  }
  if (type.kind !== 'integer') return undefined;
  if (type.bits === 1 && (text === 'true' || text === 'false')) return text === 'true' ? -1n : 0n;
  return /^-?\d{1,100}$/.test(text) ? BigInt.asIntN(type.bits, BigInt(text)) : undefined;
}

function readVector(tokens: Tokens, type: IrType & { kind: 'vector' }): IrOperand {
  const first = tokens.next;
  tokens.expect('<');
  const elements = tokens.list('>', () => {
    const { span } = tokens.next;
    if (readType(tokens).text !== type.element.text) throw new ReadError(`expected ${type.element.text}`, span);
    return readConstant(tokens, type.element);
  });
  if (elements.length !== type.length) {
    throw new ReadError(`${type.text} needs ${type.length} elements, not ${elements.length}`, tokens.spanFrom(first));
  }
  const isUndefined = elements.every(({ kind, text }) => kind === 'undefined' && text === elements[0].text);
  return isUndefined ? { kind: 'undefined', type, text: elements[0].text } : aggregate(type, elements);
}

function zeroOf(type: IrType): IrOperand {
  return type.kind === 'vector'
    ? aggregate(type, Array(type.length).fill(zeroOf(type.element)))
    : numberOperand(type, 0n);
}

function numberOperand(type: IrType, value: bigint): IrOperand {
  return { kind: 'number', type, value, text: type.kind === 'pointer' ? 'null' : String(value) };
}

function aggregate(type: IrType, elements: IrOperand[]): IrOperand {
  return { kind: 'aggregate', type, elements, text: `<${elements.map(({ text }) => text).join(', ')}>` };
}
