import { safeParse } from 'valibot';
import type { BaseIssue } from 'valibot';
import { LineCounter, isMap, isNode, isScalar, parseDocument } from 'yaml';
import type { Document } from 'yaml';
import type { UnknownKey } from '../../../mir/function.ts';
import type { Span } from '../../../mir/instruction.ts';
import { lazy } from '../../../target/decode.ts';
import { ReadError, quote, unknownName } from '../../diagnostics.ts';
import { LIMITS, pastLimit } from '../../limits.ts';
import type { Note } from './context.ts';
import type { Stretch } from './documents.ts';
import { HEADER_SCHEMA, isHeaderKey, keysAt } from './header-schema.ts';
import type { HeaderFields } from './header-schema.ts';

export type Path = readonly (string | number)[];

export interface DeclaredRegister {
  readonly number: number;
  readonly className: string;
  /** Of the class's name. */
  readonly span: Span;
}

/** llc lists every register in this form. Taking these lines out first keeps large headers quick. */
const PLAIN_REGISTER = /^( *- \{ id: (\d{1,9}), class: )(\w+)(?:, preferred-register: '')?(?:, flags: \[ *\])? \}\s*$/;

/** Most hand-written headers have only such lines, and the library takes longer on them than we do on a body. */
const PLAIN_ENTRY = /^(\w+): +(\w[\w.-]*) *$/;

/** The library's messages may quote any amount of the text. */
const LONGEST_MESSAGE = 120;
/** Each takes another round of checking. */
const MOST_UNKNOWN_KEYS = 16;

/** A function's YAML, and where each part of it is. */
export class Header {
  /** As written. */
  readonly values: Readonly<Record<string, unknown>>;
  readonly plainRegisters: DeclaredRegister[] = [];
  readonly unknownKeys: UnknownKey[] = [];
  private readonly lines: string[] = [];
  private readonly lineNumbers: number[] = [];
  private readonly counter = new LineCounter();
  private readonly yaml = lazy(() => this.parse());

  constructor(text: string, stretches: readonly Stretch[]) {
    for (const { start, end, line } of stretches) {
      for (const [index, content] of text.slice(start, end).split('\n').entries()) this.addLine(content, line + index);
    }
    const entries = this.lines.map((line) => PLAIN_ENTRY.exec(line)?.slice(1) ?? []);
    const plain = Object.fromEntries(entries.filter((entry) => entry.length > 0));
    this.values = entries.length > 0 && Object.keys(plain).length === entries.length ? plain : this.parsedValues();
  }

  /** Of the value of `name:`. */
  get nameSpan(): Span {
    const index = this.lines.findIndex((line) => line.startsWith('name:'));
    const [, , name] = PLAIN_ENTRY.exec(this.lines[index] ?? '') ?? [];
    if (!name) return this.spanOf(['name']);
    const column = this.lines[index].lastIndexOf(name) + 1;
    return { line: this.lineNumbers[index], column, endColumn: column + name.length };
  }

  /** Checked and converted. Keys that a later LLVM may have move from `values` to `unknownKeys`. */
  fields(note: Note): HeaderFields {
    const accepted = new Set<string>();
    for (;;) {
      const result = safeParse(HEADER_SCHEMA, this.values);
      if (result.success) return result.output;
      for (const issue of result.issues) {
        const { key, input, origin } = issue.path?.at(-1) ?? {};
        const name = String(key);
        if (origin !== 'key' || issue.expected !== 'never') throw this.explain(issue);
        if (!accepted.has(name)) {
          const error = this.explain(issue);
          const { fix, span } = error.diagnostic;
          if (fix || isHeaderKey(name) || !/^[a-z][\w-]*$/.test(name) || accepted.size >= MOST_UNKNOWN_KEYS)
            throw error;
          note(`key ${name}`, {
            message: `LLVM 22 has no key ${quote(name)}, so no pass reads it`,
            span,
          });
          accepted.add(name);
        }
        const mapping = input as Record<string, unknown>;
        const parents = issue.path!.slice(0, -1).flatMap((item) => (item.type === 'array' ? [] : String(item.key)));
        const entry = issue.path!.some(({ type }) => type === 'array') ? String(mapping.id ?? mapping.reg) : undefined;
        this.unknownKeys.push({ parents, entry, key: name, value: mapping[name] });
        delete mapping[name];
      }
    }
  }

  /** Of the value, without its quotes. */
  spanOf(path: Path): Span {
    const node = this.yaml().getIn(path, true);
    if (!isNode(node) || !node.range) return this.spanAt(0, 0);
    const quotes = isScalar(node) && node.type?.startsWith('QUOTE') ? 1 : 0;
    return this.spanAt(node.range[0] + quotes, node.range[1] - quotes);
  }

  private parse(): Document {
    const source = this.lines.join('\n');
    if (source.length > LIMITS.header) throw this.errorAtStart(pastLimit('long a header', LIMITS.header));
    if (isDeeplyNested(source)) throw this.errorAtStart(pastLimit('many levels of nesting', LIMITS.nesting));
    // Checking for repeated keys takes the library quadratic time.
    const uniqueKeys = source.length < 20_000;
    const yaml = parseDocument(source, {
      schema: 'failsafe',
      lineCounter: this.counter,
      prettyErrors: false,
      logLevel: 'silent',
      uniqueKeys,
    });
    const [error] = yaml.errors;
    if (error)
      throw new ReadError(
        `this is not valid YAML: ${error.message.slice(0, LONGEST_MESSAGE)}`,
        this.spanAt(...error.pos),
      );
    if (!isMap(yaml.contents)) throw this.errorAtStart("expected a function, starting with 'name:'");
    return yaml;
  }

  private parsedValues(): Record<string, unknown> {
    const yaml = this.yaml();
    try {
      return yaml.toJS({ maxAliasCount: 0 });
    } catch {
      throw this.errorAtStart('MIR has no YAML aliases: put a value that starts with * in quotes');
    }
  }

  private errorAtStart(message: string): ReadError {
    return new ReadError(message, this.spanAt(0, 0));
  }

  private addLine(content: string, line: number): void {
    const [, lead, number, className] = PLAIN_REGISTER.exec(content) ?? [];
    if (lead) {
      const span = { line, column: lead.length + 1, endColumn: lead.length + className.length + 1 };
      this.plainRegisters.push({ number: Number(number), className, span });
    } else if (!/^\s*(?:#|$)/.test(content)) {
      // Unlike YAML proper, llc takes a tab for one space of indentation.
      this.lines.push(content.replace(/^[ \t]+/, (indent) => ' '.repeat(indent.length)));
      this.lineNumbers.push(line);
    }
  }

  private explain(issue: BaseIssue<unknown>): ReadError {
    const path = (issue.path ?? []).map((item) => item.key as string | number);
    const [parent, key] = [path.slice(0, -1), String(path.at(-1))];
    if (issue.path?.at(-1)?.origin !== 'key') {
      return new ReadError(`expected ${issue.message} for ${quote(key)}`, this.spanOf(path));
    }
    if (issue.expected !== 'never') return new ReadError(`the key '${key}' is missing`, this.spanOf(parent));
    const map = this.yaml().getIn(parent, true);
    const node = isMap(map) && map.items.find((pair) => isScalar(pair.key) && pair.key.value === key)?.key;
    const span = isNode(node) && node.range ? this.spanAt(node.range[0], node.range[1]) : this.spanOf(parent);
    return unknownName('key', key, keysAt(parent), span);
  }

  /** Cut at the end of its first line. */
  private spanAt(start: number, end: number): Span {
    const { line, col } = start === 0 ? { line: 1, col: 1 } : this.counter.linePos(start);
    const lineEnd = (this.lines[line - 1] ?? '').trimEnd().length + 1;
    const endColumn = Math.max(col, end > start ? Math.min(col + end - start, lineEnd) : lineEnd);
    return { line: this.lineNumbers[line - 1] ?? this.lineNumbers.at(-1) ?? 1, column: col, endColumn };
  }
}

/** The YAML library recurses, so it must not see what could overflow the stack. */
function isDeeplyNested(source: string): boolean {
  let depth = 0;
  for (const [bracket] of source.matchAll(/[[\]{}]/g)) {
    depth = '[{'.includes(bracket) ? depth + 1 : Math.max(depth - 1, 0);
    if (depth > LIMITS.nesting) return true;
  }
  return TOO_FAR_IN.test(source);
}

const TOO_FAR_IN = new RegExp(`^ {${8 * LIMITS.nesting}}|(?:[-?:] +[^\\s,]*){${LIMITS.nesting}}`, 'm');
