import type { Span } from '../../../mir/instruction.ts';

/** Whole lines of the text, by their offsets. */
export interface Stretch {
  readonly start: number;
  readonly end: number;
  /** The number of the first line. */
  readonly line: number;
}

export interface FunctionDocument {
  /** The YAML with the body's lines left out. */
  readonly header: readonly Stretch[];
  readonly body: Stretch | undefined;
}

export interface Documents {
  readonly module: string | undefined;
  /** Turns a place in the module into one in the text. */
  locateInModule(span: Span): Span;
  readonly functions: readonly FunctionDocument[];
}

const MARKER = /^(?:---|\.\.\.)(?=\s|$)/gm;
const MODULE_START = /[ \t]*(?:#.*\s*)?\|[-+\d]*[ \t]*(?:#.*)?\r?\n/y;
const BODY_KEY = /^( *)body[ \t]*:[ \t]*\|[-+\d]*[ \t]*(?:#.*)?\r?$\n?/m;
const CONTENT = /^[ \t]*[^\s#%]/m;

/** Finds the YAML documents, and cuts the bodies out of them: a YAML library is too slow for those. */
export function splitDocuments(text: string): Documents {
  const lineAt = lineCounter(text);
  const functions: FunctionDocument[] = [];
  let module: string | undefined;
  let [linesAbove, margin] = [0, 0];
  const markers = [...text.matchAll(MARKER)].map((marker) => marker.index);

  for (let index = -1; index < markers.length; index++) {
    const start = index < 0 ? 0 : markers[index] + 3;
    const end = markers[index + 1] ?? text.length;
    const content = text.slice(start, end);
    if (!CONTENT.test(content)) continue;
    MODULE_START.lastIndex = start;
    if (module === undefined && functions.length === 0 && MODULE_START.test(text)) {
      const block = text.slice(MODULE_START.lastIndex, end);
      const indent = /^ +(?=\S)/m.exec(block)?.[0] ?? '';
      [module, linesAbove, margin] = [unindent(block, indent), lineAt(end - block.length) - 1, indent.length];
      continue;
    }
    const stretch = (from: number, to: number): Stretch => ({ start: from, end: to, line: lineAt(from) });
    const key = BODY_KEY.exec(content);
    if (!key) {
      functions.push({ header: [stretch(start, end)], body: undefined });
      continue;
    }
    const bodyStart = key.index + key[0].length;
    const indent = key[1] && ` {0,${key[1].length}}`;
    const nextKey = content.slice(bodyStart).search(new RegExp(`^${indent}[^\\s#]`, 'm'));
    const bodyEnd = nextKey < 0 ? end : start + bodyStart + nextKey;
    const [before, body] = [stretch(start, start + key.index), stretch(start + bodyStart, bodyEnd)];
    functions.push({ header: nextKey < 0 ? [before] : [before, stretch(bodyEnd, end)], body });
  }
  const locateInModule = ({ line, column, endColumn }: Span): Span => ({
    line: line + linesAbove,
    column: column + margin,
    endColumn: endColumn + margin,
  });
  return { module, locateInModule, functions };
}

/** Gives the line of each of a rising series of offsets. */
function lineCounter(text: string): (offset: number) => number {
  let line = 1;
  let newline = text.indexOf('\n');
  return (offset) => {
    for (; newline >= 0 && newline < offset; line++) newline = text.indexOf('\n', newline + 1);
    return line;
  };
}

/** The value of a YAML block scalar. Comments at the margin are not part of it. */
function unindent(block: string, indent: string): string {
  const lines = block.split('\n').map((line) => (line.startsWith('#') ? '' : line));
  const kept = lines.map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line.trimStart()));
  return `${kept.join('\n').trimEnd()}\n`;
}
