// An instruction on one line. What is left out is folded into a mark, which opens the row.
import { isAssemblyInstruction } from '../../compiler/syntax/assembly/recognise.ts';
import { displayText, opcodeOf } from '../mir-text/tokens.ts';

export interface ShortRow {
  readonly text: string;
  /** `+2` for two implicit operands, `mem` for memory operands, and `…` where more than those is left out. */
  readonly mark: string | undefined;
}

const MORE = '…';
/** The line beside the row says what the location does, and every allocated register is renamable. */
const UNSAID = /,? debug-location !\d+|, !dbg !\d+|\brenamable (?=\$|[a-z-]+ \$)/g;
const IMPLICIT = /(?:^| )implicit(?:-def)? (?=[a-z -]*[$%])/;
const RETURNED_VALUE = /^ ?implicit (?:killed )?(?:%|\$[sva]gpr)/;
const FLAG = 'n[su]w|nusw|inbounds|exact|disjoint|nneg|samesign|fast|nnan|ninf|nsz|arcp|contract|afn|reassoc';
const FLAGS = new RegExp(String.raw`(?<=^| )(?:(?:${FLAG}|nofpexcept|noundef|tail|frame-setup|frame-destroy) )+`, 'g');
const SHORTEST_STUMP = 8;

/** In the order in which they are given up to make a row fit. */
const ECONOMIES: readonly ((text: string) => string)[] = [
  // The probabilities of successors, and the types of operands, which their definitions give too.
  (text) => text.replace(/(?<=%bb\.\d+)\(0x\w+\)/g, '').replace(/(?<=\b[A-Z][A-Z_]\w* ).*/, withoutTypes),
  (text) => text.replace(FLAGS, `${MORE} `),
  (text) =>
    text
      .replace(/(G_INTRINSIC)_[A-Z_]+/, `$1${MORE}`)
      .replace(/intrinsic\(@llvm\.(?:amdgcn\.)?([^)]*)\)/, '$1')
      .replace(/@llvm\.(?:amdgcn\.)?/, MORE)
      .replace(/(?:int|float)pred\((\w+)\)/, '$1')
      .replaceAll('%subreg.', ''),
  // The types of results: first of all but the first.
  (text) => text.replace(/^([^,=]*)(,[^=]* = )/, (_, first: string, rest: string) => first + elideTypes(rest)),
  (text) => text.replace(/^[^=]* = /, elideTypes),
];

function elideTypes(results: string): string {
  return results.replace(/:[^,=]+(?=,| = )/g, `:${MORE}`);
}

function withoutTypes(operands: string): string {
  return operands.replace(/(%[\w.-]+)(?::\w+)?(?:\((?:[sp]\d+|<[^>]*>)\))?(?=,|$)/g, '$1');
}

/** In characters, with the gap before it. */
export function markWidth(mark: string | undefined): number {
  return mark === undefined ? 0 : mark.length + 2;
}

/** `room` is in characters. */
export function shortRow(exact: string, room: number): ShortRow {
  const fits = (text: string, mark?: string): boolean => widthOf(text) + markWidth(mark) <= room;
  const { text: explicit, mark } = foldOperands(displayText(exact, true), fits);
  if (fits(explicit, mark)) return { text: explicit, mark };
  let text = explicit;
  for (const economize of ECONOMIES) if (!fits(text, MORE)) text = economize(text);
  return { text: fits(text, MORE) ? text : cut(text, room - markWidth(MORE)), mark: MORE };
}

function widthOf(text: string): number {
  return displayText(text, false).length;
}

function foldOperands(line: string, fits: (text: string) => boolean): ShortRow {
  // In assembly, `::` joins two instructions that issue together.
  if (isAssemblyInstruction(line)) return { text: line, mark: undefined };
  const [head, ...memory] = line.replace(UNSAID, '').split(/ :: (?=\()/);
  const operands = head.split(',');
  const first = operands.findLastIndex((operand) => !IMPLICIT.test(operand)) + 1;
  const implicit = operands.slice(first).map((operand) => operand.slice(operand.search(IMPLICIT)));
  // What a function returns is the point of the instruction.
  const isReturn = !head.includes(' = ') && implicit.every((operand) => RETURNED_VALUE.test(operand)) && fits(head);
  const count = isReturn ? 0 : implicit.length;
  const kept = head.length - (count > 0 ? implicit.join(',').length : 0);
  const mark = [count > 0 && `+${count}`, memory.length > 0 && 'mem'].filter(Boolean).join(' ');
  return { text: head.slice(0, kept).replace(/,$/, ''), mark: mark || undefined };
}

/** At the end of a word, since half of a register or a number would read as another. The opcode outlasts results. */
function cut(text: string, room: number): string {
  const opcode = opcodeOf(text);
  const reachesOpcode = widthOf(text.slice(0, text.indexOf(opcode)) + opcode) <= room;
  let kept = '';
  for (const word of (reachesOpcode ? text : text.replace(/^([^,=]*), [^=]* = /, `$1, ${MORE} = `)).split(/(?= )/)) {
    const left = room - widthOf(kept);
    if (widthOf(word) > left) {
      const mayBreak = kept === '' || (left >= SHORTEST_STUMP && /^ [A-Z@…]/.test(word));
      return mayBreak ? `${kept}${word.slice(0, left - 1)}${MORE}` : kept.trimEnd();
    }
    kept += word;
  }
  return kept;
}
