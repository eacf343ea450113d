import type { Listing, Spill } from '../../compiler/views/types.ts';
import { plural } from '../plural.ts';

const found = new WeakMap<Listing, ReadonlyMap<number, Spill>>();

export function spillsByRow(listing: Listing): ReadonlyMap<number, Spill> {
  if (!found.has(listing)) {
    const byId = new Map<number | undefined, Spill>(listing.spills.map((spill) => [spill.id, spill]));
    const rows = byId.size === 0 ? [] : listing.rows;
    found.set(listing, new Map(rows.flatMap(({ id }, row) => (byId.has(id) ? [[row, byId.get(id)!] as const] : []))));
  }
  return found.get(listing)!;
}

export function describeSpill({ kind, place, loopDepth }: Spill): string {
  const where = place === 'lane' ? 'a lane of a VGPR' : 'scratch memory';
  return `${kind} ${kind === 'spill' ? 'to' : 'from'} ${where}${loopDepth > 0 ? ', in a loop' : ''}`;
}

/** Undefined for code with neither spills nor scratch. */
export function describeSpills({ spills, scratchBytes }: Listing): string | undefined {
  const counts = (['spill', 'reload'] as const).map((kind) => {
    const own = spills.filter((spill) => spill.kind === kind);
    const inLoops = own.filter(({ loopDepth }) => loopDepth > 0).length;
    return `${plural(own.length, kind)} (${inLoops || 'none'} in loops)`;
  });
  const parts = [
    ...(spills.length > 0 ? counts : []),
    ...(scratchBytes > 0 ? [`${plural(scratchBytes, 'byte')} of scratch`] : []),
  ];
  return parts.join(', ') || undefined;
}
