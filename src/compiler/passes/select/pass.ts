import { postOrder } from '../../analysis/control-flow.ts';
import type { Block } from '../../mir/block.ts';
import type { MachineFunction } from '../../mir/function.ts';
import type { Instruction } from '../../mir/instruction.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import type { Pass, PassInput } from '../../rewrite/pass.ts';
import { ruleContext } from '../../rewrite/rule.ts';
import { RuleSet } from '../../rewrite/rule-set.ts';
import { isTriviallyDead } from '../../target/instruction-traits.ts';
import { SelectBuilder } from './builder.ts';
import type { SelectContext, SelectRule } from './context.ts';
import { frameSteps, settleFrame } from './frame.ts';
import {
  alignTuple,
  emptyUnreachable,
  housekeepingSteps,
  narrowImplicitVcc,
  removeDead,
  removeRedundantCopies,
} from './housekeeping.ts';
import { KillFlags, killFlagStep } from './kill-flags.ts';
import { selectionRules } from './rules/index.ts';

const ruleSet = new RuleSet<SelectContext, SelectRule>(selectionRules);

/** Readers are selected before what they read, so a value that every reader has folded in is dead when its turn comes. */
function selectBottomUp(block: Block, kills: KillFlags, context: SelectContext): void {
  let upcoming = block.last;
  context.build.observers.push({
    erasing(instruction) {
      if (instruction === upcoming) upcoming = instruction.previous;
    },
  });
  while (upcoming) {
    const root: Instruction = upcoming;
    upcoming = root.previous;
    if (!kills.isEmpty) kills.declineIfFolded(root);
    if (isTriviallyDead(root)) removeDead(root, context);
    else if (!root.isGeneric) ruleSet.tryApply(root, context);
    else if (kills.isEmpty) ruleSet.apply(root, context);
    else kills.carryOver(root, context, ruleSet);
  }
  context.build.observers.pop();
}

/** llc takes banks for granted here, and may crash without them. */
function declineMissingBanks({ registers, properties }: MachineFunction): void {
  if (properties.regBankSelected) return;
  const bare = registers.find(
    ({ definition, bank, registerClass }) => definition?.isGeneric && !bank && !registerClass,
  );
  if (bare) throw new NotModelled(`selection of ${bare}, which has no bank; run regbankselect first`, bare.definition);
}

function run(input: PassInput): void {
  const { fn, target } = input;
  declineMissingBanks(fn);
  const kills = new KillFlags(fn);
  const context = ruleContext(input, new SelectBuilder(input));
  const reachable = new Set(postOrder(fn));
  for (const block of reachable) selectBottomUp(block, kills, context);

  for (const block of fn.blocks) {
    if (reachable.has(block)) removeRedundantCopies(block, context);
    else emptyUnreachable(block, context);
  }
  settleFrame(context);
  if (target.waveSize === 32) for (const instruction of fn.instructions) narrowImplicitVcc(instruction, context);
  if (target.needsAlignedVgprs) for (const register of fn.registers) alignTuple(register, context);
  // Types mean nothing from here on. This is a change of the whole function's form, not a rewrite.
  for (const register of fn.registers) register.type = undefined;
  fn.properties.selected = true;
}

export const selectInstructions: Pass = {
  name: 'instruction-select',
  rules: [...selectionRules, ...housekeepingSteps, ...frameSteps, killFlagStep],
  run,
};
