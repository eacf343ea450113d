import type { Span } from '../../mir/instruction.ts';
import { ReadError, quote } from '../diagnostics.ts';

/** Valid IR, as far as the reader can tell, that it does not model. The message is a noun phrase. */
export class UnmodelledIr extends Error {}

export interface Token {
  /** Empty at the end of the text. */
  readonly text: string;
  readonly span: Span;
}

const BLANKS = /(?:[^\S\n]+|;[^\n]*)*/y;
const TOKEN = /[%@!$]?"[^"\n]*"|-?\d+\.\d*(?:[eE][-+]?\d+)?|[%@!#]?[-\w$.]+|[^]/uy;
const GLOBAL_AHEAD = /([^@\n]*)(@(?:[-\w$.]+|"[^"\n]*"))/y;

/** Splits LLVM IR into tokens as they are asked for. */
export class Tokens {
  next: Token;
  previous: Token;
  private position = 0;
  private line = 1;
  private lineStart = 0;

  constructor(private readonly source: string) {
    this.previous = this.next = this.scan();
  }

  get isAtEnd(): boolean {
    return this.next.text === '';
  }

  get isAtLineStart(): boolean {
    return this.isAtEnd || this.next.span.line > this.previous.span.line;
  }

  get isAtLabel(): boolean {
    return this.source[this.position] === ':';
  }

  /** Looks ahead for the first global name on this line, which comes without its `@` and quotes. */
  nameOnLine(): { name: string; span: Span } {
    GLOBAL_AHEAD.lastIndex = this.lineStart;
    const [, before, spelling] = GLOBAL_AHEAD.exec(this.source) ?? [];
    if (!spelling) throw new ReadError("a function needs a name that starts with '@'", this.previous.span);
    const column = before.length + 1;
    const span = { line: this.line, column, endColumn: column + spelling.length };
    return { name: spelling.slice(1).replaceAll('"', ''), span };
  }

  advance(): Token {
    this.previous = this.next;
    this.next = this.scan();
    return this.previous;
  }

  take(text: string): boolean {
    if (this.next.text !== text) return false;
    this.advance();
    return true;
  }

  expect(text: string): void {
    if (!this.take(text)) throw this.unexpected(`'${text}'`);
  }

  /** Takes a token that fits the pattern; `what` names it in the error otherwise. */
  expectMatch(pattern: RegExp, what: string): Token {
    if (!pattern.test(this.next.text)) throw this.unexpected(what);
    return this.advance();
  }

  expectCount(what: string): number {
    return Number(this.expectMatch(/^\d{1,10}$/, what).text);
  }

  /** Items between commas, up to and including `closer`. */
  list<Item>(closer: string, readItem: () => Item): Item[] {
    const items: Item[] = [];
    if (this.take(closer)) return items;
    do items.push(readItem());
    while (this.take(','));
    if (!this.take(closer)) throw this.unexpected(`',' or '${closer}'`);
    return items;
  }

  /** From the start of `first` to the last token taken, or to the end of `first` if that is on another line. */
  spanFrom({ span }: Token): Span {
    return span.line === this.previous.span.line ? { ...span, endColumn: this.previous.span.endColumn } : span;
  }

  unexpected(expected: string): ReadError {
    if (this.isAtEnd) return new ReadError(`expected ${expected}, but the text ends here`, this.previous.span);
    return new ReadError(`expected ${expected}, but found ${quote(this.next.text)}`, this.next.span);
  }

  private scan(): Token {
    for (;;) {
      BLANKS.lastIndex = this.position;
      this.position += BLANKS.exec(this.source)![0].length;
      if (this.source[this.position] !== '\n') break;
      this.lineStart = ++this.position;
      this.line++;
    }
    TOKEN.lastIndex = this.position;
    const text = TOKEN.exec(this.source)?.[0] ?? '';
    const column = this.position - this.lineStart + 1;
    this.position += text.length;
    return { text, span: { line: this.line, column, endColumn: column + text.length } };
  }
}
