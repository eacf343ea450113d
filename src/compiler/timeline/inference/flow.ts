// Where each instruction's inputs come from, whatever registers they pass through. It follows the layout of the code,
// and so guesses where paths join; both sides of a pass guess alike.
import type { Item } from './outline.ts';

/** A dword that an instruction computes, by the instruction's index, or the name of one that nothing writes. */
export type Origin = { readonly index: number; readonly dword: number } | string;

export interface Inputs {
  /** For each place that is read, the index of its last writer, or -1. */
  readonly writers: readonly number[];
  /** The same, but through any moves. */
  readonly origins: readonly Origin[];
}

export function flowOf(items: readonly Item[]): Inputs[] {
  const held = new Map<string, { writer: number; origin: Origin }>();
  return items.map(({ reads, writes, isMove }, index) => {
    const writers = reads.map(({ units }) => held.get(units[0])?.writer ?? -1);
    const origins = reads.map(({ units, isVirtual }) => held.get(units[0])?.origin ?? (isVirtual ? '' : units[0]));
    const moved = isMove
      ? reads.flatMap(({ units, isVirtual }) =>
          units.map((unit) => held.get(unit)?.origin ?? (isVirtual ? [] : unit)).flat(),
        )
      : [];
    let dword = 0;
    for (const { units } of writes)
      for (const unit of units) held.set(unit, { writer: index, origin: moved[dword++] ?? { index, dword } });
    return { writers, origins };
  });
}
