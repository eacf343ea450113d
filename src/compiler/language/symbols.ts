// Finds functions, blocks and virtual registers by looking at the text alone, so that it works while the text is broken.
import type { Span } from '../mir/instruction.ts';

export interface Occurrence {
  /** `%3`, `%sum` or `%bb.2`. */
  readonly name: string;
  readonly span: Span;
  /** A `declaration` is in the function's header, where only a number will do. */
  readonly role: 'definition' | 'use' | 'declaration';
}

export interface Section {
  readonly name: string;
  readonly firstLine: number;
  readonly lastLine: number;
}

export interface Edit {
  readonly span: Span;
  readonly text: string;
}

const FUNCTION_START = /^\s*(?:name: *['"]?([^'"\s]+)|define .*?@([\w.$]+))|^# Machine code for function (\S+):/;
const BLOCK_START = /^\s*(?:\d+B\s+)?(bb\.\d+)[^=]*:/;
const REFERENCE = /%bb\.\d+|%(?!(?:ir|ir-block|subreg|stack|fixed-stack|const|jump-table)\.)[\w-]+/g;
const DECLARATION = /^(\s*- *\{ *id: *)(\d+), *class:/;

/** The line without its comment. */
export function codeOf(line: string): string {
  return /^\s*#/.test(line) ? '' : line.split(';', 1)[0];
}

function sectionsOf(
  lines: readonly string[],
  first: number,
  last: number,
  nameOf: (line: string) => string | undefined,
): Section[] {
  const starts = lines.slice(first - 1, last).flatMap((line, index) => {
    const name = nameOf(line);
    return name ? [{ name, firstLine: first + index }] : [];
  });
  return starts.map((start, index) => ({ ...start, lastLine: (starts[index + 1]?.firstLine ?? last + 1) - 1 }));
}

/** Bare instructions make one function. */
export function functionsIn(lines: readonly string[]): Section[] {
  const functions = sectionsOf(lines, 1, lines.length, (line) => FUNCTION_START.exec(line)?.slice(1).join(''));
  return functions.length > 0 ? functions : [{ name: 'snippet', firstLine: 1, lastLine: lines.length }];
}

export function blocksIn(lines: readonly string[], { firstLine, lastLine }: Section): Section[] {
  return sectionsOf(lines, firstLine, lastLine, (line) => BLOCK_START.exec(line)?.[0].trim().slice(0, -1));
}

function occurrencesInLine(text: string, line: number): Occurrence[] {
  const code = codeOf(text);
  const at = (index: number, length: number): Span => ({ line, column: index + 1, endColumn: index + length + 1 });
  const [, label] = BLOCK_START.exec(code) ?? [];
  if (label) return [{ name: `%${label}`, span: at(code.indexOf(label), label.length), role: 'definition' }];
  const [, lead, id] = DECLARATION.exec(code) ?? [];
  if (id) return [{ name: `%${id}`, span: at(lead.length, id.length), role: 'declaration' }];

  const lastResult = /^\s*define /.test(code) ? code.length : code.indexOf(' = ');
  return [...code.matchAll(REFERENCE)].map(({ 0: name, index }) => {
    const isWritten = index < lastResult || /implicit-def [a-z -]*$/.test(code.slice(Math.max(0, index - 40), index));
    return {
      name,
      span: at(index, name.length),
      role: code[index - 1] === "'" ? 'declaration' : isWritten ? 'definition' : 'use',
    };
  });
}

/** Every register and block that is mentioned in the function around `line`. */
export function occurrencesAround(lines: readonly string[], line: number, reach = Infinity): Occurrence[] {
  const scope = functionsIn(lines).find(({ firstLine, lastLine }) => firstLine <= line && line <= lastLine);
  if (!scope) return [];
  const [first, last] = [Math.max(scope.firstLine, line - reach), Math.min(scope.lastLine, line + reach)];
  return lines.slice(first - 1, last).flatMap((text, index) => occurrencesInLine(text, first + index));
}

export function occurrenceAt(lines: readonly string[], line: number, column: number): Occurrence | undefined {
  return occurrencesInLine(lines[line - 1], line).find(({ span }) => span.column <= column && column <= span.endColumn);
}

export function referencesAt(lines: readonly string[], line: number, column: number): Occurrence[] {
  const name = occurrenceAt(lines, line, column)?.name;
  return name ? occurrencesAround(lines, line).filter((each) => each.name === name) : [];
}

/** The edits, or why there can be none. */
export function renameAt(lines: readonly string[], line: number, column: number, wanted: string): Edit[] | string {
  const references = referencesAt(lines, line, column);
  const name = wanted.trim().replace(/^%/, '');
  if (references.length === 0 || references[0].name.startsWith('%bb.'))
    return 'Only a virtual register can be renamed.';
  if (!/^(0|[1-9]\d*|[A-Za-z_]\w*)$/.test(name))
    return 'A name is a number, or a letter followed by letters, digits and underscores.';
  if (references[0].name !== `%${name}` && occurrencesAround(lines, line).some((each) => each.name === `%${name}`)) {
    return `This function already has a %${name}.`;
  }
  if (!/^\d/.test(name) && references.some(({ role }) => role === 'declaration')) {
    return `${references[0].name} is listed in the function's header, where registers must be numbers.`;
  }
  return references.map(({ span }) => ({
    span,
    text: lines[span.line - 1][span.column - 1] === '%' ? `%${name}` : name,
  }));
}
