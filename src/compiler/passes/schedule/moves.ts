// Carries out a plan from the bottom up. Each move takes one instruction down, and leaves a function that is right.
import type { Instruction } from '../../mir/instruction.ts';
import { isRegisterOperand, withFlags } from '../../mir/operands.ts';
import type { RegisterOperand } from '../../mir/operands.ts';
import type { RuleContext } from '../../rewrite/rule.ts';
import { unitsOf } from './dependences.ts';
import type { Unit } from './dependences.ts';
import type { Plan } from './plan.ts';
import { whyMoved } from './reasons.ts';

export const MOVE_RULE = 'schedule.move';

const readsOf = ({ operands }: Instruction): RegisterOperand[] =>
  operands.filter(isRegisterOperand).filter(({ isDef }) => !isDef);

/** For each reader in the region, the later ones that mark one of its registers as `killed`. */
function killersIn(region: readonly Instruction[]): Instruction[][] {
  const nextKiller = new Map<Unit, Instruction>();
  const killers = region.toReversed().map((instruction) => {
    const reads = readsOf(instruction);
    const later = reads.flatMap(({ register }) => unitsOf(register).flatMap((unit) => nextKiller.get(unit) ?? []));
    for (const { register, isKill } of reads)
      if (isKill) for (const unit of unitsOf(register)) nextKiller.set(unit, instruction);
    return later;
  });
  return killers.reverse();
}

export function applyPlan(plan: Plan, { build, tracer }: RuleContext): void {
  const { region, live, order } = plan;
  const block = region[0].block!;
  const killers = killersIn(region);
  const unplaced = new Set<Instruction>();
  const end = region.at(-1)!.next;
  for (let each = region[0]; each !== end; each = each.next!) unplaced.add(each);

  let below = end;
  live.reset();
  for (const pick of order.picks) {
    const root = region[pick.position];
    let above = (below ? below.previous : block.last)!;
    while (above.isDebug) above = above.previous!;
    if (above === root) for (let each = root.next; each !== below; each = each!.next) unplaced.delete(each!);
    else {
      tracer.rewrite({ rule: MOVE_RULE, root, why: () => whyMoved(plan, pick, below) }, () => {
        build.at(block, below).move(root);
        // What tells a debugger of a value must not come before it.
        for (const user of debugUsersOf(root)) if (unplaced.delete(user)) build.move(user);
        for (const killer of killers[pick.position]) {
          if (!unplaced.has(killer) || !readsOf(killer).some(({ isKill }) => isKill)) continue;
          const operands = killer.operands.map((operand) =>
            isRegisterOperand(operand) && operand.isKill ? withFlags(operand, { isKill: false }) : operand,
          );
          build.edit(killer, { operands });
        }
      });
    }
    unplaced.delete(root);
    live.stepBack(pick.position);
    below = root;
  }
}

function debugUsersOf({ results }: Instruction): Instruction[] {
  return results.flatMap((result) => (result.isVirtual ? result.users.filter(({ isDebug }) => isDebug) : []));
}
