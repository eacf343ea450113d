// Lanes cannot leave a function one by one, so all its ends become one.
import type { IrBlock } from '../../../ir/block.ts';
import { FALSE, poisonOf } from '../../../ir/constants.ts';
import { VOID } from '../../../ir/types.ts';
import { NotModelled } from '../../../rewrite/failures.ts';
import type { Input } from '../../../rewrite/ir-editor.ts';
import type { Editor } from '../rules.ts';
import { funnel } from './funnel.ts';
import { edgesInto, listOf, loopsOutermostFirst } from './graph.ts';

export function giveEndlessLoopsExits(editor: Editor): void {
  for (const loop of loopsOutermostFirst(editor.definition)) {
    if (loop.exits.length > 0) continue;
    const { header } = loop;
    const back = edgesInto(header).filter(({ from }) => loop.has(from));
    const why = (): string =>
      `The loop at ${header} never ends. It gets an exit that is never taken, so that every path leads to the return.`;
    editor.step('prepare.endless-loop', back[0].from.terminator, why, () => {
      const latch = editor.addBlockAfter('Latch', back[0].from);
      funnel(editor, back, [header], latch);
      const never = editor.addBlockAfter('Never', latch);
      editor.atEnd(never).add({ opcode: 'unreachable', type: VOID, operands: [] });
      editor.setBranch(latch.terminator!, [never, header], FALSE);
    });
  }
}

export function unifyReturns(editor: Editor): void {
  const { definition } = editor;
  const ends = definition.blocks.filter(({ successors }) => successors.length === 0);
  if (ends.length < 2) return;
  if (ends.some(endsInJump)) throw new NotModelled('a call that must come last, in a function whose lanes part');
  const why = (): string =>
    `The function ends in ${listOf(ends)}, but a wave returns only once. Lanes that finish early wait for the rest ` +
    'in one last block.';
  editor.step('prepare.one-return', ends[0].terminator, why, () => {
    const { result } = definition.type;
    const last = editor.addBlock('Return');
    const inputs = ends.map((end): Input => [end.terminator!.operands[0] ?? poisonOf(result), end]);
    for (const end of ends) {
      editor.remove(end.terminator!);
      editor.atEnd(end).branch([last]);
    }
    const operands = result === VOID ? [] : [editor.phi(last, inputs, 'result')];
    editor.atEnd(last).add({ opcode: 'ret', type: VOID, operands });
  });
}

function endsInJump({ instructions }: IrBlock): boolean {
  return instructions.some(
    ({ details, callee }) =>
      details.call?.tail === 'musttail' ||
      (callee?.kind === 'global' && callee.name.startsWith('llvm.amdgcn.cs.chain')),
  );
}
