// Takes the text of an instruction apart.
import type { PhysicalRegister } from '../../mir/registers.ts';
import { findPhysicalRegister, halfOf, tuple } from '../../target/physical-registers.ts';
import { REGISTER_TEXT } from './recognise.ts';

const REGISTER = new RegExp(REGISTER_TEXT, 'g');
const NUMBERED = /^([a-z]+)\[? *(\d+) *(?:: *(\d+))? *\]?(?:\.([lh]))?$/;
const FILES: Readonly<Record<string, readonly [file: string, size: number]>> = {
  s: ['sgpr', 106],
  v: ['vgpr', 256],
  a: ['agpr', 256],
  acc: ['agpr', 256],
  ttmp: ['ttmp', 16],
};
const WIDEST_TUPLE = 32;

/** Undefined for one that no GPU has. */
export function registerSpelt(text: string): PhysicalRegister | undefined {
  const [, letters, start, end = start, half] = NUMBERED.exec(text) ?? [];
  if (!Object.hasOwn(FILES, letters)) return findPhysicalRegister(text.replace('flat_scratch', 'flat_scr'));
  const [[file, size], first, last] = [FILES[letters], Number(start), Number(end)];
  if (last < first || last >= size || last - first >= WIDEST_TUPLE) return undefined;
  const whole = tuple(file, first, last - first + 1);
  return half ? halfOf(whole, half === 'l' ? 'lo16' : 'hi16') : whole;
}

export function registerTextsIn(text: string): string[] {
  return text.match(REGISTER) ?? [];
}

export interface Operation {
  readonly mnemonic: string;
  /** What stands between the commas. Modifiers stay with the last. */
  readonly fields: readonly string[];
}

/** A VOPD instruction has two operations, and any other has one. */
export function operationsIn(text: string): Operation[] {
  return text.split('::').map((half) => {
    const [, mnemonic, rest] = /^\s*(\S*)\s*([^]*)$/.exec(half)!;
    return { mnemonic: mnemonic.toLowerCase(), fields: fieldsIn(rest.trimEnd()) };
  });
}

function fieldsIn(text: string): string[] {
  const fields: string[] = [];
  let [start, depth] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    if (text[at] === '[' || text[at] === '(') depth++;
    else if (text[at] === ']' || text[at] === ')') depth--;
    else if (text[at] === ',' && depth === 0) {
      fields.push(text.slice(start, at).trim());
      start = at + 1;
    }
  }
  return text ? [...fields, text.slice(start).trim()] : [];
}

/** The ending that names an encoding. People often leave it out. */
export const ENCODING_SUFFIX = /(?:_e32|_e64)?(?:_dpp|_sdwa)?$/;

/** How LLVM's name for a mnemonic's opcode most often starts. */
export function opcodeSpelling(mnemonic: string): string {
  const end = mnemonic.search(ENCODING_SUFFIX);
  return mnemonic.slice(0, end).toUpperCase() + mnemonic.slice(end);
}
