import type { Listing } from '../compiler/views/types.ts';
import type { RowLink } from './scene.ts';

/** Pairs the rows of two compilations of one source: those that descend from the same line, equal ones first. */
export function matchRows(left: Listing, right: Listing): RowLink[] {
  const groups = new Map<number | undefined, [number[], number[]]>();
  [left, right].forEach(({ rows }, side) => {
    rows.forEach(({ id, lines }, row) => {
      if (id === undefined) return;
      // Any further lines are those of instructions that were folded into it.
      const line = lines.at(0);
      if (!groups.has(line)) groups.set(line, [[], []]);
      groups.get(line)?.[side].push(row);
    });
  });
  return [...groups.values()].flatMap(([leftRows, rightRows]) => {
    const unmatched = new Map<string, number[]>();
    for (const row of rightRows.toReversed()) {
      const shape = shapeOf(right, row);
      if (!unmatched.has(shape)) unmatched.set(shape, []);
      unmatched.get(shape)?.push(row);
    }
    const links: RowLink[] = [];
    const leftOver = leftRows.filter((before) => {
      const after = unmatched.get(shapeOf(left, before))?.pop();
      if (after !== undefined) links.push({ before, after, kind: 'same', step: undefined });
      return after === undefined;
    });
    const rightOver = [...unmatched.values()].flat().sort((a, b) => a - b);
    return [...links, ...pairDifferences(leftOver, rightOver)];
  });
}

/** Two compilations number their virtual registers differently, which is no difference in the code. */
function shapeOf({ rows }: Listing, row: number): string {
  return rows[row].text.replace(/%\d+/g, '%');
}

function pairDifferences(left: readonly number[], right: readonly number[]): RowLink[] {
  const kind = left.length === 0 ? 'added' : right.length === 0 ? 'removed' : 'rewritten';
  return Array.from({ length: Math.max(left.length, right.length) }, (_, index) => ({
    before: left[index] ?? left.at(-1),
    after: right[index] ?? right.at(-1),
    kind,
    step: undefined,
  }));
}
