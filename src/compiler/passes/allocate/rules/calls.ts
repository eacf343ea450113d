import { tuple } from '../../../target/physical-registers.ts';
import { def } from '../../../mir/operands.ts';
import type { Rule } from '../../../rewrite/rule.ts';
import { rule } from '../pieces.ts';

export const callRules: readonly Rule[] = [
  rule({
    id: 'allocate.call-frame',
    opcodes: ['ADJCALLSTACKUP', 'ADJCALLSTACKDOWN'],
    emit: (build, _root, { fn }) => build.outline.editFrame({ carried: { ...fn.frame.carried, adjustsStack: true } }),
    why: ({ opcode }) =>
      `${opcode} only marks where a call ${opcode.endsWith('UP') ? 'begins' : 'ends'}. Arguments on the stack lie above the frame, so the stack pointer stays.`,
  }),
  rule({
    id: 'allocate.call',
    opcodes: ['SI_CALL_ISEL'],
    emit: (build, root) =>
      build.edit(root, { opcode: 'SI_CALL', operands: [def(tuple('sgpr', 30, 2)), ...root.operands] }),
    why: () => 'A call leaves the address to return to in s[30:31].',
  }),
];
