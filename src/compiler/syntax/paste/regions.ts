// Finds the MIR in a stretch of text: YAML documents, dumps, or a body alone.
import { keysAt } from '../mir/read/header-schema.ts';
import { isCode } from './code.ts';
import { BANNER, DUMP_END, DUMP_START } from './dumps.ts';
import { indentOf, withoutPrefix } from './lines.ts';
import type { Line } from './lines.ts';

export type Region =
  | { readonly kind: 'module' | 'code' | 'prose'; readonly lines: readonly Line[] }
  /** The code that a function's CHECK lines describe. */
  | { readonly kind: 'described'; readonly lines: readonly Line[]; readonly name: string }
  | { readonly kind: 'dump'; readonly lines: readonly Line[]; readonly banner: Line | undefined }
  /** `lines` are the YAML, save the `body:` key. */
  | { readonly kind: 'document'; readonly lines: readonly Line[]; readonly body: readonly Line[] };

export const HEADER_KEY = `(?:${keysAt([]).join('|')}) *:`;

const KNOWN_KEY = new RegExp(`^ *${HEADER_KEY}(?! *[$%])(?: *$| +[^ ]+ *(?:$|#|<-)| +['"[{|])`);
const ANY_KEY = /^ *\w+ *:(?: +[^ ]+)?$/;
const BODY_KEY = /^ *body *: *(?:\|[-+\d]*)? *(?:#.*|<-.*)?$/;
const MARKER = /^ *(?:---(?: |$)|\.\.\.$)/;
const MODULE_START = /^ *--- *\|/;
export const IR_FUNCTION = /^ *define /;
const IR_LABEL = /^ *\w+:(?: *;.*)?$/;
const IR_AT_MARGIN = /^(?:[;#}@!]|(?:define|declare|attributes|target|source_filename) |[\w.]+:(?: *;.*)?$)/;

const LINES_TO_BODY = 100;

export function findRegions(lines: readonly Line[]): Region[] {
  const regions: Region[] = [];
  let loose: Line[] = [];
  let isInIrFunction = false;
  for (let index = 0; index < lines.length;) {
    const { text } = lines[index];
    isInIrFunction = text.trim() !== '}' && (isInIrFunction || IR_FUNCTION.test(text));
    // A block of LLVM IR may be called `body` or `stack`, as keys of a header are.
    const isLabel = isInIrFunction && IR_LABEL.test(text);
    const [region, end] = isLabel ? [] : (regionAt(lines, index, loose) ?? []);
    if (!region) {
      loose.push(lines[index++]);
      continue;
    }
    regions.push(...splitLoose(loose), region);
    [loose, index] = [[], end!];
    isInIrFunction = false;
  }
  return [...regions, ...splitLoose(loose)];
}

type Found = readonly [region: Region, end: number];

function regionAt(lines: readonly Line[], start: number, before: readonly Line[]): Found | undefined {
  const { text } = lines[start];
  if (DUMP_START.test(text)) {
    const banner = before.slice(-3).findLast((line) => BANNER.test(line.text));
    return dumpAt(lines, start, banner);
  }
  if (MODULE_START.test(text)) return moduleAt(lines, start);
  return startsDocument(lines, start) ? documentAt(lines, start) : undefined;
}

/** Prose and bodies have lines that look like keys, so a doubtful one needs the support of its neighbours. */
function startsDocument(lines: readonly Line[], start: number): boolean {
  const [previous, text, next] = [-1, 0, 1].map((step) => lines[start + step]?.text ?? '');
  if (/^ *liveins:/.test(text)) return /^ *liveins: *\[/.test(text) || /^ *- \{/.test(next);
  if (/^ *name *:/.test(text) && (KNOWN_KEY.test(next) || MARKER.test(previous))) return true;
  return KNOWN_KEY.test(text) || (previous.trim() === '---' && ANY_KEY.test(text));
}

/** If so, the line at `index` is a mistake in a header, and not prose after one. */
function isBeforeBody(lines: readonly Line[], index: number): boolean {
  const ahead = lines.slice(index, index + LINES_TO_BODY);
  const next = ahead.find(({ text }) => BODY_KEY.test(text) || MARKER.test(text) || /^ *name *:/.test(text));
  return next !== undefined && BODY_KEY.test(next.text);
}

function endWhere(lines: readonly Line[], start: number, isEnd: (line: Line) => boolean): number {
  let end = start;
  while (end < lines.length && !isEnd(lines[end])) end++;
  return end;
}

function dumpAt(lines: readonly Line[], start: number, banner: Line | undefined): Found {
  let end = endWhere(lines, start + 1, ({ text }) => DUMP_END.test(text) || DUMP_START.test(text) || BANNER.test(text));
  const isComplete = end < lines.length && DUMP_END.test(lines[end].text);
  if (!isComplete) while (end > start + 1 && !isCode(lines[end - 1])) end--;
  return [{ kind: 'dump', lines: lines.slice(start, end), banner }, end];
}

function moduleAt(lines: readonly Line[], start: number): Found {
  const margin = indentOf(lines[start]);
  const isOutside = (line: Line): boolean =>
    MARKER.test(line.text) || (line.text !== '' && indentOf(line) <= margin && !IR_AT_MARGIN.test(line.text.trim()));
  const end = endWhere(lines, start + 1, isOutside);
  return [{ kind: 'module', lines: lines.slice(start + 1, end).filter(({ text }) => !/^ *#/.test(text)) }, end];
}

function documentAt(lines: readonly Line[], start: number): Found {
  // A selection often starts after the first line's indentation, so the next key gives the margin.
  const second = lines[start + 1];
  const margin =
    second && KNOWN_KEY.test(second.text) && !lines[start].text.endsWith(':')
      ? indentOf(second)
      : indentOf(lines[start]);
  const header: Line[] = [];
  let body: readonly Line[] = [];
  let hasName = false;
  let index = start;
  while (index < lines.length && !DUMP_START.test(lines[index].text)) {
    const line = withoutPrefix(
      lines[index],
      index === start ? indentOf(lines[index]) : Math.min(margin, indentOf(lines[index])),
    );
    const isName = /^name *:/.test(line.text);
    if (MARKER.test(line.text) || (isName && hasName)) break;
    hasName ||= isName;
    if (BODY_KEY.test(line.text) && body.length === 0) {
      const end = bodyEnd(lines, index + 1, margin);
      [body, index] = [lines.slice(index + 1, end), end];
    } else if (
      KNOWN_KEY.test(line.text) ||
      /^(?:#|$)/.test(line.text) ||
      (body.length === 0 ? isYaml(line) || isBeforeBody(lines, index) : isNested(line))
    ) {
      header.push(line);
      index++;
    } else break;
  }
  return [{ kind: 'document', lines: header, body }, Math.max(index, start + 1)];
}

function isYaml(line: Line): boolean {
  return isNested(line) || /^\w+ *:/.test(line.text);
}

function isNested({ text }: Line): boolean {
  return /^(?: |- )/.test(text);
}

/** Prose ends a body only where no code follows it: otherwise it is an error to point at. */
function bodyEnd(lines: readonly Line[], start: number, margin: number): number {
  let end = start;
  for (let index = start; index < lines.length; index++) {
    const line = lines[index];
    const isAtMargin = indentOf(line) <= margin;
    const isBoundary =
      MARKER.test(line.text) || (KNOWN_KEY.test(line.text) && !isCode(line)) || /^ *\$ /.test(line.text);
    if ((isAtMargin && isBoundary) || DUMP_START.test(line.text)) break;
    const followsOn = end === index && (!isAtMargin || /^ *(?:[;#]|$)/.test(line.text));
    if (followsOn || isCode(line)) end = index + 1;
  }
  return end;
}

/** From the first line of code to the last is code, so that a mistake in between is an error and not a gap. */
function splitLoose(lines: readonly Line[]): Region[] {
  // A brace alone ends a bundle, but it ends a function in C or in LLVM IR too.
  const hasBundle = lines.some((line) => line.text.endsWith('{') && isCode(line));
  const isMir = (line: Line): boolean => isCode(line) && (hasBundle || line.text.trim() !== '}');
  const [first, last] = [lines.findIndex(isMir), lines.findLastIndex(isMir)];
  if (first < 0) return [{ kind: 'prose', lines }];
  let end = last + 1;
  // A last line that is still being typed.
  while (end < lines.length && /^ *(?:[%$][\w-]|[a-z]_\w)/.test(lines[end].text)) end++;
  let start = first;
  while (start > 0 && /^ *[%$][\w-]/.test(lines[start - 1].text)) start--;
  return [
    { kind: 'prose', lines: lines.slice(0, start) },
    { kind: 'code', lines: lines.slice(start, end) },
    { kind: 'prose', lines: lines.slice(end) },
  ];
}
