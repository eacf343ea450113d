// MIRscope's own clean-up of selected code. docs/fold.md describes the method.
import { reversePostOrder } from '../../analysis/control-flow.ts';
import type { MachineFunction } from '../../mir/function.ts';
import type { Pass } from '../../rewrite/pass.ts';
import { RuleSet } from '../../rewrite/rule-set.ts';
import { Available } from './available.ts';
import { FoldBuilder } from './builder.ts';
import type { FoldContext } from './context.ts';
import { Lanes } from './lanes.ts';
import { conditionRules, vccRule } from './rules/conditions.ts';
import { constantRules, moveRules } from './rules/constants.ts';
import { copyRules, scalarSourceRule } from './rules/copies.ts';
import { deadRule, fallThroughRule, lastJoinRule } from './rules/dead.ts';
import { shortRule, untieRule } from './rules/encodings.ts';
import { hoistRule } from './rules/loops.ts';
import { fixedAddressRule, mergeRules } from './rules/memory.ts';
import { repeatedMoveRule, repeatedWorkRule } from './rules/repeats.ts';

/** Moves are tidied only once their readers have taken what they can, and encodings are chosen last. */
const SWEEPS = [
  [
    deadRule,
    ...copyRules,
    ...conditionRules,
    untieRule,
    ...constantRules,
    scalarSourceRule,
    fixedAddressRule,
    repeatedWorkRule,
  ],
  [deadRule, ...copyRules, ...moveRules, repeatedMoveRule, repeatedWorkRule],
  [hoistRule],
  [deadRule, ...copyRules, repeatedMoveRule, ...mergeRules, vccRule],
  [untieRule, shortRule, fallThroughRule, lastJoinRule],
].map((rules) => new RuleSet<FoldContext>(rules, { keepsRoots: true }));

/** The rules take for granted that a register has one value, and a class. */
function isSelectedSsa(fn: MachineFunction): boolean {
  return (
    fn.properties.isSSA &&
    !fn.mayHave('partialDef') &&
    fn.registers.some(({ definition }) => definition) &&
    fn.registers.every(
      (each) => !each.hasSeveralDefinitions && (each.registerClass || !(each.definition || each.useCount)),
    ) &&
    fn.instructions.every((each) => !each.isGeneric && !each.isBundledWithPrevious)
  );
}

function sweep(rules: RuleSet<FoldContext>, context: FoldContext): void {
  const looksForTwins = rules.rules.includes(repeatedWorkRule) || rules.rules.includes(repeatedMoveRule);
  for (const block of reversePostOrder(context.fn)) {
    context.available.startBlock();
    for (const instruction of block.instructions) {
      if (instruction.isDebug) continue;
      while (!instruction.isErased && rules.tryApply(instruction, context));
      if (looksForTwins && !instruction.isErased) context.available.pass(instruction);
    }
  }
}

export const fold: Pass = {
  name: 'fold',
  rules: [...new Set(SWEEPS.flatMap(({ rules }) => rules))],
  run(input): void {
    const { fn } = input;
    if (!isSelectedSsa(fn)) return;
    const nextBlocks = new Map(fn.blocks.map((block, index) => [block, fn.blocks.at(index + 1)]));
    const shared = { ...input, build: new FoldBuilder(input), lanes: new Lanes(fn), hoisted: new Map(), nextBlocks };
    for (const rules of SWEEPS) sweep(rules, { ...shared, available: new Available() });
  },
};
