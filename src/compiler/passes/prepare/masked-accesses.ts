// A GPU masks lanes, and not the elements of one lane's vector. So each element of a masked access gets a branch.
import { integerConstant, isUndefined, isZero, memberOf } from '../../ir/constants.ts';
import type { IrInstruction } from '../../ir/instruction.ts';
import { bitsOf } from '../../ir/layout.ts';
import { I1, I32, memberCount, scalarOf } from '../../ir/types.ts';
import { isConstant } from '../../ir/values.ts';
import type { IrValue } from '../../ir/values.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import type { Cursor } from '../../rewrite/ir-cursor.ts';
import type { Editor } from './rules.ts';

export const MASKED_ACCESS = /^llvm\.masked\.(?:load|store|gather|scatter)$/;

export function branchOnMask(editor: Editor, call: IrInstruction): void {
  const isLoad = call.type.kind === 'vector';
  const [given, address, mask] = (isLoad ? [2, 0, 1] : [0, 1, 2]).map((position) => call.arguments[position]);
  const type = scalarOf(given.type);
  const size = bitsOf(type) / 8;
  if (!Number.isInteger(Math.log2(size)) || size < 1) throw new NotModelled(`a masked access of ${given.type.text}`);
  const stated = call.details.call!.argumentAttributes[isLoad ? 0 : 1]?.number('align') ?? 1;

  let whole = given;
  for (let position = 0; position < memberCount(given.type); position++) {
    const index = integerConstant(I32, position);
    const pick = (cursor: Cursor, vector: IrValue, name: string): IrValue =>
      cursor.add({ opcode: 'extractelement', type: scalarOf(vector.type), operands: [vector, index] }, name);
    const access = (cursor: Cursor): IrValue => {
      const isScattered = address.type.kind === 'vector';
      const place = isScattered ? pick(cursor, address, 'place') : cursor.offset(address, position * size, 'place');
      const alignment = isScattered ? stated : Math.min(stated, size);
      if (!isLoad) return cursor.store(pick(cursor, given, 'element'), place, alignment);
      const operands = [whole, cursor.load(type, place, alignment, 'element'), index];
      return cursor.add({ opcode: 'insertelement', type: given.type, operands }, 'elements');
    };
    const known = isConstant(mask) ? memberOf(mask, position) : undefined;
    if (known && (isZero(known) || isUndefined(known))) continue;
    if (known?.kind === 'integer') {
      whole = access(editor.before(call));
      continue;
    }
    const head = call.block!;
    const end = editor.splitBefore(call, 'masked.next');
    const [test, arm] = [editor.atEnd(head), editor.atEnd(editor.addBlock('masked.on', end))];
    test.branch([arm.block, end], test.add({ opcode: 'extractelement', type: I1, operands: [mask, index] }, 'is.on'));
    const made = access(arm);
    arm.branch([end]);
    if (isLoad)
      whole = editor.phi(
        end,
        [
          [made, arm.block],
          [whole, head],
        ],
        'masked',
      );
  }
  if (isLoad) editor.replace(call, whole);
  else editor.remove(call);
}
