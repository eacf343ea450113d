import type { Span } from '../../mir/instruction.ts';
import { ReadError, quote, unknownName } from '../diagnostics.ts';
import { LIMITS, pastLimit } from '../limits.ts';

/** `word` covers keywords and numbers, `hash` is `#0` or `#dbg_value`, and `mark` is any other single character. */
export type TokenKind =
  'word' | 'label' | 'string' | 'local' | 'global' | 'comdat' | 'metadata' | 'hash' | 'mark' | 'end';

const SIGILS: Readonly<Record<string, TokenKind>> = {
  '%': 'local',
  '@': 'global',
  $: 'comdat',
  '!': 'metadata',
  '#': 'hash',
};
const IS_IN_WORD = Uint8Array.from({ length: 128 }, (_, code) => Number(/[-+\w$.\\]/.test(String.fromCharCode(code))));
const [NEWLINE, SPACE, QUOTE, SLASH, COLON, SEMICOLON] = [...'\n "/:;'].map((mark) => mark.charCodeAt(0));
const BYTE_ORDER_MARK = 0xfeff;
const NO_BREAK_SPACE = 0xa0;

/** Splits LLVM IR into tokens as they are asked for. Its fields describe the next token, which is not yet taken. */
export class Lexer {
  kind: TokenKind = 'end';
  /** As written, with its sigil, quotes or colon. */
  text = '';
  line = 1;
  column = 1;
  isAfterComma = false;
  private position = 0;
  private positionLine = 1;
  private lineStart = 0;
  private previous = { line: 0, column: 1, endColumn: 1 };
  private depth = 0;

  constructor(private readonly source: string) {
    this.scan();
  }

  get span(): Span {
    return { line: this.line, column: this.column, endColumn: this.column + this.text.length };
  }

  get previousSpan(): Span {
    return { ...this.previous, line: this.previous.line || 1 };
  }

  get isAtLineStart(): boolean {
    return this.line > this.previous.line;
  }

  /** These are methods so that the type checker forgets their answers. */
  is(text: string): boolean {
    return this.text === text;
  }

  isAt(kind: TokenKind): boolean {
    return this.kind === kind;
  }

  /** Takes the next token, and gives its text. */
  advance(): string {
    const { text, previous } = this;
    if (this.kind === 'end') return text;
    this.isAfterComma = text === ',';
    previous.line = this.line;
    previous.column = this.column;
    previous.endColumn = this.column + text.length;
    this.scan();
    return text;
  }

  take(text: string): boolean {
    if (this.text !== text) return false;
    this.advance();
    return true;
  }

  expect(text: string): void {
    if (!this.take(text)) throw this.unexpected(`'${text}'`);
  }

  /** `what` names it in an error. */
  expectKind(kind: TokenKind, what: string): string {
    if (this.kind !== kind) throw this.unexpected(what);
    return this.advance();
  }

  expectOneOf(known: ReadonlySet<string>, what: string): string {
    if (known.has(this.text)) return this.advance();
    throw this.kind === 'word' ? unknownName(what, this.text, known, this.span) : this.unexpected(`the ${what}`);
  }

  expectCount(what: string, limit: number = LIMITS.number): number {
    if (!/^\d+$/.test(this.text)) throw this.unexpected(what);
    if (Number(this.text) > limit) throw new ReadError(pastLimit(`high for ${what}`, limit), this.span);
    return Number(this.advance());
  }

  /** Items between commas, up to and including `closer`. */
  list<Item>(closer: string, readItem: () => Item, limit: number = LIMITS.operands): Item[] {
    const items: Item[] = [];
    if (this.take(closer)) return items;
    do {
      if (items.length >= limit) throw new ReadError(pastLimit('many items in a list', limit), this.span);
      items.push(readItem());
    } while (this.take(','));
    if (!this.take(closer)) throw this.unexpected(`',' or '${closer}'`);
    return items;
  }

  /** Every recursion goes through here, so that no input can exhaust the stack. */
  nested<Result>(read: () => Result): Result {
    if (this.depth >= LIMITS.nesting) throw new ReadError(pastLimit('deeply nested', LIMITS.nesting), this.span);
    this.depth++;
    try {
      return read();
    } finally {
      this.depth--;
    }
  }

  /** Takes `(…)`, and gives what is inside as LLVM would space it. */
  parenthesized(): string {
    this.expect('(');
    let [text, depth, isOpen] = ['', 1, true];
    while ((depth += Number(this.is('(')) - Number(this.is(')'))) > 0) {
      if (this.kind === 'end' || this.is('define')) throw this.unexpected("')'");
      const token = this.advance();
      text += isOpen || token === ',' || token === ')' ? token : ` ${token}`;
      isOpen = token === '(';
    }
    this.advance();
    return text;
  }

  /** From `start` to the last token taken, or just `start` if that is on another line. */
  spanFrom(start: Span): Span {
    return start.line === this.previous.line ? { ...start, endColumn: this.previous.endColumn } : start;
  }

  unexpected(expected: string): ReadError {
    if (this.kind === 'end') return new ReadError(`expected ${expected}, but the text ends here`, this.previousSpan);
    if (this.is('"')) return new ReadError('this quote is never closed', this.span);
    return new ReadError(`expected ${expected}, but found ${quote(this.text.split('\n', 1)[0])}`, this.span);
  }

  private scan(): void {
    const { source } = this;
    const start = this.skipBlanks();
    this.line = this.positionLine;
    this.column = start - this.lineStart + 1;
    let end = start;
    if (start >= source.length) this.kind = 'end';
    else {
      const sigil = SIGILS[source[start]] as TokenKind | undefined;
      const body = sigil ? start + 1 : start;
      const isQuoted = source.charCodeAt(body) === QUOTE && sigil !== 'metadata';
      end = body;
      if (isQuoted) end = this.skipTo('"', body + 1) ?? body;
      else while (IS_IN_WORD[source.charCodeAt(end)] === 1) end++;

      if (end === body) {
        this.kind = 'mark';
        end = start + (source.codePointAt(start)! > 0xffff ? 2 : 1);
      } else if (source.charCodeAt(end) === COLON && (!sigil || sigil === 'comdat')) {
        this.kind = 'label';
        end++;
      } else this.kind = sigil ?? (isQuoted ? 'string' : 'word');
    }
    this.text = source.slice(start, end);
    this.position = end;
  }

  private skipBlanks(): number {
    const { source } = this;
    for (let at = this.position; ;) {
      const code = source.charCodeAt(at);
      if (code === NEWLINE) {
        this.lineStart = ++at;
        this.positionLine++;
      } else if (code <= SPACE || code === BYTE_ORDER_MARK || code === NO_BREAK_SPACE) at++;
      else if (code === SEMICOLON) {
        const end = source.indexOf('\n', at);
        at = end < 0 ? source.length : end;
      } else if (code === SLASH && source[at + 1] === '*') at = this.skipTo('*/', at + 2) ?? source.length;
      else return at;
    }
  }

  /** The place just after the next `closer`, with the lines on the way counted. */
  private skipTo(closer: string, from: number): number | undefined {
    const end = this.source.indexOf(closer, from);
    for (let at = from; at < end; at++) {
      if (this.source.charCodeAt(at) !== NEWLINE) continue;
      this.lineStart = at + 1;
      this.positionLine++;
    }
    return end < 0 ? undefined : end + closer.length;
  }
}
