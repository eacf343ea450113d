// The rewrites that lead to an instruction, or on from it.
import { changesSomething } from '../rewrite/trace.ts';
import type { Rewrite } from '../rewrite/trace.ts';

/** Whether what the rewrite makes descends from this instruction. */
export function consumes({ root, removed }: Rewrite, id: number): boolean {
  return root === id || removed.includes(id);
}

export function actsOn(rewrite: Rewrite, id: number): boolean {
  return (
    (consumes(rewrite, id) && changesSomething(rewrite)) || rewrite.changed.includes(id) || rewrite.retyped.includes(id)
  );
}

function parentsOf({ root, removed }: Rewrite): readonly number[] {
  return root === undefined ? removed : [root, ...removed];
}

/** The rewrites of an instruction and of all that is made from it. */
export function rewritesFrom(steps: readonly Rewrite[], id: number): Rewrite[] {
  const family = new Set([id]);
  return steps.filter((rewrite) => {
    if (!parentsOf(rewrite).some((parent) => family.has(parent))) return false;
    for (const child of rewrite.created) family.add(child);
    return true;
  });
}

/** The rewrites of an instruction, and those that made it and its ancestors. */
export function rewritesToward(steps: readonly Rewrite[], id: number): Rewrite[] {
  const family = new Set([id]);
  const leadsToIt = (rewrite: Rewrite): boolean => {
    if (!rewrite.created.some((child) => family.has(child))) return consumes(rewrite, id);
    for (const parent of parentsOf(rewrite)) family.add(parent);
    return true;
  };
  return steps.toReversed().filter(leadsToIt).reverse();
}

/** An instruction and all that it was made from, including what no longer exists. */
export function ancestorsOf(steps: readonly Rewrite[], id: number): number[] {
  const makers = rewritesToward(steps, id).filter((rewrite) => !consumes(rewrite, id));
  return [id, ...makers.flatMap(parentsOf)];
}
