// Which values give up their registers. One sweep through the function: wherever too many are live, the cheapest goes.
import type { Point } from '../../../analysis/pressure.ts';
import type { Clock } from '../lifetimes.ts';
import type { Timeline } from '../timeline.ts';

/** A stretch for which a value that has given up its registers still needs some, around one instruction. */
export interface Need {
  readonly start: number;
  readonly end: number;
  readonly dwords: number;
}

export interface Candidate {
  /** One for each dword. */
  readonly timelines: readonly Timeline[];
  readonly needs: readonly Need[];
  /** The dwords that it would move, weighted by the depth of their loops. */
  readonly cost: number;
  /** A constant costs no memory, and goes before anything that does. */
  readonly isConstant: boolean;
  /** Of the candidates that share an owner, a sweep takes at most one. */
  readonly owner: object;
}

export interface Offer<Kind> {
  readonly candidate: Kind;
  /** One for each dword that it frees at each crowded instruction. */
  readonly gain: number;
}

export interface Choice<Kind> extends Offer<Kind> {
  /** Where it was chosen, and how many registers were live there after the earlier choices. */
  readonly point: Point;
  readonly live: number;
  /** How many could have made room there, and the best of the others. */
  readonly among: number;
  readonly runnerUp: Offer<Kind> | undefined;
}

/** How many registers are live at each moment. */
export function demandOf(timelines: Iterable<Timeline>, { end: last }: Clock): Int32Array {
  const demand = new Int32Array(last + 1);
  for (const { segments } of timelines) {
    for (const { start, end } of segments) {
      demand[start]++;
      demand[Math.min(end, last)]--;
    }
  }
  for (let time = 1; time <= last; time++) demand[time] += demand[time - 1];
  return demand;
}

interface Entry<Kind> extends Offer<Kind> {
  liveDwords: number;
  /** By moment. */
  readonly needed: Map<number, number>;
}

/** Those that are live anywhere that is crowded. */
function entriesOf<Kind extends Candidate>(
  candidates: readonly Kind[],
  demand: Int32Array,
  room: number,
  clock: Clock,
): Entry<Kind>[] {
  const crowdedBefore = new Int32Array(demand.length + 1);
  demand.forEach((live, time) => (crowdedBefore[time + 1] = crowdedBefore[time] + Number(live > room)));
  return candidates.flatMap((candidate) => {
    let moments = 0;
    for (const { segments } of candidate.timelines)
      for (const { start, end } of segments) moments += crowdedBefore[end] - crowdedBefore[start];
    if (moments === 0) return [];
    const needed = new Map<number, number>();
    for (const { start, end, dwords } of candidate.needs)
      for (let time = start; time < end; time++) needed.set(time, (needed.get(time) ?? 0) + dwords);
    return { candidate, gain: clock.instructionsIn(moments), liveDwords: 0, needed };
  });
}

const byPrice = (a: Offer<Candidate>, b: Offer<Candidate>): number =>
  Number(b.candidate.isConstant) - Number(a.candidate.isConstant) ||
  a.candidate.cost / a.gain - b.candidate.cost / b.gain;

/** Brings the demand down to `room` wherever the candidates can. */
export function chooseVictims<Kind extends Candidate>(
  candidates: readonly Kind[],
  demand: Int32Array,
  room: number,
  clock: Clock,
): Choice<Kind>[] {
  const events = new Array<[Entry<Kind>, number][] | undefined>(demand.length);
  for (const entry of entriesOf(candidates, demand, room, clock)) {
    for (const { start, end } of entry.candidate.timelines.flatMap(({ segments }) => segments)) {
      (events[start] ??= []).push([entry, 1]);
      (events[end] ??= []).push([entry, -1]);
    }
  }

  const choices: Choice<Kind>[] = [];
  const [live, taken] = [new Set<Entry<Kind>>(), new Set<object>()];
  /** What the choices so far have freed, and how that changes at each later moment. */
  let freed = 0;
  const changes = new Int32Array(demand.length);
  for (let time = 0; time < demand.length; time++) {
    freed += changes[time];
    for (const [entry, change] of events[time] ?? []) {
      entry.liveDwords += change;
      if (entry.liveDwords > 0 && !taken.has(entry.candidate.owner)) live.add(entry);
      else live.delete(entry);
    }
    if (demand[time] - freed <= room) continue;

    const free = (start: number, end: number, dwords: number): void => {
      if (end <= time) return;
      if (start <= time) freed += dwords;
      else changes[start] += dwords;
      changes[end] -= dwords;
    };
    const helps = ({ liveDwords, needed, candidate }: Entry<Kind>): boolean =>
      liveDwords > (needed.get(time) ?? 0) && !taken.has(candidate.owner);
    const offers = [...live].filter(helps).sort(byPrice);
    for (let index = 0; index < offers.length && demand[time] - freed > room; index++) {
      const { candidate, gain } = offers[index];
      if (taken.has(candidate.owner)) continue;
      taken.add(candidate.owner);
      live.delete(offers[index]);
      const [point, among] = [clock.pointAt(time), offers.length - index];
      choices.push({ candidate, gain, point, live: demand[time] - freed, among, runnerUp: offers[index + 1] });
      for (const { segments } of candidate.timelines) for (const { start, end } of segments) free(start, end, 1);
      for (const { start, end, dwords } of candidate.needs) free(start, end, -dwords);
    }
  }
  return choices;
}
