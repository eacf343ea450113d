// Links between snapshots that are not neighbours.
import type { Link } from '../data.ts';
import type { Snapshot, Timeline } from '../timeline.ts';
import { inferLinks } from './infer.ts';
import { irOutlineOf, outlineOf } from './outline.ts';
import type { Item } from './outline.ts';

/** Of one timeline, in either order, by way of every pass in between. */
export function linksAcross(snapshots: readonly Snapshot[], left: Snapshot, right: Snapshot): Link[] {
  const [first, last] = [left, right].map((each) => snapshots.indexOf(each));
  if (first > last) return linksAcross(snapshots, right, left).map(reversed);
  if (left.traits.language !== right.traits.language) return [];
  const starts = idsOf(left);
  // For each instruction, its ancestors on the left, and whether it is still that very instruction.
  let origins = new Map(starts.map((id) => [id, new Map([[id, true]])]));
  for (const snapshot of snapshots.slice(first + 1, last + 1).filter((each) => !each.isIdle())) {
    const next: typeof origins = new Map();
    for (const { before, after, kind } of snapshot.links()) {
      if (after === undefined) continue;
      const own = next.get(after) ?? next.set(after, new Map()).get(after)!;
      for (const [origin, isSame] of origins.get(before!) ?? []) own.set(origin, isSame && kind === 'same');
    }
    origins = next;
  }
  const links = [...origins].flatMap(([after, own]) =>
    own.size === 0
      ? link(undefined, after, 'added')
      : [...own].map(([before, isSame]) => link(before, after, isSame ? 'same' : 'rewritten')),
  );
  const survivors = new Set(links.map(({ before }) => before));
  return links.concat(starts.filter((id) => !survivors.has(id)).map((id) => link(id, undefined, 'removed')));
}

/** Of two runs of a compiler, which number their virtual registers differently. */
export function linksBetweenRuns(...sides: [Timeline, Snapshot][]): Link[] {
  const [left, right] = sides.map(([{ target }, snapshot]): Item[] => {
    const code = snapshot.code();
    return code.language === 'ir' ? irOutlineOf(code.rows) : outlineOf(code.fn, target, { keepsNames: false });
  });
  return sides[0][1].traits.language === sides[1][1].traits.language ? inferLinks(left, right) : [];
}

function idsOf(snapshot: Snapshot): number[] {
  const code = snapshot.code();
  return (code.language === 'ir' ? code.rows : code.fn.instructions).map(({ id }) => id);
}

function link(before: number | undefined, after: number | undefined, kind: Link['kind']): Link {
  return { before, after, kind, step: undefined };
}

function reversed({ before, after, kind }: Link): Link {
  return link(after, before, kind === 'added' ? 'removed' : kind === 'removed' ? 'added' : kind);
}
