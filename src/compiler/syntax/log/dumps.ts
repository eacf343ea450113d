// Finds the dumps in a section of a log, and compares them, without reading their code.
import type { IrRow } from '../ir/rows.ts';
import { MACHINE_DUMP_START } from './recognise.ts';
import { countLines } from './sections.ts';
import type { Section } from './sections.ts';

/** One function at one moment. */
export interface Dump {
  readonly language: 'mir' | 'ir';
  readonly functionName: string;
  /** From `define`, or from `# Machine code`. */
  readonly text: string;
  /** Where `text` starts in the log. */
  readonly line: number;
  /** It lacks its last line. */
  readonly isCutShort: boolean;
}

const MACHINE_DUMP_END = '# End machine code for function';
const MACHINE_HEADER = /^# Machine code for function (.+?):(?: .*)?$/;
const DEFINED_NAME = /^define [^@\n]*@(?:"([^"\n]*)"|([\w.$-]+))\(/;

export const firstLineOf = (text: string): string => /^.*/.exec(text)![0];

export function machineDumpIn(section: Section): { dump: Dump; rest: string } | undefined {
  const head = section.text.slice(0, 80);
  const place = head.indexOf(MACHINE_DUMP_START);
  if (place < 0) return undefined;
  const written = section.text.slice(place);
  const text = /\n[ +-]$/.test(head.slice(0, place)) ? newSideOf(written, head[place - 1]) : written;
  const functionName = MACHINE_HEADER.exec(firstLineOf(text).trimEnd())?.[1];
  if (functionName === undefined) return undefined;
  const end = text.indexOf(MACHINE_DUMP_END);
  const line = section.line + countLines(head.slice(0, place));
  const dump: Dump = {
    language: 'mir',
    functionName,
    text: end < 0 ? text : text.slice(0, end),
    line,
    isCutShort: end < 0,
  };
  return { dump, rest: end < 0 ? text : text.slice(end) };
}

/** Of `-print-changed=diff`. A removed line stays as an empty one, but the header must come first. */
function newSideOf(diff: string, firstMark: string): string {
  const text = (firstMark + diff).replace(/^(?:-.*|[ +])/gm, '');
  const [header = '', blanks = '', line = ''] = /^(\n+)(.*)/.exec(text) ?? [];
  return line + blanks + text.slice(header.length);
}

export function irDumpsIn({ text, line }: Pick<Section, 'text' | 'line'>): Dump[] {
  const dumps: Dump[] = [];
  let counted = 0;
  for (let start = text.indexOf('define '); start >= 0; start = text.indexOf('define ', start + 1)) {
    if (start > 0 && text[start - 1] !== '\n') continue;
    const [, quoted, functionName = quoted] = DEFINED_NAME.exec(text.slice(start)) ?? [];
    if (functionName === undefined) continue;
    const end = text.indexOf('\n}', start);
    line += countLines(text.slice(counted, start));
    counted = start;
    const own = text.slice(start, end < 0 ? undefined : end);
    dumps.push({ language: 'ir', functionName, text: own, line, isCutShort: end < 0 });
    start += own.length;
  }
  return dumps;
}

export function hasProperty({ text }: Dump, property: string): boolean {
  return firstLineOf(text)
    .split(/[:,] */)
    .includes(property);
}

export function hasBlocks({ text }: Dump): boolean {
  return /^(?:\d+B)?\s*bb\.\d/m.test(text);
}

/** The lines of a dump of LLVM IR that hold code. */
export function irRowsOf({ text, line }: Dump): IrRow[] {
  const rows: IrRow[] = [];
  for (const [index, written] of text.split('\n').entries()) {
    const code = irCodeIn(written);
    if (code) rows.push({ id: rows.length, text: code, line: line + index });
  }
  return rows;
}

/** Each dump numbers its metadata and its groups of attributes afresh, and most do not list them. */
function irCodeIn(line: string): string {
  if (/^\s*#dbg_|call void @llvm\.dbg\./.test(line)) return '';
  return line.replace(/("[^"]*")|,? !dbg !\d+| [!#]\d+\b|;.*/g, '$1').trim();
}

function machineCodeIn(line: string): string {
  const code = line.replace(/^\d+B\t/, '').trim();
  return /^[#;]/.test(code) ? '' : code;
}

/** Whether they differ only in slot indexes, comments, properties, and the numbers of metadata. */
export function isSameCode(a: Dump, b: Dump): boolean {
  if (a.language !== b.language) return false;
  if (a.text === b.text) return true;
  const codeIn = a.language === 'ir' ? irCodeIn : machineCodeIn;
  const [left, right] = [a, b].map(({ text }) => linesOf(text));
  let [one, other] = [left.next().value, right.next().value];
  while (one !== undefined || other !== undefined) {
    // Most lines are the same to the letter, and need no cleaning.
    const [first, second] = one === other ? ['same', 'same'] : [one && codeIn(one), other && codeIn(other)];
    if (first !== '' && second !== '' && first !== second) return false;
    if (first === '' || first === second) one = left.next().value;
    if (second === '' || first === second) other = right.next().value;
  }
  return true;
}

function* linesOf(text: string): Generator<string, undefined> {
  for (let start = 0, end; start < text.length; start = end + 1) {
    end = text.indexOf('\n', start);
    yield text.slice(start, end < 0 ? (end = text.length) : end);
  }
}
