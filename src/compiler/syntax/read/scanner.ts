import type { Span } from '../../mir/instruction.ts';
import { ReadError, quote } from '../diagnostics.ts';
import { LIMITS, pastLimit } from '../limits.ts';

const TAB = 9;
const NEWLINE = 10;
const RETURN = 13;
const SPACE = 32;
const SLASH = 47;
const ZERO = 48;
const SEMICOLON = 59;

const DIGIT = 1;
/** May be in a register's name. */
const NAME = 2;
/** May be in a keyword, a label or an IR name. */
const WORD = 4;

const CLASSES = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (/\d/.test(character)) return DIGIT | NAME | WORD;
  if (/[\w$-]/.test(character)) return NAME | WORD;
  return character === '.' ? WORD : 0;
});

const CLOSERS: Readonly<Record<string, string>> = { '(': ')', '<': '>', '`': '`', '"': '"' };

/**
 * Reads a body in place, a line at a time, without making tokens. Methods that take something also skip the blanks
 * and comments after it, unless they say otherwise.
 */
export class Scanner {
  /** Where the last thing taken ends, before the blanks. */
  takenEnd: number;
  private lineStart: number;

  constructor(
    readonly text: string,
    public position: number,
    public line: number,
  ) {
    this.lineStart = this.takenEnd = position;
  }

  /** The next character. The end of the text reads as the end of a line. */
  get next(): string {
    return this.position < this.text.length ? this.text[this.position] : '\n';
  }

  get isAtLineEnd(): boolean {
    return this.codeAt(this.position) === NEWLINE;
  }

  get isAtDigit(): boolean {
    return this.is(DIGIT, this.position);
  }

  get isAtInteger(): boolean {
    return this.isAtDigit || (this.next === '-' && this.is(DIGIT, this.position + 1));
  }

  isAt(prefix: string): boolean {
    return this.codeAt(this.position) === prefix.charCodeAt(0) && this.text.startsWith(prefix, this.position);
  }

  nextLine(): void {
    const end = this.isAtLineEnd ? this.position : this.lineEnd();
    this.position = this.lineStart = end + 1;
    this.line++;
  }

  skipBlanks(): void {
    this.takenEnd = this.position;
    for (let code; (code = this.codeAt(this.position)) <= SPACE || code === SEMICOLON || code === SLASH;) {
      if (code === SPACE || code === TAB || code === RETURN) this.position++;
      else if (code === SEMICOLON) this.position = this.lineEnd();
      else if (code === SLASH && this.isAt('/*')) this.skipComment();
      else return;
    }
  }

  take(prefix: string): boolean {
    if (!this.takeJoined(prefix)) return false;
    this.skipBlanks();
    return true;
  }

  /** Takes a prefix that the next thing must follow at once. */
  takeJoined(prefix: string): boolean {
    if (this.codeAt(this.position) !== prefix.charCodeAt(0) || (prefix.length > 1 && !this.isAt(prefix))) return false;
    this.position += prefix.length;
    return true;
  }

  takeKeyword(keyword: string): boolean {
    return this.isAt(keyword) && !this.is(WORD, this.position + keyword.length) && this.take(keyword);
  }

  expect(prefix: string): void {
    if (!this.take(prefix)) throw this.expected(`'${prefix}'`);
  }

  /** The next word, or '', left in place. */
  peekWord(): string {
    return this.text.slice(this.position, this.endOfRun(WORD));
  }

  word(): string {
    return this.takeTo(this.endOfRun(WORD));
  }

  /** Like a word, but it ends at a dot. */
  name(): string {
    return this.takeTo(this.endOfRun(NAME));
  }

  /** A word or a quoted string, spelt as llc prints it: with quotes only where it needs them. */
  symbol(): string {
    if (this.next !== '"') return this.word();
    const quoted = this.enclosed();
    return /^"[a-z_.-][\w.-]*"$/i.test(quoted) ? quoted.slice(1, -1) : quoted;
  }

  /** An unsigned number of up to `limit`. */
  count(what: string, limit: number = LIMITS.number): number {
    const start = this.position;
    let value = 0;
    for (let digit; (digit = this.codeAt(this.position) - ZERO) >= 0 && digit <= 9; this.position++)
      value = value * 10 + digit;
    if (this.position === start) throw this.expected(what);
    this.skipBlanks();
    if (value > limit) throw this.errorFrom(start, pastLimit(`large for ${what}`, limit));
    return value;
  }

  integer(): bigint {
    const start = this.position;
    if (!this.isAtInteger) throw this.expected('an integer');
    this.position++;
    const digits = this.text.slice(start, (this.position = this.endOfRun(DIGIT)));
    this.skipBlanks();
    if (digits.length > LIMITS.digits) throw this.errorFrom(start, pastLimit('many digits', LIMITS.digits));
    return BigInt(digits.length < 16 ? Number(digits) : digits);
  }

  /** What a sticky pattern matches here. */
  match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.position;
    return pattern.test(this.text) ? this.takeTo(pattern.lastIndex) : undefined;
  }

  /** From the bracket or quote here to its partner on the same line, both included. */
  enclosed(): string {
    const { text, next: opener } = this;
    const closer = CLOSERS[opener];
    if (!closer) throw this.expected("'('");
    let depth = 1;
    let isQuoted = false;
    for (let end = this.position + 1; end < text.length && text.charCodeAt(end) !== NEWLINE; end++) {
      if (text[end] === '"' && opener !== '"') isQuoted = !isQuoted;
      else if (isQuoted) continue;
      else if (text[end] === closer && --depth === 0) return this.takeTo(end + 1);
      else if (text[end] === opener) depth++;
    }
    throw new ReadError(`this ${opener} has no closing ${closer}`, this.span(this.position, this.position + 1));
  }

  span(start: number, end = this.takenEnd): Span {
    return { line: this.line, column: start - this.lineStart + 1, endColumn: end - this.lineStart + 1 };
  }

  textFrom(start: number): string {
    return this.text.slice(start, this.takenEnd);
  }

  errorFrom(start: number, message: string): ReadError {
    return new ReadError(message, this.span(start));
  }

  expected(what: string, fix?: string): ReadError {
    if (this.next === '#')
      return new ReadError("in a body, a comment starts with ';'", this.span(this.position, this.position + 1));
    const found = this.isAtLineEnd ? '' : this.peekWord() || this.next;
    const message = `expected ${what}, but ${found ? `found ${quote(found)}` : 'the line ends'}`;
    const start = found ? this.position : Math.max(this.lineStart, this.takenEnd - 1);
    const insertion = fix ? { title: `Insert '${fix}'`, span: this.span(this.takenEnd), text: fix } : undefined;
    return new ReadError(message, this.span(start, start + (found.length || 1)), insertion);
  }

  private codeAt(position: number): number {
    return position < this.text.length ? this.text.charCodeAt(position) : NEWLINE;
  }

  private is(kind: number, position: number): boolean {
    const code = this.codeAt(position);
    return code < 128 && (CLASSES[code] & kind) !== 0;
  }

  private endOfRun(kind: number): number {
    let end = this.position;
    while (this.is(kind, end)) end++;
    return end;
  }

  private takeTo(end: number): string {
    const taken = this.text.slice(this.position, end);
    this.position = end;
    this.skipBlanks();
    return taken;
  }

  private lineEnd(): number {
    const end = this.text.indexOf('\n', this.position);
    return end < 0 ? this.text.length : end;
  }

  private skipComment(): void {
    const start = this.position;
    while (!this.isAtLineEnd && !this.isAt('*/')) this.position++;
    if (!this.takeJoined('*/')) throw new ReadError('this /* has no closing */', this.span(start, start + 2));
  }
}
