// Memory instructions add a constant for free. With that taken out, neighbouring addresses are one value in registers.
import { integerConstant } from '../../ir/constants.ts';
import type { IrInstruction } from '../../ir/instruction.ts';
import { allocationSize, indexBits } from '../../ir/layout.ts';
import { addressSpaceOf, I8, integerType, memberType } from '../../ir/types.ts';
import type { IntegerType, IrType } from '../../ir/types.ts';
import { isLocal } from '../../ir/values.ts';
import type { IrValue } from '../../ir/values.ts';
import { AddressSpace } from '../../mir/types.ts';
import type { Cursor } from '../../rewrite/ir-cursor.ts';
import { nameAfter } from '../../rewrite/ir-editor.ts';
import { flatOffsetField } from '../../target/memory-offsets.ts';
import type { Editor } from './rules.ts';

/** By address space: the offsets that instructions take, roughly. */
const REACH: Readonly<Record<number, readonly [bigint, bigint] | undefined>> = {
  [AddressSpace.global]: [-4096n, 4095n],
  [AddressSpace.constant]: [0n, 4095n],
  [AddressSpace.local]: [0n, 65535n],
};
const DEEPEST_SUM = 4;

type Extension = 'sext' | 'zext' | undefined;

/** An index as a constant plus the rest, in the width of an address. Nothing is built until `rest` is called. */
interface Sum {
  readonly constant: bigint;
  readonly rest: ((cursor: Cursor) => IrValue) | undefined;
}

/** Extending a sum is the same as adding its extended parts only if it does not wrap. */
function addsExactly(value: IrInstruction, extension: Extension): boolean {
  if (value.opcode === 'or') return value.has('disjoint');
  return value.opcode === 'add' && (!extension || value.has(extension === 'sext' ? 'nsw' : 'nuw'));
}

function sumOf(value: IrValue, extension: Extension, wide: IntegerType, depth = 0): Sum {
  if (value.kind === 'integer')
    return {
      constant: extension === 'zext' ? BigInt.asUintN(value.type.bits, value.value) : value.value,
      rest: undefined,
    };
  const whole: Sum = { constant: 0n, rest: (cursor) => (extension ? cursor.cast(extension, value, wide) : value) };
  if (value.kind !== 'instruction' || depth > DEEPEST_SUM) return whole;
  if (!extension && (value.opcode === 'sext' || value.opcode === 'zext')) {
    const inner = sumOf(value.operands[0], value.opcode, wide, depth);
    return inner.constant ? inner : whole;
  }
  if (!addsExactly(value, extension)) return whole;
  const [a, b] = value.operands.map((operand) => sumOf(operand, extension, wide, depth + 1));
  const [left, right, constant] = [a.rest, b.rest, a.constant + b.constant];
  if (!constant) return whole;
  return {
    constant,
    rest: left && right ? (cursor) => cursor.binary('add', left(cursor), right(cursor)) : (left ?? right),
  };
}

export function separateOffsets(editor: Editor): void {
  for (const address of editor.definition.instructions) {
    const { opcode, type, operands, details } = address;
    if (opcode !== 'getelementptr' || type.kind !== 'pointer') continue;
    const [reach, wide] = [REACH[type.addressSpace], integerType(indexBits(type.addressSpace))];
    if (!reach) continue;

    let [bytes, stepped] = [0n, undefined as IrType | undefined];
    const sums = operands.slice(1).map((index): Sum | undefined => {
      const field = index.kind === 'integer' ? Number(index.value) : 0;
      stepped = stepped ? memberType(stepped, field) : details.elementType;
      if (index.kind !== 'instruction' || index.type.kind !== 'integer' || index.type.bits > wide.bits)
        return undefined;
      const sum = sumOf(index, index.type === wide ? undefined : 'sext', wide);
      bytes += sum.constant * BigInt(allocationSize(stepped!));
      return sum.constant ? sum : undefined;
    });
    if (bytes === 0n || bytes < reach[0] || bytes > reach[1]) continue;

    const why = (): string =>
      `${bytes} bytes of this address are a constant, which a memory instruction can add by itself. Without it, ` +
      'neighbouring addresses are the same value, and share their registers.';
    editor.step('prepare.constant-offset', address, why, () => {
      const cursor = editor.before(address);
      const indices = sums.map((sum, place) =>
        sum ? (sum.rest?.(cursor) ?? integerConstant(wide, 0)) : operands[place + 1],
      );
      // The base alone may lie outside the object, so neither part is `inbounds`.
      const base = cursor.add(
        { opcode, type, operands: [operands[0], ...indices], details },
        nameAfter(address, 'base'),
      );
      editor.replace(address, moved(cursor, base, bytes, nameAfter(address, 'offset')));
    });
  }
}

/** Constants that are too large for an instruction are counted from a base that lies near them. */
export function shareFarBases(editor: Editor): void {
  const span = flatOffsetField(editor.target, 'global').max + 1n;
  const neighbours = new Map<string, [address: IrInstruction, bytes: bigint][]>();
  for (const address of editor.definition.instructions) {
    const { opcode, type, details } = address;
    const [pointer, index, further] = address.operands;
    const isGlobal = type.kind === 'pointer' && type.addressSpace === AddressSpace.global;
    if (opcode !== 'getelementptr' || !isGlobal || !isLocal(pointer) || index?.kind !== 'integer' || further) continue;
    const bytes = index.value * BigInt(allocationSize(details.elementType!));
    const key = `${address.block!.id} ${pointer.id} ${bytes / span}`;
    if (span > 1n && bytes >= span && !neighbours.get(key)?.push([address, bytes]))
      neighbours.set(key, [[address, bytes]]);
  }
  for (const group of neighbours.values()) {
    if (group.length < 2) continue;
    const [[first, firstBytes]] = group;
    const far = firstBytes - (firstBytes % span);
    const why = (): string =>
      `${group.length} addresses lie too far from ${first.operands[0]} for a memory instruction to add the distance. ` +
      `They now share a base ${far} bytes on, and need no addition of their own.`;
    editor.step('prepare.far-offset', first, why, () => {
      const base = moved(editor.before(first), first.operands[0], far, nameAfter(first, 'base'));
      for (const [address, bytes] of group)
        editor.replace(address, moved(editor.before(address), base, bytes - far, nameAfter(address, 'offset')));
    });
  }
}

function moved(cursor: Cursor, base: IrValue, bytes: bigint, name: string): IrValue {
  const distance = integerConstant(integerType(indexBits(addressSpaceOf(base.type)!)), bytes);
  const { type } = base;
  return cursor.add({ opcode: 'getelementptr', type, operands: [base, distance], details: { elementType: I8 } }, name);
}
