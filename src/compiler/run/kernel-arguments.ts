// Where a kernel's arguments lie in memory, going by its LLVM IR.
import type { MachineFunction } from '../mir/function.ts';
import { pointer } from '../mir/types.ts';
import type { Subtarget } from '../target/subtarget.ts';
import type { Reading, ValueKind } from './opcode-kinds.ts';
import { readingOf } from './opcode-kinds.ts';

export interface ArgumentDword {
  /** In bytes, from the start of the segment. */
  readonly offset: number;
  /** `weight`, or `out[1]` for the second dword of an argument. */
  readonly name: string;
  readonly reading: Reading | undefined;
  /** A `noalias` pointer. */
  readonly isApart: boolean;
}

const FLOAT_BITS: Readonly<Record<string, number | undefined>> = { half: 16, float: 32, double: 64 };

/** Without an operating system, nine dwords that describe the grid come first. */
const GRID_BYTES = 36;

/** Up to the first aggregate, whose layout is not worked out. Narrow arguments that share a dword share a name. */
export function kernelArgumentsOf({ ir, info }: MachineFunction, { os }: Subtarget): ArgumentDword[] {
  if (!info.arguments.kernargSegmentPtr) return [];
  const dwords: ArgumentDword[] = [];
  let end = 0;
  for (const [spelling, { kind: role, declaration = '', addressSpace }] of ir.values) {
    if (role !== 'argument') continue;
    const [, length = '1', element] =
      /^(?:<\s*(\d{1,2}) x )?(i\d{1,3}|half|float|double|ptr)\b/.exec(declaration) ?? [];
    if (!element || /\bbyref\b/.test(declaration)) break;
    const isPointer = addressSpace !== undefined;
    const bits = isPointer ? pointer(addressSpace).bits : (FLOAT_BITS[element] ?? Number(element.slice(1)));
    const integer = bits === 64 ? 'long' : 'integer';
    const kind = isPointer ? 'address' : element in FLOAT_BITS ? (element as ValueKind) : integer;
    const bytes = Math.ceil((bits * Number(length)) / 8);
    const size = 2 ** Math.ceil(Math.log2(bytes));
    const start = Math.ceil(end / size) * size;
    end = start + size;

    const name = spelling.slice('%ir.'.length);
    if (start % 4 !== 0) {
      const shared = dwords.pop()!;
      dwords.push({ ...shared, name: `${shared.name}, ${name}`, reading: undefined });
      continue;
    }
    for (let dword = 0; 4 * dword < bytes; dword++) {
      dwords.push({
        offset: (os === 'unknown' ? GRID_BYTES : 0) + start + 4 * dword,
        name: bytes > 4 ? `${name}[${dword}]` : name,
        reading: readingOf(kind, bits > 32 ? dword : 0),
        isApart: /\bnoalias\b/.test(declaration),
      });
    }
  }
  return dwords;
}
