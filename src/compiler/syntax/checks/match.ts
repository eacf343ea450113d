// Does what FileCheck does with one function's lines, but for the numbers of virtual registers and metadata.
import type { Directive, Piece } from './directives.ts';

export interface Finding {
  readonly kind: 'fails' | 'unsupported';
  readonly directive: Directive;
  /** A phrase to follow "this line". */
  readonly reason: string;
}

class Found extends Error {
  constructor(readonly finding: Finding) {
    super(finding.reason);
  }
}

interface Match {
  readonly start: number;
  readonly end: number;
}

const POSIX_CLASSES: Readonly<Record<string, string | undefined>> = {
  space: '\\s',
  blank: ' \\t',
  digit: '0-9',
  xdigit: '0-9A-Fa-f',
  alpha: 'A-Za-z',
  alnum: 'A-Za-z0-9',
  upper: 'A-Z',
  lower: 'a-z',
};
const LONGEST_QUOTE = 160;

/** The first directive that fails or cannot be judged. Undefined if all of them match. */
export function firstFinding(directives: readonly Directive[], output: string): Finding | undefined {
  try {
    new Matcher(output.replace(/[ \t]+/g, ' ')).run(directives);
    return undefined;
  } catch (error) {
    if (error instanceof Found) return error.finding;
    throw error;
  }
}

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

class Matcher {
  private readonly variables = new Map<string, string>();
  private position = 0;
  /** Those that must not match between `position` and the next match. */
  private forbidden: Directive[] = [];

  constructor(private readonly text: string) {}

  run(directives: readonly Directive[]): void {
    for (let index = 0; index < directives.length;) {
      const directive = directives[index];
      const start = index++;
      if (directive.kind === 'NOT') this.forbidden.push(directive);
      else if (directive.kind !== 'DAG') this.inOrder(directive);
      else {
        while (directives[index]?.kind === 'DAG') index++;
        this.inAnyOrder(directives.slice(start, index));
      }
    }
    this.advance({ start: this.text.length, end: this.text.length });
  }

  private inOrder(directive: Directive): void {
    const { kind } = directive;
    const count = Number(/^COUNT-(\d+)/.exec(kind)?.[1] ?? 1);
    const first = this.required(directive, this.position);
    let { end } = first;
    for (let turn = 1; turn < Math.min(count, this.text.length); turn++) ({ end } = this.required(directive, end));
    const breaks = this.text.slice(this.position, first.start).split('\n').length - 1;
    if ((kind === 'NEXT' || kind === 'EMPTY') && breaks !== 1)
      this.fail(directive, `does not match ${this.nextLine()}`);
    if (kind === 'SAME' && breaks !== 0) this.fail(directive, 'does not match the rest of the line');
    this.advance({ start: first.start, end });
  }

  private inAnyOrder(group: readonly Directive[]): void {
    const taken: Match[] = [];
    for (const directive of group) {
      let match = this.required(directive, this.position);
      for (let clash; (clash = taken.find(({ start, end }) => start < match.end && match.start < end));)
        match = this.required(directive, clash.end);
      taken.push(match);
    }
    this.advance(taken.reduce((a, b) => ({ start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) })));
  }

  private advance({ start, end }: Match): void {
    for (const directive of this.forbidden) {
      const match = this.search(directive, this.position, start);
      if (match) this.fail(directive, `forbids ${this.lineAt(match.start)}`);
    }
    [this.position, this.forbidden] = [end, []];
  }

  private required(directive: Directive, from: number): Match {
    const match = this.search(directive, from, this.text.length);
    if (match) return match;
    const isNext = directive.kind === 'NEXT' || directive.kind === 'EMPTY';
    return this.fail(
      directive,
      isNext ? `does not match ${this.nextLine()}` : `matches nothing after ${this.lineAt(from)}`,
    );
  }

  private search(directive: Directive, from: number, to: number): Match | undefined {
    const found = this.compiled(directive).exec(this.text.slice(from, to));
    if (!found) return undefined;
    for (const [name, value] of Object.entries(found.groups ?? {})) this.variables.set(name, value);
    const start = from + found.index;
    return { start: start + Number(directive.kind === 'EMPTY'), end: start + found[0].length };
  }

  private compiled(directive: Directive): RegExp {
    const unsupported = (what: string): never => {
      throw new Found({ kind: 'unsupported', directive, reason: `has ${what}` });
    };
    const own = new Set<string>();
    const sourceOf = (piece: Piece): string => {
      switch (piece.kind) {
        case 'text':
          return escaped(piece.text).replace(/([%!])\d+\b/g, '$1\\d+');
        case 'regex':
          return `(?:${regexSource(piece.text) ?? unsupported('a class of characters that MIRscope does not know')})`;
        case 'definition':
          own.add(piece.name);
          return `(?<${piece.name}>${sourceOf({ ...piece, kind: 'regex' })})`;
        case 'use':
          if (own.has(piece.name)) return `\\k<${piece.name}>`;
          return escaped(
            this.variables.get(piece.name) ??
              unsupported(`[[${piece.name}]], which this function's lines do not define`),
          );
        case 'numeric':
          return unsupported(`the expression ${piece.text}`);
      }
    };
    const source = directive.kind === 'EMPTY' ? '\\n$' : directive.pieces.map(sourceOf).join('');
    if (source === '') unsupported('no pattern');
    try {
      return new RegExp(source, 'm');
    } catch {
      return unsupported('a pattern that MIRscope cannot read');
    }
  }

  private fail(directive: Directive, reason: string): never {
    throw new Found({ kind: 'fails', directive, reason });
  }

  private nextLine(): string {
    const start = this.text.indexOf('\n', this.position) + 1;
    return start === 0 || start === this.text.length
      ? 'the end of the function'
      : `the next line, ${this.lineAt(start)}`;
  }

  private lineAt(position: number): string {
    const start = this.text.lastIndexOf('\n', position - 1) + 1;
    const line = /.*/.exec(this.text.slice(start, start + LONGEST_QUOTE))![0].trim();
    return line ? `'${line}'` : 'an empty line';
  }
}

/** From POSIX's syntax, in which a backslash within brackets is itself, and `[^…]` stays on its line. */
function regexSource(posix: string): string | undefined {
  let isKnown = true;
  const source = posix.replace(
    /\\(.)|\[(\^?)(\]?(?:\[:\w+:\]|[^\]])*)\]/g,
    (whole, after?: string, not?: string, members?: string) => {
      if (after !== undefined) return /[A-Za-z]/.test(after) ? after : whole;
      const inner = members!.replace(/\[:(\w+):\]|[\\[\]]/g, (sign, name?: string) => {
        isKnown &&= name === undefined || Object.hasOwn(POSIX_CLASSES, name);
        return name === undefined ? `\\${sign}` : (POSIX_CLASSES[name] ?? '');
      });
      return `[${not && '^\\n'}${not && inner[0] === '-' ? '\\' : ''}${inner}]`;
    },
  );
  return isKnown ? source : undefined;
}
