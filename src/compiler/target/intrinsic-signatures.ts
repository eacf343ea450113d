// The types and attributes that LLVM gives each intrinsic, whatever a module declares. Only LLVM IR needs them.
import { Attributes } from '../ir/attributes.ts';
import type { IrGlobal } from '../ir/global.ts';
import { memberCount, scalarOf } from '../ir/types.ts';
import type { FunctionType, IrType } from '../ir/types.ts';
import { lazy, memoized } from './decode.ts';
import { attributes, rows, signatures } from './generated/intrinsic-signatures.ts';
import { intrinsicInfo, intrinsicNames } from './intrinsics.ts';
import type { IntrinsicInfo } from './intrinsics.ts';

/**
 * A word, and the patterns inside it. Besides the names of types there are `v4` (a vector), `p1` (a pointer) and `s2`
 * (a struct). With the number of an overload after it, `A` is any type, `I` an integer, `F` a float, `V` a vector and
 * `P` a pointer; `M` is that overload again, `E` its element, and `W` a type of its shape. `?` is not checked.
 */
export interface TypePattern {
  readonly word: string;
  readonly inner: readonly TypePattern[];
}

export interface IntrinsicSignature extends IntrinsicInfo {
  readonly result: TypePattern;
  readonly parameters: readonly TypePattern[];
  readonly isVariadic: boolean;
  readonly isOverloaded: boolean;
  readonly attributes: Attributes;
  readonly resultAlignment: number;
}

const MOST_WORDS = 16;
const OVERLOAD = /^[AIFVP]\d/;
const OVERLOAD_NAMES: Readonly<Record<string, string>> = {
  A: 'any type',
  I: 'an integer',
  F: 'a float',
  V: 'a vector',
  P: 'a pointer',
};

const rowByName = lazy(() => {
  const all = rows[0].split(' ');
  return new Map<string, number[]>(intrinsicNames().map((name, index) => [name, all[index].split(':').map(Number)]));
});

function takePattern(words: string[]): TypePattern {
  const word = words.shift()!;
  const count = /^[vW]\d/.test(word) ? 1 : /^s\d/.test(word) ? Number(word.slice(1)) : 0;
  return { word, inner: Array.from({ length: count }, () => takePattern(words)) };
}

/** By its name without type suffixes. */
export const intrinsicSignature = memoized((name: string): IntrinsicSignature | undefined => {
  const row = rowByName().get(name);
  if (!row) return undefined;
  const words = signatures[row[0]].split(' ');
  const isOverloaded = words.some((word) => OVERLOAD.test(word) || word === '?');
  const patterns: TypePattern[] = [];
  while (words.length > 0 && words[0] !== '...') patterns.push(takePattern(words));
  const [alignment, list] = attributes[row[1]].split(';');
  const own = [...list.matchAll(/(\w+)(?:\((.*?)\))?/g)].map(([, key, value = '']) => [key, value] as const);
  return {
    ...intrinsicInfo(name)!,
    result: patterns[0],
    parameters: patterns.slice(1),
    isVariadic: words.length > 0,
    isOverloaded,
    attributes: new Attributes(new Map(own)),
    resultAlignment: Number(alignment),
  };
});

const bySymbol = new WeakMap<IrGlobal, IntrinsicSignature | undefined>();

/** LLVM works the type suffixes out again from the call, so they need not be right. */
export function intrinsicNamed(symbol: IrGlobal): IntrinsicSignature | undefined {
  if (!symbol.name.startsWith('llvm.')) return undefined;
  if (!bySymbol.has(symbol)) {
    const words = symbol.name.split('.', MOST_WORDS);
    while (words.length > 1 && !intrinsicInfo(words.join('.'))) words.pop();
    const found = intrinsicSignature(words.join('.'));
    bySymbol.set(symbol, found?.isOverloaded || found?.name === symbol.name ? found : undefined);
  }
  return bySymbol.get(symbol);
}

/** What is wrong with calling it at this type, as the end of a sentence whose subject is the intrinsic. */
export function signatureFault(intrinsic: IntrinsicSignature, type: FunctionType): string | undefined {
  const { result, parameters, isVariadic } = intrinsic;
  const count = type.parameters.length;
  if (count < parameters.length || (count > parameters.length && !isVariadic)) {
    return `takes ${parameters.length} arguments, not ${count}`;
  }
  const [patterns, types] = [
    [result, ...parameters],
    [type.result, ...type.parameters],
  ] as const;
  const overloads: IrType[] = [];
  patterns.forEach((pattern, index) => bind(pattern, types[index], overloads));
  const wrong = patterns.findIndex((pattern, index) => !fits(pattern, types[index], overloads));
  if (wrong < 0) return undefined;
  const [wanted, found] = [describe(patterns[wrong], overloads), types[wrong].text];
  return wrong === 0 ? `returns ${wanted}, not ${found}` : `needs ${wanted} as argument ${wrong}, not ${found}`;
}

function membersOf(type: IrType): readonly IrType[] {
  return type.kind === 'struct' ? type.fields : [scalarOf(type)];
}

function bind({ word, inner }: TypePattern, type: IrType | undefined, overloads: IrType[]): void {
  if (type && OVERLOAD.test(word)) overloads[Number(word.slice(1))] ??= type;
  if (type) inner.forEach((pattern, index) => bind(pattern, membersOf(type)[index], overloads));
}

function fits({ word, inner }: TypePattern, type: IrType, overloads: readonly IrType[]): boolean {
  const number = Number(word.slice(1));
  if (word === '?') return true;
  if (Number.isNaN(number) || word[0] === 'i') return type.text === word;
  const overload = overloads[number] as IrType | undefined;
  const holds = (): boolean => inner.every((pattern, index) => fits(pattern, membersOf(type)[index], overloads));
  switch (word[0]) {
    case 'v':
    case 's':
      return type.kind === (word[0] === 'v' ? 'vector' : 'struct') && memberCount(type) === number && holds();
    case 'p':
      return type.kind === 'pointer' && type.addressSpace === number;
    case 'I':
    case 'F':
      return scalarOf(type).kind === (word[0] === 'I' ? 'integer' : 'float');
    case 'V':
    case 'P':
      return type.kind === (word[0] === 'V' ? 'vector' : 'pointer');
    case 'M':
      return !overload || type === overload;
    case 'E':
      return !overload || type === scalarOf(overload);
    case 'W':
      return !overload || (memberCount(type) === memberCount(overload) && holds());
    default:
      return true;
  }
}

function describe({ word, inner }: TypePattern, overloads: readonly IrType[]): string {
  const number = Number(word.slice(1));
  if (Number.isNaN(number) || word[0] === 'i') return word;
  const parts = inner.map((pattern) => describe(pattern, overloads)).join(', ');
  const overload = overloads[number] as IrType | undefined;
  if (word[0] === 'v') return `<${number} x ${parts}>`;
  if (word[0] === 's') return `{ ${parts} }`;
  if (word[0] === 'p') return number ? `ptr addrspace(${number})` : 'ptr';
  if (word[0] === 'W') return overload?.kind === 'vector' ? `<${overload.length} x ${parts}>` : parts;
  return OVERLOAD_NAMES[word[0]] ?? (overload && (word[0] === 'E' ? scalarOf(overload) : overload).text) ?? 'any type';
}
