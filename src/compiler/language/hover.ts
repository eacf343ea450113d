// What to say about a place in one line of MIR. It needs no more than the line, so it works on broken files too.
import { opcodeInfo } from '../target/opcodes.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { describeGenericOpcode } from './glossary/generic-opcodes.ts';
import { describeMachineOpcode } from './glossary/machine-opcodes.ts';
import { describeFloatLiteral, describeOperand } from './glossary/operands.ts';
import {
  describeAddressSpace,
  describePhysicalRegister,
  describePredicate,
  describeType,
  describeWord,
} from './glossary/words.ts';
import { codeOf } from './symbols.ts';

/** Plain text. */
export interface Note {
  readonly title: string;
  readonly text: string;
}

export interface Hover {
  /** Offsets in the line. */
  readonly from: number;
  readonly to: number;
  readonly notes: readonly Note[];
}

const WORD =
  /<\d+ x \w+>|addrspace[ (]\d+\)?|(?:int|float)pred\(\w+\)|@[\w.]+|\b[sva]\[\d+:\d+\]|(?<=%subreg\.)\w+|%(?!subreg)[\w-]+|\$?[\w-]+/g;
const OPCODE = /(?<![%@.\w])[A-Z][A-Z0-9_]\w*/;

export function describeOpcode(name: string): string | undefined {
  return describeGenericOpcode(name) ?? describeMachineOpcode(name);
}

function describeToken(token: string): string | undefined {
  const [, kind, predicate] = /^(int|float)pred\((\w+)/.exec(token) ?? [];
  if (kind) return describePredicate(predicate, kind === 'float');
  if (token.startsWith('addrspace')) return describeAddressSpace(Number(/\d+/.exec(token)?.[0] ?? 0));
  if (token.startsWith('@')) return describeGenericOpcode(token.slice(1));
  if (token.startsWith('$')) return describePhysicalRegister(token);
  return describeOpcode(token) ?? describeType(token) ?? describeWord(token) ?? describeFloatLiteral(token);
}

/** Splits at the commas that are outside brackets. */
function operandRanges(code: string, from: number, to: number): { from: number; to: number }[] {
  const ranges: { from: number; to: number }[] = [];
  let depth = 0;
  for (let index = from; index <= to; index++) {
    depth += Number('(<'.includes(code[index])) - Number(')>'.includes(code[index]));
    if (index < to && (code[index] !== ',' || depth > 0)) continue;
    if (code.slice(from, index).trim()) ranges.push({ from, to: index });
    from = index + 1;
  }
  return ranges;
}

function operandNote(code: string, offset: number, target: Subtarget): Note | undefined {
  const opcode = OPCODE.exec(code);
  if (!opcode || !opcodeInfo(opcode[0])) return undefined;
  const results = operandRanges(code, 0, Math.max(0, code.lastIndexOf('=', opcode.index)));
  const end = code.includes('::') ? code.indexOf('::') : code.length;
  const ranges = [...results, ...operandRanges(code, opcode.index + opcode[0].length, end)];
  const index = ranges.findIndex(({ from, to }) => from <= offset && offset < to);
  if (index < 0) return undefined;
  const text = code.slice(ranges[index].from, ranges[index].to).trim();
  const intrinsic = /intrinsic\(@([\w.]+)/.exec(code)?.[1];
  if (text.startsWith('implicit')) return undefined;
  return describeOperand({ opcode: opcode[0], intrinsic, index, defCount: results.length, text }, target);
}

function signatureNote(opcode: string): Note | undefined {
  const names = opcodeInfo(opcode)?.operands.flatMap(({ name }) => name ?? []) ?? [];
  return names.length > 0 ? { title: 'Operands', text: names.join(', ') } : undefined;
}

/** With `hasShortNames`, `s4` is a register as the lists show it; elsewhere it is a type. */
export function hoverAt(line: string, offset: number, target: Subtarget, hasShortNames = false): Hover | undefined {
  const code = codeOf(line);
  const word = [...code.matchAll(WORD)].find(({ 0: text, index }) => index <= offset && offset < index + text.length);
  if (!word) return undefined;
  const { 0: token, index: from } = word;
  const isShortName = hasShortNames && /^[sva][[\d]/.test(token) && code[from - 1] !== '(';
  const text = isShortName ? describePhysicalRegister(token) : describeToken(token);
  const notes = [text ? { title: token, text } : undefined, signatureNote(token), operandNote(code, offset, target)];
  const found = notes.filter((note) => note !== undefined);
  return found.length > 0 ? { from, to: from + token.length, notes: found } : undefined;
}
