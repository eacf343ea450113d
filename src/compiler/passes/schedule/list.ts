// List scheduling from the bottom up. An instruction is ready once all that must follow it have their places.
import FlatQueue from 'flatqueue';
import { laneCount } from '../../analysis/liveness.ts';
import type { RegisterCounts } from '../../analysis/pressure.ts';
import type { Dependences } from './dependences.ts';
import type { LiveValues, Value } from './values.ts';

/** VGPRs and AGPRs are saved together. */
export type Kind = 'vector' | 'scalar';
export type Load = Readonly<Record<Kind, number>>;

export interface Pick {
  readonly position: number;
  /** What was short when it was picked. With none, it was simply the last in the given order. */
  readonly short: Kind | undefined;
  readonly readyCount: number;
}

export interface Order {
  /** From the region's last instruction to its first. */
  readonly picks: readonly Pick[];
  readonly peak: RegisterCounts;
}

const KINDS: readonly Kind[] = ['vector', 'scalar'];
/** More than any instruction adds of one kind, so that the other only breaks ties. */
const OUTWEIGHS = 1024;

const kindOf = ({ file }: Value): Kind => (file === 'sgpr' ? 'scalar' : 'vector');

/** The ready instructions, by how many more registers are live above them than below. */
class ReadyList {
  size = 0;
  private readonly queues = { vector: new FlatQueue(), scalar: new FlatQueue() };
  private readonly isTaken: Uint8Array;
  /** The ready readers of each value that is not live yet, and so counts against them. */
  private readonly waiting = new Map<Value, number[]>();
  private last: number;

  constructor(private readonly live: LiveValues) {
    this.isTaken = new Uint8Array(live.operands.length);
    this.last = live.operands.length - 1;
  }

  add(position: number): void {
    this.size++;
    this.rank(position);
    for (const { value } of this.live.operands[position].reads)
      if (!value.lanes && !this.waiting.get(value)?.push(position)) this.waiting.set(value, [position]);
  }

  /** In the given order. Nothing that is left can depend on it, so it is always ready. */
  latest(): number {
    while (this.isTaken[this.last]) this.last--;
    return this.last;
  }

  cheapest(kind: Kind): number {
    const queue = this.queues[kind];
    while (this.isTaken[queue.peek()!]) queue.pop();
    return queue.peek()!;
  }

  take(position: number): void {
    this.size--;
    this.isTaken[position] = 1;
    this.live.stepBack(position);
    for (const { value } of this.live.operands[position].reads) {
      for (const reader of this.waiting.get(value) ?? []) if (!this.isTaken[reader]) this.rank(reader);
      this.waiting.delete(value);
    }
  }

  /** A tuple counts in full against the reader that makes it live, since its other parts will follow. */
  growth(position: number): Load {
    const { reads, writes } = this.live.operands[position];
    const growth = { vector: 0, scalar: 0 };
    for (const { value } of reads) if (!value.lanes) growth[kindOf(value)] += laneCount(value.allLanes);
    for (const { value, ends } of writes) growth[kindOf(value)] -= laneCount(value.lanes & ends);
    return growth;
  }

  private rank(position: number): void {
    const { vector, scalar } = this.growth(position);
    const { length } = this.isTaken;
    this.queues.vector.push(position, (OUTWEIGHS * vector + scalar) * length - position);
    this.queues.scalar.push(position, (OUTWEIGHS * scalar + vector) * length - position);
  }
}

/** Keeps the given order for as long as no more than `room` is live, and otherwise takes what adds the least. */
export function listSchedule(dependences: Dependences, live: LiveValues, room: Load): Order {
  live.reset();
  const followers = new Int32Array(dependences.length);
  for (const earlier of dependences) for (const position of earlier) followers[position]++;
  const ready = new ReadyList(live);
  followers.forEach((count, position) => count === 0 && ready.add(position));

  const picks: Pick[] = [];
  while (ready.size > 0) {
    const { sgpr, vgpr, agpr } = live.counts;
    const [held, growth] = [{ vector: vgpr + agpr, scalar: sgpr }, ready.growth(ready.latest())];
    const short = KINDS.find((kind) => growth[kind] > 0 && held[kind] + growth[kind] > room[kind]);
    const position = short ? ready.cheapest(short) : ready.latest();
    picks.push({ position, short, readyCount: ready.size });
    ready.take(position);
    for (const earlier of dependences[position]) if (--followers[earlier] === 0) ready.add(earlier);
  }
  return { picks, peak: live.peak };
}
