import type { Span } from '../../mir/instruction.ts';
import type { Diagnostic } from '../diagnostics.ts';

/** A line on its way from the paste to clean MIR. Edits within it keep every column, by leaving blanks. */
export interface Line {
  readonly text: string;
  /** Its line in the paste. */
  readonly number: number;
  /** Add this to a column of `text` to get the column in the paste. Undefined for a line that we made up. */
  readonly shift: number | undefined;
}

// eslint-disable-next-line no-control-regex -- A terminal's colours start with the escape character.
const COLOUR_CODE = /\x1b\[[\d;]{0,40}[mK]/g;

export function withoutColours(text: string): string {
  return text.replace(COLOUR_CODE, '');
}

/** Every replacement is one character for one, but for colour codes and the byte order mark, which take no room. */
export function plainLines(pasted: string): Line[] {
  const plain = withoutColours(pasted)
    .replace(/^\uFEFF/, '')
    .replace(/(?! )[\t\p{Zs}\u200B\u2060\uFEFF]/gu, ' ')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"');
  return plain.split(/\r\n?|\n/).map((text, index) => ({ text: text.trimEnd(), number: index + 1, shift: 0 }));
}

export function withoutPrefix(line: Line, length: number): Line {
  if (length === 0) return line;
  return { ...line, text: line.text.slice(length), shift: line.shift === undefined ? undefined : line.shift + length };
}

export function indented(line: Line): Line {
  return { ...line, text: `  ${line.text}`, shift: line.shift === undefined ? undefined : line.shift - 2 };
}

export function indentOf({ text }: Line): number {
  return text.length - text.trimStart().length;
}

/** Puts `replacement`, padded to the same width, in place of each match. */
export function overwritten(line: Line, pattern: RegExp, replacement = ''): Line {
  const text = line.text.replace(pattern, (found) => replacement.padEnd(found.length));
  return text === line.text ? line : { ...line, text };
}

/** Lines that the paste lacks. Messages about them point at `origin`. */
export function madeUp(origin: Line, texts: readonly string[]): Line[] {
  return texts.map((text) => ({ text, number: origin.number, shift: undefined }));
}

/** Where a stretch of `line` is in the paste. */
export function spanInPaste({ number, shift }: Line, column: number, endColumn: number): Span {
  if (shift === undefined) return { line: number, column: 1, endColumn: 1 };
  return { line: number, column: Math.max(column + shift, 1), endColumn: Math.max(endColumn + shift, 1) };
}

/** What was set aside or assumed. Each thing is said once, where it first applies. */
export class Notes {
  private readonly byMessage = new Map<string, Span>();

  add(line: Line, message: string): void {
    if (this.byMessage.has(message)) return;
    this.byMessage.set(message, spanInPaste(line, indentOf(line) + 1, line.text.length + 1));
  }

  get diagnostics(): Diagnostic[] {
    const notes = [...this.byMessage].map(([message, span]): Diagnostic => ({ severity: 'note', message, span }));
    return notes.sort((a, b) => a.span.line - b.span.line);
  }
}

export function spanOfMatch({ 0: found, index, input }: RegExpExecArray): Span {
  const before = input.slice(0, index);
  const column = index - before.lastIndexOf('\n');
  return { line: before.split('\n').length, column, endColumn: column + found.length };
}
