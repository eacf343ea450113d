import { isAssemblyInstruction } from '../compiler/syntax/assembly/recognise.ts';
import type { RegisterFile, TupleSlice } from '../compiler/views/types.ts';

/** `s[4:7]`, or `v3` for a single register. */
export function sliceName({ file, first, count }: TupleSlice): string {
  return count === 1 ? `${file[0]}${first}` : `${file[0]}[${first}:${first + count - 1}]`;
}

/** Reads `$sgpr4_sgpr5`. Undefined for virtual, special and half registers. */
export function parseSlice(name: string): TupleSlice | undefined {
  const match = /^\$([sva]gpr)(\d+)((?:_\1\d+)*)$/.exec(name);
  if (!match) return undefined;
  return { file: match[1] as RegisterFile, first: Number(match[2]), count: match[3].split('_').length };
}

const WIDEST_TUPLE = 32;

/** As MIR spells what assembly calls `s[4:5]` or `vcc`. Half of a register stands for all of it. */
export function mirName(short: string): string {
  const [, letter, first, last = first] = /^([sva])(?:cc)?\[? *(\d+) *(?:: *(\d+))?/.exec(short) ?? [];
  if (!letter) return `$${short}`;
  const length = Math.min(Number(last) - Number(first) + 1, WIDEST_TUPLE);
  return `$${Array.from({ length }, (_, dword) => `${letter}gpr${Number(first) + dword}`).join('_')}`;
}

/** A test for the names that mean the same register as `name`, or a physical tuple that overlaps it. */
export function overlapsRegister(name: string): (other: string) => boolean {
  const slice = parseSlice(name);
  return (other) => {
    const rival = slice && parseSlice(other);
    if (!slice || !rival) return other === name;
    return (
      slice.file === rival.file && slice.first < rival.first + rival.count && rival.first < slice.first + slice.count
    );
  };
}

/** Whether the register at this offset in an instruction's text is one of its results. In assembly it is a guess. */
export function isWrittenAt(text: string, offset: number): boolean {
  if (isAssemblyInstruction(text)) return !text.slice(0, offset).split('::').at(-1)!.includes(',');
  if (offset < text.search(/=\s*(?:[a-z-]+\s+)*[A-Z]/)) return true;
  return /(?:^|[\s,-])def\s/.test(text.slice(text.lastIndexOf(',', offset) + 1, offset));
}
