// The MIR that CHECK lines spell out. `[[SUM:%[0-9]+]]` and `[[SUM]]` are both `%SUM`.
import { isCode } from '../paste/code.ts';
import type { Line } from '../paste/lines.ts';
import type { Directive, Piece } from './directives.ts';

export interface DescribedLine extends Line {
  /** A pattern stands for some of it, and is left as it was written. */
  readonly isVague: boolean;
}

/** These match nothing that shows. */
const INVISIBLE = /^(?:\^? *\$?|\[\[:space:\]\][*+]?)$/;
const NUMBER = /^(?:\[0-9\]|\[\[:digit:\]\])[+*]$/;
const REGISTER = /^%(?:\[[\w:[\]-]+\][+*]|\.[+*])$/;
const RESULTS = /^(.*?) = /;

/** `aliases` gives the variable that a number such as `%5` stands for. */
export function describedLines(
  directives: readonly Directive[],
  aliases?: ReadonlyMap<string, string>,
): DescribedLine[] {
  const speller = new Speller();
  const lines: DescribedLine[] = [];
  for (const { kind, pieces, origin } of directives) {
    if (kind === 'NOT' || kind === 'EMPTY') continue;
    const { text, isVague } = speller.spell(pieces);
    const last = kind === 'SAME' ? lines.pop() : undefined;
    const line = last
      ? { ...last, text: `${last.text} ${text}`, isVague: last.isVague || isVague }
      : { text, isVague, number: origin.number, shift: undefined };
    const count = Math.min(Number(/^COUNT-(\d+)/.exec(kind)?.[1] ?? 1), MOST_REPEATS);
    for (let turn = 0; turn < count; turn++) lines.push(line);
  }
  const code = lines.filter(isCode);
  const names = new Map([...forwardNames(code), ...(aliases ?? [])]);
  return code.map((line) => ({ ...line, text: line.text.replace(/%\d+\b/g, (name) => names.get(name) ?? name) }));
}

const MOST_REPEATS = 256;

class Speller {
  /** What each variable is written as, without a `%` that stands before its brackets. */
  private readonly spellings = new Map<string, string>();
  private unnamed = 0;

  spell(pieces: readonly Piece[]): { text: string; isVague: boolean } {
    let [text, isVague] = ['', false];
    for (const piece of pieces) {
      const spelt = this.spellingOf(piece, text);
      isVague ||= spelt === undefined;
      text +=
        spelt ?? ('name' in piece ? `[[${piece.name}]]` : piece.kind === 'regex' ? `{{${piece.text}}}` : piece.text);
    }
    return { text: text.trim(), isVague };
  }

  private spellingOf(piece: Piece, before: string): string | undefined {
    if (piece.kind === 'text') return piece.text;
    if (piece.kind === 'numeric') return undefined;
    // A paste may start below a variable's definition. It is most often a register.
    if (piece.kind === 'use') {
      if (this.spellings.has(piece.name)) return this.spellings.get(piece.name) || undefined;
      return /[\w.$]$/.test(before) ? undefined : `${before.endsWith('%') ? '' : '%'}${bareName(piece.name)}`;
    }
    const { kind, text } = piece;
    if (kind === 'regex' && INVISIBLE.test(text)) return text.includes('space') ? ' ' : '';
    if (kind === 'regex' && /^\\[[{]$/.test(text)) return text[1];
    if (kind === 'regex' && NUMBER.test(text) && before.endsWith('!')) return '0';
    const isRegister = REGISTER.test(text) || (before.endsWith('%') && NUMBER.test(text));
    const name = kind === 'definition' ? bareName(piece.name) : `any${++this.unnamed}`;
    const spelt = isRegister ? `${text[0] === '%' ? '%' : ''}${name}` : /^[\w$%]+$/.test(text) ? text : undefined;
    if (kind === 'definition') this.spellings.set(piece.name, spelt ?? '');
    return spelt;
  }
}

const bareName = (variable: string): string => variable.replace('$', '');

const registersIn = (text: string): string[] => text.match(/%(?!(?:bb|ir|subreg|stack|fixed|const|jump)\b)\w+/g) ?? [];

/** The registers that some line reads by number, and that no line defines. */
export function undefinedNumbers(lines: readonly Line[]): string[] {
  const defined = new Set(lines.flatMap(({ text }) => registersIn(RESULTS.exec(text)?.[1] ?? '')));
  const read = lines.flatMap(({ text }) => registersIn(text.replace(/\bundef %\d+/g, '')));
  return [...new Set(read)].filter((name) => /^%\d+$/.test(name) && !defined.has(name));
}

/**
 * LLVM's script leaves a phi's operand as a number if its definition comes later, and there gives it a variable. If one
 * such number and one variable that nothing uses are all there is, they are the same.
 */
function forwardNames(lines: readonly Line[]): [string, string][] {
  const numbers = undefinedNumbers(lines);
  if (numbers.length !== 1) return [];
  const use = lines.findIndex(({ text }) => registersIn(text).includes(numbers[0]));
  const read = new Set(lines.flatMap(({ text }) => registersIn(text.replace(RESULTS, ''))));
  const unused = lines
    .slice(use)
    .flatMap(({ text }) => registersIn(RESULTS.exec(text)?.[1].replace(/\bdead %\w+/g, '') ?? ''))
    .filter((name) => !read.has(name));
  return unused.length === 1 && /\b(?:G_)?PHI /.test(lines[use].text) ? [[numbers[0], unused[0]]] : [];
}
