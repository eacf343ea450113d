// One instruction's ancestors and descendants.
import { printInstruction } from '../syntax/mir/print.ts';
import { isShown } from '../timeline/timeline.ts';
import type { Snapshot } from '../timeline/timeline.ts';
import type { History } from './types.ts';

/** Follows an instruction in the code of `start` back to the first of the snapshots, and on to the last. */
export function historyOf(snapshots: readonly Snapshot[], start: Snapshot, instruction: number): History {
  const place = snapshots.indexOf(start);
  const family: Set<number>[] = [];
  family[place] = new Set([instruction]);
  for (let index = place; index > 0; index--) family[index - 1] = follow(snapshots[index], 'after', family[index]);
  for (let index = place + 1; index < snapshots.length; index++)
    family[index] = follow(snapshots[index], 'before', family[index - 1]);

  const stages = snapshots.flatMap((snapshot, index) => {
    if (!isShown(snapshot)) return [];
    const rows = family[index].size > 0 ? textsOf(snapshot, family[index]) : [];
    const instructions = rows.map((row) => ({
      ...row,
      rule: ruleOf(snapshot, row.id),
    }));
    return { stage: snapshot.key, instructions };
  });
  return { stages, firstStage: stages.find(({ instructions }) => instructions.length > 0)?.stage };
}

function follow(snapshot: Snapshot, from: 'before' | 'after', ids: ReadonlySet<number>): Set<number> {
  // A log's dumps are read only for as far as the instruction lives.
  if (ids.size === 0) return new Set();
  const to = from === 'before' ? 'after' : 'before';
  return new Set(
    snapshot
      .links()
      .filter((link) => ids.has(link[from]!))
      .flatMap((link) => link[to] ?? []),
  );
}

/** A whole listing, with its liveness and pressure, would cost far more than a few rows are worth. */
export function textsOf(snapshot: Snapshot, ids: ReadonlySet<number>): { id: number; text: string }[] {
  const [code, { assembly }] = [snapshot.code(), snapshot];
  if (code.language === 'ir') return code.rows.filter(({ id }) => ids.has(id)).map(({ id, text }) => ({ id, text }));
  const members = code.fn.instructions.filter(({ id }) => ids.has(id));
  return members.map((instruction) => ({
    id: instruction.id,
    text: assembly?.texts[instruction.id] ?? printInstruction(instruction),
  }));
}

function ruleOf(snapshot: Snapshot, id: number): string | undefined {
  const step = snapshot.links().find((link) => link.after === id && link.kind !== 'folded')?.step;
  return step === undefined ? undefined : snapshot.trace()?.rewrites[step].rule;
}
