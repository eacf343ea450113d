// MIRscope's own register allocator. docs/allocation.md describes the method.
import { Builder } from '../../rewrite/builder.ts';
import type { Pass, PassInput } from '../../rewrite/pass.ts';
import { RuleSet } from '../../rewrite/rule-set.ts';
import type { RuleContext } from '../../rewrite/rule.ts';
import { Assignment, ASSIGNMENT_RULES } from './assignment.ts';
import { CALL_MASK_RULES, trimCallMasks, widenCallMasks } from './call-masks.ts';
import { Fitting } from './fitting.ts';
import { finishFrame, FRAME_RULES, lowerScratchDescriptor } from './frame.ts';
import { isolate, ISOLATION_RULES } from './isolation.ts';
import { declineUnsupported } from './limits.ts';
import { callRules } from './rules/calls.ts';
import { controlFlowRules } from './rules/control-flow.ts';
import { pseudoRules } from './rules/pseudos.ts';
import { reductionRules } from './rules/reductions.ts';
import { tupleRules } from './rules/tuples.ts';
import { EVICTION_RULES } from './spilling/eviction.ts';
import { lowerWholeWaveCode, WHOLE_WAVE_RULES } from './whole-wave.ts';

const pseudos = new RuleSet([...callRules, ...controlFlowRules, ...pseudoRules]);
const reductions = new RuleSet(reductionRules);
const tuples = new RuleSet(tupleRules);

function applyEverywhere(rules: RuleSet<RuleContext>, context: RuleContext): void {
  for (const instruction of context.fn.instructions) rules.tryApply(instruction, context);
}

/** The first step, which keeps SSA form. From here on, the pass only moves values about and picks registers. */
export function lowerPseudos(input: PassInput): void {
  declineUnsupported(input.fn);
  const context = { ...input, build: new Builder(input) };
  applyEverywhere(pseudos, context);
  // These split blocks, so they wait until what belongs at the top of a block has gone there.
  applyEverywhere(reductions, context);
  widenCallMasks(context);
  lowerScratchDescriptor(context);
  lowerWholeWaveCode(context, tuples);
}

export const allocate: Pass = {
  name: 'allocate',
  rules: [
    ...pseudos.rules,
    ...reductions.rules,
    ...CALL_MASK_RULES,
    ...WHOLE_WAVE_RULES,
    ...tuples.rules,
    ...ISOLATION_RULES,
    ...EVICTION_RULES,
    ...ASSIGNMENT_RULES,
    ...FRAME_RULES,
  ],
  run(input): void {
    const { fn } = input;
    lowerPseudos(input);
    const context = { ...input, build: new Builder(input) };
    applyEverywhere(tuples, context);
    new Assignment(context, new Fitting(context, isolate(context))).apply();
    // A frame that has its size has been through llc's own last passes.
    if (fn.frame.stackSize === 0) finishFrame(context);
    trimCallMasks(context);
    Object.assign(fn.properties, { isSSA: false, noPhis: true, noVRegs: true });
  },
};
