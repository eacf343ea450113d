import type { Instruction } from '../../../mir/instruction.ts';
import { RuleSet } from '../../../rewrite/rule-set.ts';
import type { LegalizeContext, LegalizeRule } from '../context.ts';
import type { Worklist } from '../worklist.ts';

const ARTIFACTS = new Set(
  'TRUNC ZEXT SEXT ANYEXT MERGE_VALUES UNMERGE_VALUES CONCAT_VECTORS BUILD_VECTOR EXTRACT INSERT'
    .split(' ')
    .map((name) => `G_${name}`),
);

export const artifactRules: LegalizeRule[] = [];

const ruleSet = new RuleSet(artifactRules);

export function isArtifact({ opcode }: Instruction): boolean {
  return ARTIFACTS.has(opcode);
}

export function combineArtifact(root: Instruction, context: LegalizeContext, _queue: Worklist): boolean {
  return ruleSet.tryApply(root, context) !== undefined;
}
