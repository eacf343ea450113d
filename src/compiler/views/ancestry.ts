// Derives from a stage's trace which instructions came from which.
import type { MachineFunction } from '../mir/function.ts';
import type { Rewrite } from '../rewrite/trace.ts';
import { changesSomething } from './stages.ts';
import type { Link } from './types.ts';

/** What the trace says of one instruction. */
class Life {
  /** The instructions that rewrites of this one made. */
  readonly children: number[] = [];
  /** The rewrites that looked at it. */
  readonly readers: Rewrite[] = [];
  createdAt: number | undefined;
  removedAt: number | undefined;
  /** The rewrite that best explains it: the last that changed it as its root, or failing that any that touched it. */
  explainedAt: number | undefined;
  private explanationRank = 0;

  mention(step: number, rank: number): void {
    if (rank < this.explanationRank) return;
    this.explainedAt = step;
    this.explanationRank = rank;
  }
}

class Lives extends Map<number, Life> {
  of(id: number): Life {
    return this.get(id) ?? this.set(id, new Life()).get(id)!;
  }
}

function livesIn(rewrites: readonly Rewrite[]): Lives {
  const lives = new Lives();
  for (const rewrite of rewrites) {
    const { step, root, read, removed, created, changed, retyped } = rewrite;
    for (const child of created) {
      if (root !== undefined) lives.of(root).children.push(child);
      for (const id of removed) if (id !== root) lives.of(id).children.push(child);
      lives.of(child).createdAt = step;
    }
    for (const id of removed) lives.of(id).removedAt = step;
    for (const id of read) lives.of(id).readers.push(rewrite);
    for (const id of changed) lives.of(id).mention(step, 1);
    for (const id of retyped) lives.of(id).mention(step, 1);
    if (root !== undefined) lives.of(root).mention(step, changesSomething(rewrite) ? 3 : 2);
  }
  return lives;
}

/** `same` here means only that the instruction is still there; its text may differ. */
export function linksOf(before: MachineFunction, after: MachineFunction, rewrites: readonly Rewrite[]): Link[] {
  const lives = livesIn(rewrites);
  const survivors = new Set(after.instructions.map(({ id }) => id));
  const survivingFrom = (ids: readonly number[]): number[] => {
    const family = new Set(ids);
    for (const id of family) for (const child of lives.get(id)?.children ?? []) family.add(child);
    return [...family].filter((id) => survivors.has(id));
  };

  const linksFrom = (id: number): Link[] => {
    const life = lives.get(id);
    const isKept = survivors.has(id) && !life?.children.length;
    if (isKept) return [{ before: id, after: id, kind: 'same', step: life?.explainedAt }];
    const heirs = survivingFrom([id]).map((heir): Link => {
      if (heir === id) return { before: id, after: id, kind: 'same', step: life?.explainedAt };
      return { before: id, after: heir, kind: 'rewritten', step: lives.of(heir).createdAt };
    });
    if (heirs.length > 0) return heirs;
    const folds = (life?.readers ?? []).flatMap(({ step, root, created }) =>
      survivingFrom(root === undefined ? created : [root, ...created]).map((heir) => [heir, step] as const),
    );
    if (folds.length === 0) return [{ before: id, after: undefined, kind: 'removed', step: life?.removedAt }];
    return [...new Map(folds)].map(([heir, step]) => ({ before: id, after: heir, kind: 'folded', step }));
  };

  const links: Link[] = [];
  for (const { id } of before.instructions) for (const link of linksFrom(id)) links.push(link);
  const linked = new Set(links.map((link) => link.after));
  for (const id of survivors) {
    if (!linked.has(id)) links.push({ before: undefined, after: id, kind: 'added', step: lives.get(id)?.createdAt });
  }
  return links;
}

export type SourceLines = ReadonlyMap<number, readonly number[]>;

/** The source lines of each instruction of `fn`: its own, and those of its ancestors. */
export function sourceLinesOf(fn: MachineFunction, links: readonly Link[], earlier: SourceLines): SourceLines {
  const lines = new Map(fn.instructions.map(({ id, span }) => [id, span ? [span.line] : []]));
  const folds = links.filter(({ kind }) => kind === 'folded');
  for (const { before, after } of [...links.filter(({ kind }) => kind !== 'folded'), ...folds]) {
    if (before === undefined || after === undefined) continue;
    const own = lines.get(after)!;
    for (const line of earlier.get(before) ?? []) if (own.length < MAX_LINES && !own.includes(line)) own.push(line);
  }
  return lines;
}

// An instruction at the end of a long chain of folds is not better explained by all of them.
const MAX_LINES = 16;
