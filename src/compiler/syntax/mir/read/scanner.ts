import type { Span } from '../../../mir/instruction.ts';
import { ReadError, quote } from '../../diagnostics.ts';
import { LIMITS, pastLimit } from '../../limits.ts';

const TAB = 9;
const NEWLINE = 10;
const RETURN = 13;
const SPACE = 32;
const ZERO = 48;
const SEMICOLON = 59;

const DIGIT = 1;
/** May be in a register's name. */
const NAME = 2;
/** May be in a keyword, a label or an IR name. */
const WORD = 4;
const LOWER_CASE = 8;
/** A blank other than a space, or what may start a comment. */
const RARE_BLANK = 16;

const CLASSES = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (/\d/.test(character)) return DIGIT | NAME | WORD;
  if (/[a-z]/.test(character)) return LOWER_CASE | NAME | WORD;
  if (/[\w$-]/.test(character)) return NAME | WORD;
  if (/[\t\r;/]/.test(character)) return RARE_BLANK;
  return character === '.' ? WORD : 0;
});

function isIn(kind: number, code: number): boolean {
  return code < CLASSES.length && (CLASSES[code] & kind) !== 0;
}

export const WORD_HASHES = 1024;

const CLOSERS: Readonly<Record<string, string>> = { '(': ')', '<': '>', '`': '`', '"': '"' };

/**
 * Reads a body in place, a line at a time, without making tokens. Methods that take something also skip the blanks
 * and comments after it, unless they say otherwise.
 */
export class Scanner {
  /** Where the last thing taken ends, before the blanks. */
  takenEnd: number;
  private lineStart: number;
  private offset = 0;
  /** The character at the position. Most are asked for several times, and a string is slow to index. */
  private code = NEWLINE;

  constructor(
    readonly text: string,
    start: number,
    public line: number,
  ) {
    this.position = this.lineStart = this.takenEnd = start;
  }

  get position(): number {
    return this.offset;
  }

  set position(offset: number) {
    this.offset = offset;
    this.code = this.codeAt(offset);
  }

  /** The next character. The end of the text reads as the end of a line. */
  get next(): string {
    return String.fromCharCode(this.code);
  }

  get isAtLineEnd(): boolean {
    return this.code === NEWLINE;
  }

  get isAtLowerCase(): boolean {
    return isIn(LOWER_CASE, this.code);
  }

  get isAtDigit(): boolean {
    return isIn(DIGIT, this.code);
  }

  get isAtNumberedRegister(): boolean {
    return this.next === '%' && this.is(DIGIT, this.position + 1);
  }

  get isAtInteger(): boolean {
    return this.isAtDigit || (this.next === '-' && this.is(DIGIT, this.position + 1));
  }

  isAt(prefix: string): boolean {
    return this.code === prefix.charCodeAt(0) && (prefix.length === 1 || this.text.startsWith(prefix, this.position));
  }

  nextLine(): void {
    const end = this.isAtLineEnd ? this.position : this.lineEnd();
    this.position = this.lineStart = end + 1;
    this.line++;
  }

  skipBlanks(): void {
    this.takenEnd = this.position;
    while (this.code === SPACE) this.position++;
    if (isIn(RARE_BLANK, this.code)) this.skipRareBlanks();
  }

  take(prefix: string): boolean {
    if (!this.takeJoined(prefix)) return false;
    this.skipBlanks();
    return true;
  }

  /** Takes a prefix that the next thing must follow at once. */
  takeJoined(prefix: string): boolean {
    if (!this.isAt(prefix)) return false;
    this.position += prefix.length;
    return true;
  }

  takeKeyword(keyword: string): boolean {
    if (!this.isAt(keyword) || this.is(WORD, this.position + keyword.length)) return false;
    this.position += keyword.length;
    this.skipBlanks();
    return true;
  }

  expect(prefix: string): void {
    if (!this.take(prefix)) throw this.expected(`'${prefix}'`);
  }

  /** The next word, or '', left in place. */
  peekWord(): string {
    return this.text.slice(this.position, this.endOfRun(WORD));
  }

  /** The rest of the line, left in place, or '' if it has more than `limit` characters. */
  peekLine(limit: number): string {
    const { position } = this;
    for (let end = position; end <= position + limit; end++) {
      if (this.codeAt(end) === NEWLINE) return this.text.slice(position, end);
    }
    return '';
  }

  /** A number below `WORD_HASHES` that depends on the next word alone, which is left in place. */
  hashWord(): number {
    let hash = 0;
    for (let end = this.position, { code } = this; isIn(WORD, code); code = this.codeAt(++end))
      hash = (hash * 31 + code) & (WORD_HASHES - 1);
    return hash;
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
    for (let digit; (digit = this.code - ZERO) >= 0 && digit <= 9; this.position++) value = value * 10 + digit;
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
    return isIn(kind, this.codeAt(position));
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

  private skipRareBlanks(): void {
    for (;;) {
      const { code } = this;
      if (code === SPACE || code === TAB || code === RETURN) this.position++;
      else if (code === SEMICOLON) this.position = this.lineEnd();
      else if (this.isAt('/*')) this.skipComment();
      else return;
    }
  }

  private skipComment(): void {
    const start = this.position;
    while (!this.isAtLineEnd && !this.isAt('*/')) this.position++;
    if (!this.takeJoined('*/')) throw new ReadError('this /* has no closing */', this.span(start, start + 2));
  }
}
