// One instruction's ancestors and descendants.
import type { Code } from '../driver/code.ts';
import { printInstruction } from '../syntax/mir/print.ts';
import { isShown } from '../timeline/timeline.ts';
import type { Snapshot } from '../timeline/timeline.ts';
import type { History, Link } from './types.ts';

/** Follows an instruction in the code of `start` back to the first of the snapshots, and on to the last. */
export function historyOf(snapshots: readonly Snapshot[], start: Snapshot, instruction: number): History {
  const place = snapshots.indexOf(start);
  const family: Set<number>[] = [];
  family[place] = new Set([instruction]);
  for (let index = place; index > 0; index--)
    family[index - 1] = follow(snapshots[index].links(), 'after', family[index]);
  for (let index = place + 1; index < snapshots.length; index++)
    family[index] = follow(snapshots[index].links(), 'before', family[index - 1]);

  const stages = snapshots.flatMap((snapshot, index) => {
    if (!isShown(snapshot)) return [];
    const instructions = textsOf(snapshot.code(), family[index]).map((row) => ({
      ...row,
      rule: ruleOf(snapshot, row.id),
    }));
    return { stage: snapshot.key, instructions };
  });
  return { stages };
}

function follow(links: readonly Link[], from: 'before' | 'after', ids: ReadonlySet<number>): Set<number> {
  const to = from === 'before' ? 'after' : 'before';
  return new Set(links.filter((link) => ids.has(link[from]!)).flatMap((link) => link[to] ?? []));
}

/** A whole listing, with its liveness and pressure, would cost far more than a few rows are worth. */
function textsOf(code: Code, ids: ReadonlySet<number>): { id: number; text: string }[] {
  if (code.language === 'ir') return code.rows.filter(({ id }) => ids.has(id)).map(({ id, text }) => ({ id, text }));
  const members = code.fn.instructions.filter(({ id }) => ids.has(id));
  return members.map((instruction) => ({ id: instruction.id, text: printInstruction(instruction) }));
}

function ruleOf(snapshot: Snapshot, id: number): string | undefined {
  const step = snapshot.links().find((link) => link.after === id && link.kind !== 'folded')?.step;
  return step === undefined ? undefined : snapshot.trace()?.rewrites[step].rule;
}
