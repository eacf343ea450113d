// MIRscope's own register allocator. docs/allocation.md describes the method.
import { Builder } from '../../rewrite/builder.ts';
import type { Pass, PassInput } from '../../rewrite/pass.ts';
import { RuleSet } from '../../rewrite/rule-set.ts';
import type { RuleContext } from '../../rewrite/rule.ts';
import { Assignment, ASSIGNMENT_RULES } from './assignment.ts';
import { Fitting } from './fitting.ts';
import { isolate, ISOLATION_RULES } from './isolation.ts';
import { declineUnsupported } from './limits.ts';
import { controlFlowRules } from './rules/control-flow.ts';
import { pseudoRules } from './rules/pseudos.ts';
import { tupleRules } from './rules/tuples.ts';
import { EVICTION_RULES } from './spilling/eviction.ts';

const pseudos = new RuleSet([...controlFlowRules, ...pseudoRules]);
const tuples = new RuleSet(tupleRules);

function applyEverywhere(rules: RuleSet<RuleContext>, context: RuleContext): void {
  for (const instruction of context.fn.instructions) rules.tryApply(instruction, context);
}

/** The first step, which keeps SSA form. From here on, the pass only moves values about and picks registers. */
export function lowerPseudos(input: PassInput): void {
  declineUnsupported(input.fn);
  applyEverywhere(pseudos, { ...input, build: new Builder(input) });
}

export const allocate: Pass = {
  name: 'allocate',
  rules: [...pseudos.rules, ...tuples.rules, ...ISOLATION_RULES, ...EVICTION_RULES, ...ASSIGNMENT_RULES],
  run(input): void {
    const { fn } = input;
    lowerPseudos(input);
    const context = { ...input, build: new Builder(input) };
    applyEverywhere(tuples, context);
    new Assignment(context, new Fitting(context, isolate(context))).apply();
    Object.assign(fn.properties, { isSSA: false, noPhis: true, noVRegs: true });
  },
};
