// Among the instructions that have no twin, finds those that took the place of others.
import type { Item } from './outline.ts';
import type { Key, Pairing, Side } from './pairing.ts';

/** By index on the later side: the indices on the earlier side that it was made of. */
export function parentsOf(pairing: Pairing): Map<number, number[]> {
  pairing.findGaps();
  const parents = new Map<number, number[]>();
  addByResults(pairing, parents);
  addByKey(pairing, parents, ({ memory }) => memory || undefined);
  addMerged(pairing, parents);
  addByKey(pairing, parents, ({ isTerminator }, index, { gaps }) => (isTerminator ? `${gaps[index]}` : undefined));
  addHelpers(pairing.after, parents);
  return parents;
}

/** A physical register tells only nearby. */
function resultsOf(side: Side, index: number): string[] {
  const { writes, opcode }: Item = side.items[index];
  if (opcode === 'BUNDLE') return [];
  return writes.flatMap(({ name, units, isVirtual }) => {
    if (name === undefined) return [];
    return isVirtual ? units : units.map((unit) => `${side.gaps[index]} ${unit}`);
  });
}

/** What writes a register now has taken the place of what wrote it before. */
function addByResults({ before, after }: Pairing, parents: Map<number, number[]>): void {
  const writers = new Map<string, { readonly indices: number[]; taken: number }>();
  for (const index of before.free) {
    for (const unit of resultsOf(before, index)) {
      if (!writers.has(unit)) writers.set(unit, { indices: [], taken: 0 });
      writers.get(unit)!.indices.push(index);
    }
  }
  for (const index of after.free) {
    const found = resultsOf(after, index).flatMap((unit) => {
      const earlier = writers.get(unit);
      return earlier ? earlier.indices[Math.min(earlier.taken++, earlier.indices.length - 1)] : [];
    });
    if (found.length > 0) parents.set(index, [...new Set(found)]);
  }
}

function addByKey({ before, after }: Pairing, parents: Map<number, number[]>, keyOf: Key): void {
  const groups = before.groupFree(keyOf);
  for (const [key, later] of after.groupFree(keyOf)) {
    const earlier = groups.get(key);
    if (earlier?.length !== later.length) continue;
    for (const [place, index] of later.entries()) if (!parents.has(index)) parents.set(index, [earlier[place]]);
  }
}

/** An access that is made of several keeps the memory operand of each. */
function addMerged({ before, after }: Pairing, parents: Map<number, number[]>): void {
  const accesses = before.groupFree(({ memory }) => memory || undefined);
  for (const index of after.free) {
    const parts = after.items[index].memory.split(/(?<=\)),(?=\()/);
    const found = parts.length > 1 ? parts.map((part) => accesses.get(part)) : [];
    if (found.length > 0 && found.every((each) => each?.length === 1))
      parents.set(index, [...new Set(found.flat() as number[])]);
  }
}

/** A new instruction that serves only one replacement is a part of it. */
function addHelpers(after: Side, parents: Map<number, number[]>): void {
  const served = new Map<number, number | 'several'>();
  for (let index = after.items.length - 1; index >= 0; index--) {
    const master = served.get(index);
    if (after.isFree(index) && !parents.has(index) && typeof master === 'number') parents.set(index, [master]);
    const own = parents.get(index)?.[0] ?? 'several';
    for (const writer of after.flow[index].writers)
      served.set(writer, (served.get(writer) ?? own) === own ? own : 'several');
  }
}
