import { exactUniformity } from '../../../lowering/exact-uniformity.ts';
import type { Pass } from '../../../rewrite/pass.ts';
import { RuleSet } from '../../../rewrite/rule-set.ts';
import { BankLegalizeBuilder } from './builder.ts';
import { cleanUpRules } from './rules/clean-up.ts';
import { loadRules } from './rules/loads.ts';
import { unsupportedRules } from './rules/unsupported.ts';
import { tableRules } from './table.ts';

const legalizing = new RuleSet([...tableRules, ...loadRules, ...unsupportedRules], { keepsRoots: true });
const cleaning = new RuleSet(cleanUpRules, { keepsRoots: true });

export const legalizeBanks: Pass = {
  name: 'amdgpu-regbanklegalize',
  rules: [...legalizing.rules, ...cleaning.rules],
  run(input): void {
    const { fn } = input;
    const context = { ...input, build: new BankLegalizeBuilder(input), uniformity: exactUniformity(input) };
    for (const instruction of fn.instructions) {
      if (instruction.isGeneric && instruction.opcode !== 'G_BR') legalizing.apply(instruction, context);
    }
    for (const instruction of fn.instructions) if (!instruction.isErased) cleaning.tryApply(instruction, context);
  },
};
