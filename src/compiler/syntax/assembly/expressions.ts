// The arithmetic in which llc states what a function and its callees use.

type Operator = (values: number[]) => number;

const FUNCTIONS = new Map<string, Operator>([
  ['max', (values) => values.reduce((a, b) => Math.max(a, b), 0)],
  ['or', (values) => values.reduce((a, b) => a | b, 0)],
  // It is more than this where AGPRs share the file, which the count of waves works out for itself.
  ['totalnumvgprs', ([agprs, vgprs]) => Math.max(agprs, vgprs)],
]);

const TOKEN = /0x[\da-f]+|"[^"]*"|[\w.$]+|\S/gi;
const DEEPEST = 200;

/** The symbols that `.set` defines. */
export class Symbols {
  private readonly texts = new Map<string, string>();
  private readonly values = new Map<string, number>();
  private depth = 0;

  define(name: string, text: string): void {
    this.texts.set(name, text);
  }

  /** Undefined for a symbol that the text lacks, or that takes more than sums and llc's plainest functions. */
  valueOf(name: string): number | undefined {
    const text = this.texts.get(name);
    if (text !== undefined && !this.values.has(name)) {
      this.values.set(name, NaN);
      this.values.set(name, this.evaluate(text) ?? NaN);
    }
    const value = this.values.get(name);
    return Number.isNaN(value) ? undefined : value;
  }

  evaluate(text: string): number | undefined {
    const tokens = (text.match(TOKEN) ?? []).reverse();
    const value = this.sum(tokens);
    return tokens.length === 0 && Number.isSafeInteger(value) ? value : undefined;
  }

  private sum(tokens: string[]): number {
    if (this.depth === DEEPEST) return NaN;
    this.depth++;
    let value = this.term(tokens);
    while (take(tokens, '+')) value += this.term(tokens);
    this.depth--;
    return value;
  }

  private term(tokens: string[]): number {
    const word = tokens.at(-1) === '(' ? '' : (tokens.pop() ?? '');
    if (!take(tokens, '(')) return /^\d/.test(word) ? Number(word) : (this.valueOf(word.replaceAll('"', '')) ?? NaN);
    const values: number[] = [];
    do values.push(this.sum(tokens));
    while (take(tokens, ','));
    if (!take(tokens, ')') || values.some(Number.isNaN)) return NaN;
    return word ? (FUNCTIONS.get(word)?.(values) ?? NaN) : values[0];
  }
}

function take(tokens: string[], wanted: string): boolean {
  return tokens.at(-1) === wanted && tokens.pop() !== undefined;
}
