// Instructions that compute a value from their operands.
import { ReadError } from '../diagnostics.ts';
import { readFastMath } from './calls.ts';
import type { Tokens } from './tokens.ts';
import type { IrInstruction, IrOperand, IrType } from './tree.ts';
import { bitsOf, elementOf, readType } from './types.ts';
import { readOperand, readTypedOperand } from './values.ts';
import type { Scope } from './values.ts';

export type Parts = Omit<IrInstruction, 'opcode' | 'name' | 'span'>;

const isFloat = (type: IrType): boolean => elementOf(type).kind === 'float';
const lengthOf = (type: IrType): number => (type.kind === 'vector' ? type.length : 0);

/** `expected` names the types that pass the test. */
export function readOperandThat(
  tokens: Tokens,
  scope: Scope,
  expected: string,
  test: (type: IrType) => boolean,
): IrOperand {
  const first = tokens.next;
  const type = readType(tokens);
  if (!test(type)) throw new ReadError(`expected ${expected}, not ${type.text}`, tokens.spanFrom(first));
  return readOperand(tokens, scope, type);
}

export function readFloatArithmetic(tokens: Tokens, scope: Scope): Parts {
  const flags = readFastMath(tokens);
  const left = readOperandThat(tokens, scope, 'a floating-point type', isFloat);
  tokens.expect(',');
  return { type: left.type, operands: [left, readOperand(tokens, scope, left.type)], flags };
}

function castReader(
  rule: string,
  isValid: (from: IrType, to: IrType) => boolean,
): (tokens: Tokens, scope: Scope) => Parts {
  return (tokens, scope) => {
    const flags = readFastMath(tokens);
    const source = readTypedOperand(tokens, scope);
    tokens.expect('to');
    const first = tokens.next;
    const type = readType(tokens);
    if (!isValid(source.type, type)) {
      throw new ReadError(`${source.type.text} cannot become ${type.text}: ${rule}`, tokens.spanFrom(first));
    }
    return { type, operands: [source], flags };
  };
}

function isNarrower(narrow: IrType, wide: IrType): boolean {
  return isFloat(narrow) && isFloat(wide) && lengthOf(narrow) === lengthOf(wide) && bitsOf(narrow) < bitsOf(wide);
}

export const readExtension = castReader('fpext makes each float wider', isNarrower);
export const readTruncation = castReader('fptrunc makes each float narrower', (from, to) => isNarrower(to, from));
export const readBitcast = castReader(
  'a bitcast keeps the size, and a pointer stays as it is',
  (from, to) => (from.text === to.text && from.kind !== 'struct') || bitsOf(from) === bitsOf(to),
);

function readVector(tokens: Tokens, scope: Scope): IrOperand {
  const vector = readOperandThat(tokens, scope, 'a vector', ({ kind }) => kind === 'vector');
  tokens.expect(',');
  return vector;
}

function readIndex(tokens: Tokens, scope: Scope): IrOperand {
  return readOperandThat(tokens, scope, 'an integer index', ({ kind }) => kind === 'integer');
}

export function readExtractElement(tokens: Tokens, scope: Scope): Parts {
  const vector = readVector(tokens, scope);
  return { type: elementOf(vector.type), operands: [vector, readIndex(tokens, scope)] };
}

export function readInsertElement(tokens: Tokens, scope: Scope): Parts {
  const vector = readVector(tokens, scope);
  const wanted = elementOf(vector.type).text;
  const element = readOperandThat(tokens, scope, wanted, ({ text }) => text === wanted);
  tokens.expect(',');
  return { type: vector.type, operands: [vector, element, readIndex(tokens, scope)] };
}

export function readExtractValue(tokens: Tokens, scope: Scope): Parts {
  const source = readOperandThat(tokens, scope, 'a struct', ({ kind }) => kind === 'struct');
  const { fields, text } = source.type as IrType & { kind: 'struct' };
  tokens.expect(',');
  const field = tokens.expectCount('the number of a field');
  if (field >= fields.length) throw new ReadError(`${text} has no field ${field}`, tokens.previous.span);
  return { type: fields[field], operands: [source], field };
}
