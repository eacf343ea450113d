import type { OpcodeName, Operation } from '../../../mir/names.ts';
import type { ANY_OPCODE } from '../../../rewrite/pass.ts';
import type { LegalizeRule } from '../context.ts';
import { branchRules } from './branches.ts';
import { floatRules } from './float/index.ts';
import { foreignOpcode } from './foreign.ts';
import { integerRules } from './integer/index.ts';
import { intrinsicRules } from './intrinsics/index.ts';
import { memoryRules } from './memory/index.ts';
import { phiRules } from './phi.ts';
import { valueRules } from './values.ts';
import { vectorRules } from './vector/index.ts';

/** The intrinsics come last, since they end with a rule for every intrinsic that needs no change. */
export const rules: readonly LegalizeRule[] = [
  ...valueRules,
  ...phiRules,
  ...branchRules,
  ...integerRules,
  ...vectorRules,
  ...memoryRules,
  ...floatRules,
  foreignOpcode,
  ...intrinsicRules,
];

const byOpcode = new Map<Operation | typeof ANY_OPCODE, LegalizeRule[]>();
for (const rule of rules) {
  for (const opcode of rule.opcodes) byOpcode.set(opcode, [...(byOpcode.get(opcode) ?? []), rule]);
}

export function rulesOf(opcode: OpcodeName): readonly LegalizeRule[] {
  return byOpcode.get(opcode) ?? [];
}
