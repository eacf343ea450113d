import { findExecMasks } from '../../../analysis/exec-masks.ts';
import { Builder } from '../../../rewrite/builder.ts';
import { exactUniformity } from '../../../lowering/exact-uniformity.ts';
import { declineLostTypes } from '../../../lowering/lost-types.ts';
import type { Pass } from '../../../rewrite/pass.ts';
import { RuleSet } from '../../../rewrite/rule-set.ts';
import { assignmentRules } from './rules/assignment.ts';

const ruleSet = new RuleSet(assignmentRules, { keepsRoots: true });

export const selectUniformBanks: Pass = {
  name: 'amdgpu-regbankselect',
  rules: ruleSet.rules,
  run(input): void {
    const { fn } = input;
    declineLostTypes(fn);
    const uniformity = exactUniformity(input);
    const context = { ...input, build: new Builder(input), uniformity, execMasks: findExecMasks(fn) };
    for (const instruction of fn.instructions) {
      if (instruction.isGeneric || instruction.opcode === 'COPY') ruleSet.tryApply(instruction, context);
    }
    fn.properties.regBankSelected = true;
  },
};
