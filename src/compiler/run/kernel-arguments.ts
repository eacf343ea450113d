// Where a kernel's arguments lie in memory, going by its LLVM IR.
import { bitsOf } from '../ir/layout.ts';
import { memberCount, scalarOf } from '../ir/types.ts';
import type { FunctionType } from '../ir/types.ts';
import type { MachineFunction } from '../mir/function.ts';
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

const MOST_ELEMENTS = 99;

/** Without an operating system, nine dwords that describe the grid come first. */
const GRID_BYTES = 36;

/** Up to the first aggregate, whose layout is not worked out. Narrow arguments that share a dword share a name. */
export function kernelArgumentsOf({ ir, info }: MachineFunction, { os }: Subtarget): ArgumentDword[] {
  if (!info.arguments.kernargSegmentPtr) return [];
  const dwords: ArgumentDword[] = [];
  let end = 0;
  const { valueType, signature } = ir.symbol ?? {};
  const spellings = [...ir.values].flatMap(([spelling, { kind }]) => (kind === 'argument' ? spelling : []));
  for (const [index, spelling] of spellings.entries()) {
    const type = (valueType as FunctionType).parameters[index];
    const [element, attributes] = [scalarOf(type), signature!.argumentAttributes[index]];
    if (!/^(?:i\d{1,3}$|half|float|double|ptr)/.test(element.text) || attributes.has('byref')) break;
    const [bits, length] = [bitsOf(element), memberCount(type) || 1];
    if (length > MOST_ELEMENTS) break;
    const integer = bits === 64 ? 'long' : 'integer';
    const kind =
      element.kind === 'pointer' ? 'address' : element.kind === 'float' ? (element.text as ValueKind) : integer;
    const bytes = Math.ceil((bits * length) / 8);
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
        isApart: attributes.has('noalias'),
      });
    }
  }
  return dwords;
}
