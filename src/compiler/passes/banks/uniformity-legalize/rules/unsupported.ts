import { ANY_OPCODE } from '../../../../rewrite/pass.ts';
import { describeCase } from '../methods.ts';
import type { BankRule } from '../methods.ts';

export const unsupportedRules: BankRule[] = [
  {
    id: 'bank-legalize.unsupported',
    opcodes: [ANY_OPCODE],
    reject: (_match, context, root) =>
      `This pass is unfinished in LLVM 22, and has no rule for ${describeCase(root, context)}. The classic bank selector may have one.`,
  },
];
