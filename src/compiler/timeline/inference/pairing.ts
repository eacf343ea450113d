// Two lists of instructions, and which of them have been found to be the same one.
import { longestRise } from '../longest-rise.ts';
import { flowOf } from './flow.ts';
import type { Inputs } from './flow.ts';
import type { Item } from './outline.ts';

export const UNPAIRED = -1;

export class Side {
  /** By index: the index on the other side. */
  readonly partners: Int32Array;
  /** By index: how many pairs that kept their order come before it. See `Pairing.findGaps`. */
  readonly gaps: Int32Array;
  readonly flow: readonly Inputs[];

  constructor(readonly items: readonly Item[]) {
    this.partners = new Int32Array(items.length).fill(UNPAIRED);
    this.gaps = new Int32Array(items.length);
    this.flow = flowOf(items);
  }

  isFree(index: number): boolean {
    return this.partners[index] === UNPAIRED;
  }

  get free(): number[] {
    const free: number[] = [];
    for (let index = 0; index < this.items.length; index++) if (this.isFree(index)) free.push(index);
    return free;
  }

  groupFree(keyOf: Key): Map<string, number[]> {
    const groups = new Map<string, number[]>();
    for (const index of this.free) {
      const key = keyOf(this.items[index], index, this);
      if (key === undefined) continue;
      if (groups.has(key)) groups.get(key)!.push(index);
      else groups.set(key, [index]);
    }
    return groups;
  }
}

/** Instructions with the same key may be the same one. Undefined takes an instruction out of the round. */
export type Key = (item: Item, index: number, side: Side) => string | undefined;

/** Which groups of one key are paired, in their order: those of one member, those of equal size, or all. */
export type Boldness = 'unique' | 'equal' | 'any';

export class Pairing {
  constructor(
    readonly before: Side,
    readonly after: Side,
  ) {}

  pair(earlier: number, later: number): void {
    this.before.partners[earlier] = later;
    this.after.partners[later] = earlier;
  }

  pairBy(keyOf: Key, boldness: Boldness): void {
    const groups = this.before.groupFree(keyOf);
    if (groups.size === 0) return;
    for (const [key, later] of this.after.groupFree(keyOf)) {
      const earlier = groups.get(key) ?? [];
      if (boldness !== 'any' && (earlier.length !== later.length || (boldness === 'unique' && later.length > 1)))
        continue;
      for (let place = 0; place < Math.min(earlier.length, later.length); place++)
        this.pair(earlier[place], later[place]);
    }
  }

  /** Pairs only what lies between the same two pairs. */
  pairInGapsBy(keyOf: Key, boldness: Boldness): void {
    this.findGaps();
    this.pairBy((item, index, side) => {
      const key = keyOf(item, index, side);
      return key === undefined ? undefined : `${side.gaps[index]} ${key}`;
    }, boldness);
  }

  /** Grows runs of pairs downwards and upwards, which also serves blocks that have moved whole. */
  pairNeighboursBy(keyOf: Key): void {
    const { before, after } = this;
    const grow = (later: number, step: number): void => {
      if (after.isFree(later)) return;
      const [left, right] = [after.partners[later] + step, later + step];
      if (!before.isFree(left) || !after.isFree(right)) return;
      const key = keyOf(before.items[left], left, before);
      if (key !== undefined && key === keyOf(after.items[right], right, after)) this.pair(left, right);
    };
    for (let later = 0; later < after.items.length; later++) grow(later, 1);
    for (let later = after.items.length - 1; later >= 0; later--) grow(later, -1);
  }

  /** The longest run of pairs that kept their order cuts both sides into as many gaps. */
  findGaps(): void {
    const { before, after } = this;
    for (const { gaps } of [before, after]) gaps.fill(0);
    for (const later of longestRise(after.partners)) after.gaps[later] = before.gaps[after.partners[later]] = 1;
    for (const { gaps } of [before, after])
      for (let index = 1; index < gaps.length; index++) gaps[index] += gaps[index - 1];
  }
}
