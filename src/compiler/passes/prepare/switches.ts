// A wave can split only two ways at once, so a switch becomes a chain of branches.
import type { IrBlock } from '../../ir/block.ts';
import type { IrInstruction } from '../../ir/instruction.ts';
import type { IrValue } from '../../ir/values.ts';
import { inputsOf } from '../../rewrite/ir-editor.ts';
import type { Editor } from './rules.ts';

export function lowerSwitches(editor: Editor): void {
  const why = (): string =>
    'A GPU has no jump that sends each lane its own way. The switch becomes a chain of tests, one for each destination.';
  for (const { terminator } of [...editor.definition.blocks]) {
    if (terminator?.opcode === 'switch')
      editor.step('prepare.switch', terminator, why, () => lower(editor, terminator));
  }
}

function lower(editor: Editor, instruction: IrInstruction): void {
  const origin = instruction.block!;
  const [subject, ...values] = instruction.operands;
  const [fallback, ...targets] = instruction.blocks;
  const cases = new Map<IrBlock, IrValue[]>();
  targets.forEach((target, index) => {
    if (target !== fallback && !cases.get(target)?.push(values[index])) cases.set(target, [values[index]]);
  });
  editor.remove(instruction);

  const arrive = (target: IrBlock, from: IrBlock): void => {
    for (const phi of target.phis) {
      const others = inputsOf(phi).filter(([, source]) => source !== origin);
      editor.setInputs(phi, [...others, [phi.incomingFrom(origin)!, from]]);
    }
  };
  let [block, left] = [origin, cases.size];
  for (const [target, own] of cases) {
    const cursor = editor.atEnd(block);
    const tests = own.map((value) => cursor.compare('eq', subject, value, 'is.case'));
    const next = --left > 0 ? editor.addBlockAfter('next.case', block) : undefined;
    const matches = tests.reduce((a, b) => cursor.binary('or', a, b, 'any.case'));
    cursor.branch([target, next ?? fallback], matches);
    arrive(target, block);
    block = next ?? block;
  }
  if (cases.size === 0) editor.atEnd(block).branch([fallback]);
  arrive(fallback, block);
}
