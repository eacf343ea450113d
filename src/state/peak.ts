import type { Listing, Pool, ValueView } from '../compiler/views/types.ts';

/** Lane masks live in SGPRs. */
export function poolOf({ bank }: ValueView): Pool {
  return bank === 'vcc' ? 'sgpr' : (bank ?? 'none');
}

/** The values that make up a peak, with how many registers of each are live. */
export function liveAtPeak({ values, peak }: Listing, pool: Pool): Map<ValueView, number> {
  return new Map(peak[pool].holders.map(({ value, registers }) => [values[value], registers]));
}
