// The lines of a test that are for FileCheck, and the parts of their patterns.
import type { Span } from '../../mir/instruction.ts';
import { spanInPaste } from '../paste/lines.ts';
import type { Line } from '../paste/lines.ts';

export interface Directive {
  readonly prefix: string;
  /** `NEXT`, `LABEL`, `COUNT-3` and so on. Empty for a plain one. */
  readonly kind: string;
  readonly pieces: readonly Piece[];
  readonly origin: Line;
  /** From the prefix to the end of the pattern. */
  readonly span: Span;
}

export type Piece =
  | { readonly kind: 'text' | 'regex'; readonly text: string }
  | { readonly kind: 'definition'; readonly name: string; readonly text: string }
  | { readonly kind: 'use'; readonly name: string }
  /** A number or an expression, such as `[[#N+1]]`. */
  | { readonly kind: 'numeric'; readonly text: string };

const KINDS = String.raw`(?:-(NEXT|SAME|EMPTY|NOT|DAG|LABEL|COUNT-\d+))?(\{LITERAL\})?:`;
const ANY_PREFIX = '[A-Z][A-Za-z\\d_-]{0,60}?';
const NO_PREFIX = /^(?:RUN|COM|NOTE|TODO|FIXME|XXX|XFAIL|REQUIRES|UNSUPPORTED)$/;
const PIECE = /\{\{(.*?\}*)\}\}|\[\[((?:\\.|\[(?:\[:\w+:\]|[^\]])*\]|[^\]\\[])*)\]\](?<!\[\[\]\])/g;
const LONGEST_LINE = 20_000;

/** Without `prefixes`, any word in capitals that starts a comment is taken for one. */
export function directivesIn(lines: readonly Line[], prefixes?: readonly string[]): Directive[] {
  const named = prefixes?.toSorted((a, b) => b.length - a.length).join('|');
  const start = new RegExp(
    named ? `(?<![\\w-])(${named})${KINDS}` : `(?<=(?:^|[;#:\\d/-]) {0,40})(?<![\\w-]\\B)(${ANY_PREFIX})${KINDS}`,
  );
  return lines.flatMap((origin) => {
    const { text } = origin;
    const found = text.length <= LONGEST_LINE && start.exec(text);
    if (!found || NO_PREFIX.test(found[1]) || /\b(?:RUN|COM):/.test(text.slice(0, found.index))) return [];
    const [{ length }, prefix, kind = '', literal] = found;
    const pattern = text
      .slice(found.index + length)
      .trim()
      .replace(/ +/g, ' ');
    const pieces: Piece[] = literal ? [{ kind: 'text', text: pattern }] : piecesOf(pattern);
    return { prefix, kind, pieces, origin, span: spanInPaste(origin, found.index + 1, text.length + 1) };
  });
}

function piecesOf(pattern: string): Piece[] {
  const pieces: Piece[] = [];
  let end = 0;
  for (const { 0: whole, 1: regex, 2: variable, index } of pattern.matchAll(PIECE)) {
    pieces.push({ kind: 'text', text: pattern.slice(end, index) });
    end = index + whole.length;
    const [, name, text] = /^(\$?[A-Za-z_]\w*)(?::(.*))?$/.exec(variable ?? '') ?? [];
    if (regex !== undefined) pieces.push({ kind: 'regex', text: regex });
    else if (!name) pieces.push({ kind: 'numeric', text: whole });
    else pieces.push(text === undefined ? { kind: 'use', name } : { kind: 'definition', name, text });
  }
  return [...pieces, { kind: 'text', text: pattern.slice(end) }];
}

/** The function that a label such as `name: f` is for. */
export function labelledName({ kind, pieces }: Directive): string | undefined {
  const text = pieces.map((piece) => (piece.kind === 'text' ? piece.text : '')).join('');
  return (kind === 'LABEL' ? /^(?:name ?: ?)?['"]?([\w.$-]+)['"]?:?$/ : /^name ?: ?['"]?([\w.$-]+)['"]?$/).exec(
    text.trim(),
  )?.[1];
}

export interface Section {
  /** Undefined for the lines before the first label, or after one that names no function. */
  readonly name: string | undefined;
  /** The label comes first. */
  readonly directives: Directive[];
}

export function sectionsOf(directives: readonly Directive[]): Section[] {
  const sections: Section[] = [];
  for (const directive of directives) {
    const name = labelledName(directive);
    const isWithinFunction = /^(?:bb\.\d|body$)/.test(name ?? '');
    const starts = name !== undefined && !isWithinFunction;
    if (starts || sections.length === 0) sections.push({ name: starts ? name : undefined, directives: [] });
    sections.at(-1)!.directives.push(directive);
  }
  return sections;
}
