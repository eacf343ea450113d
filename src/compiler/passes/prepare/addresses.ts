// Memory instructions add a constant for free. With that taken out, neighbouring addresses are one value in registers.
import { integerConstant } from '../../ir/constants.ts';
import type { IrInstruction } from '../../ir/instruction.ts';
import { allocationSize, indexBits } from '../../ir/layout.ts';
import { I8, integerType, memberType } from '../../ir/types.ts';
import type { IntegerType, IrType } from '../../ir/types.ts';
import type { IrValue } from '../../ir/values.ts';
import { AddressSpace } from '../../mir/types.ts';
import type { Cursor } from '../../rewrite/ir-cursor.ts';
import { nameAfter } from '../../rewrite/ir-editor.ts';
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
      const moved = { opcode, type, operands: [base, integerConstant(wide, bytes)], details: { elementType: I8 } };
      editor.replace(address, cursor.add(moved, nameAfter(address, 'offset')));
    });
  }
}
