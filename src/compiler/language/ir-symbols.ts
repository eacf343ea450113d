// Finds the names of LLVM IR by looking at the text alone, so that it works while the text is broken.
import type { Note } from './hover.ts';
import type { Occurrence, Section } from './symbols.ts';

export interface IrOccurrence extends Occurrence {
  /** It belongs to the module, not to a function. */
  readonly isGlobal: boolean;
}

/** Strings and comments are matched so that nothing is found inside them. */
const TOKEN = /([%@])(?:"([^"]*)"|([\w.$-]+))|[!#]\d+|"[^"]*"|;.*/g;
const LABEL = /^(\s*)("[^"]*"|[\w.$-]+):/;
const HEADING = /^\s*(?:define|declare) /;
const DEFINED_FUNCTION = /^\s*define [^@]*@("[^"]*"|[\w.$-]+)/;
const LONGEST_QUOTE = 300;

function occurrencesInLine(text: string, line: number): IrOccurrence[] {
  const at = (index: number, length: number): Occurrence['span'] => ({
    line,
    column: index + 1,
    endColumn: index + length + 1,
  });
  const found: IrOccurrence[] = [];
  const [, indent, label] = LABEL.exec(text) ?? [];
  if (label) {
    const name = `%${label.replaceAll('"', '')}`;
    found.push({ name, span: at(indent.length, label.length), role: 'definition', isGlobal: false });
  }
  const ownName = HEADING.test(text) ? text.indexOf('@') : Infinity;
  for (const { 0: token, 1: sigil, 2: quoted, 3: bare, index } of text.matchAll(TOKEN)) {
    if ('";'.includes(token[0])) continue;
    const rest = text.slice(index + token.length, index + token.length + 40);
    // An argument follows its type, whereas a struct's name may start a parameter or stand in `byval(…)`.
    const isArgument =
      index > ownName &&
      sigil === '%' &&
      /^\s*[,)]/.test(rest) &&
      /[^\s(,]\s+$/.test(text.slice(Math.max(0, index - 40), index));
    found.push({
      name: sigil ? sigil + (quoted ?? bare) : token,
      span: at(index, token.length),
      role: index === ownName || isArgument || /^\s*=/.test(rest) ? 'definition' : 'use',
      isGlobal: sigil !== '%' || /^\s*=\s*type\b/.test(rest),
    });
  }
  return found;
}

export function irFunctionsIn(lines: readonly string[]): Section[] {
  const functions: { name: string; firstLine: number; lastLine: number }[] = [];
  let isOpen = false;
  lines.forEach((text, index) => {
    const name = DEFINED_FUNCTION.exec(text)?.[1];
    if (name) functions.push({ name, firstLine: index + 1, lastLine: index + 1 });
    else if (isOpen) functions.at(-1)!.lastLine++;
    isOpen = name !== undefined || (isOpen && !/^\s*\}/.test(text));
  });
  return functions;
}

export function irBlocksIn(lines: readonly string[], { firstLine, lastLine }: Section): Section[] {
  const starts = lines.slice(firstLine, lastLine).flatMap((text, index) => {
    const name = LABEL.exec(text)?.[2];
    return name ? [{ name, firstLine: firstLine + index + 1 }] : [];
  });
  return starts.map((start, index) => ({ ...start, lastLine: (starts[index + 1]?.firstLine ?? lastLine + 1) - 1 }));
}

export function irOccurrenceAt(lines: readonly string[], line: number, column: number): IrOccurrence | undefined {
  return occurrencesInLine(lines[line - 1], line).find(({ span }) => span.column <= column && column <= span.endColumn);
}

export function irReferencesAt(lines: readonly string[], line: number, column: number): IrOccurrence[] {
  const wanted = irOccurrenceAt(lines, line, column);
  if (!wanted) return [];
  const all = lines.flatMap((text, index) =>
    text.includes(wanted.name.slice(1))
      ? occurrencesInLine(text, index + 1).filter(({ name }) => name === wanted.name)
      : [],
  );
  if (all.some(({ isGlobal }) => isGlobal)) return all;
  const { firstLine = line, lastLine = line } =
    irFunctionsIn(lines).find((each) => each.firstLine <= line && line <= each.lastLine) ?? {};
  return all.filter(({ span }) => firstLine <= span.line && span.line <= lastLine);
}

/** Where the name at a place is defined, and as what. */
export function irDefinitionNote(lines: readonly string[], line: number, column: number): Note | undefined {
  const definition = irReferencesAt(lines, line, column).find(({ role }) => role === 'definition');
  if (!definition) return undefined;
  const { name, span, isGlobal } = definition;
  const code = lines[span.line - 1];
  if (!isGlobal && HEADING.test(code))
    return { title: `${name}, an argument`, text: parameterEndingAt(code, span.endColumn - 1) };
  if (code[span.endColumn - 1] === ':') return { title: name, text: `The block that starts on line ${span.line}.` };
  if (span.line === line) return undefined;
  const text = code.trim();
  return {
    title: `${name}, from line ${span.line}`,
    text: text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text,
  };
}

function parameterEndingAt(code: string, end: number): string {
  let start = end;
  for (let depth = 0; start > 0; start--) {
    const mark = code[start - 1];
    if (depth === 0 && '(,'.includes(mark)) break;
    depth += Number(')>]}'.includes(mark)) - Number('(<[{'.includes(mark));
  }
  return code.slice(start, end).trim();
}
