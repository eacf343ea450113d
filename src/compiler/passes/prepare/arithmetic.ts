// Writes out the arithmetic that the legalizer cannot do, or cannot do exactly.
import { integerConstant, poisonOf } from '../../ir/constants.ts';
import type { IrInstruction } from '../../ir/instruction.ts';
import { I32, memberCount, scalarOf } from '../../ir/types.ts';
import type { IrValue } from '../../ir/values.ts';
import { floatRemainderOf } from './float-remainder.ts';
import type { Editor, Expansion } from './rules.ts';
import { wideIntegersOf } from './wide-integers.ts';

export function expandArithmetic(editor: Editor): void {
  const pending = editor.definition.instructions;
  for (const root of pending) {
    const expansion: Expansion | undefined = wideIntegersOf(root) ?? floatRemainderOf(root);
    if (!expansion) continue;
    if (root.type.kind !== 'vector') editor.step(expansion.rule, root, expansion.why, () => expansion.write(editor));
    else {
      const why = (): string => `This ${root.opcode} has to be written out, so each element gets one of its own.`;
      for (const part of editor.step('prepare.by-elements', root, why, () => splitUp(editor, root))) pending.push(part);
    }
  }
}

function splitUp(editor: Editor, root: IrInstruction): IrInstruction[] {
  const [cursor, { opcode, type, flags }] = [editor.before(root), root];
  let whole: IrValue = poisonOf(type);
  const parts = Array.from({ length: memberCount(type) }, (_, position) => {
    const index = integerConstant(I32, position);
    const operands = root.operands.map((vector) =>
      cursor.add({ opcode: 'extractelement', type: scalarOf(vector.type), operands: [vector, index] }, 'element'),
    );
    const part = cursor.add({ opcode, type: scalarOf(type), operands, flags }, opcode);
    whole = cursor.add({ opcode: 'insertelement', type, operands: [whole, part, index] }, 'elements');
    return part;
  });
  editor.replace(root, whole);
  return parts;
}
