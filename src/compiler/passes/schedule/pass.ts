// MIRscope's own scheduler. docs/schedule.md describes the method.
import { Builder } from '../../rewrite/builder.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import type { Pass } from '../../rewrite/pass.ts';
import { ruleContext } from '../../rewrite/rule.ts';
import { applyPlan, MOVE_RULE } from './moves.ts';
import { planOrders } from './plan.ts';

export const schedule: Pass = {
  name: 'schedule',
  rules: [{ id: MOVE_RULE, opcodes: [] }],
  run(input): void {
    const generic = input.fn.instructions.find(({ isGeneric }) => isGeneric);
    if (generic) throw new NotModelled('scheduling for instructions that are not selected yet', generic);
    const context = ruleContext(input, new Builder(input));
    for (const plan of planOrders(input)) applyPlan(plan, context);
  },
};
