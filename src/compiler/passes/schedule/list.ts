// List scheduling from the bottom up. An instruction is ready once all that must follow it have their places.
import FlatQueue from 'flatqueue';
import { laneCount } from '../../analysis/accesses.ts';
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

/** By position: whether it names a register of this kind, or holds back an instruction that does. */
function bearingOn(kind: Kind, dependences: Dependences, { operands }: LiveValues): boolean[] {
  const isOfKind = ({ value }: { readonly value: Value }): boolean => kindOf(value) === kind;
  const bears: boolean[] = [];
  for (const [position, { reads, writes }] of operands.entries())
    bears.push(reads.some(isOfKind) || writes.some(isOfKind) || dependences[position].some((each) => bears[each]));
  return bears;
}

/** The ready instructions, by how many more registers are live above them than below. */
class ReadyList {
  private readonly queues = { vector: new FlatQueue(), scalar: new FlatQueue() };
  private readonly bears: Readonly<Record<Kind, readonly boolean[]>>;
  private readonly isTaken: Uint8Array;
  /** The ready readers of each value that would make more of it live. They get cheaper once another has. */
  private readonly waiting = new Map<Value, number[]>();
  private last: number;

  constructor(
    dependences: Dependences,
    private readonly live: LiveValues,
  ) {
    this.bears = { vector: bearingOn('vector', dependences, live), scalar: bearingOn('scalar', dependences, live) };
    this.isTaken = new Uint8Array(dependences.length);
    this.last = dependences.length - 1;
  }

  add(position: number): void {
    this.rank(position);
    for (const { value } of this.live.operands[position].reads) this.watch(position, value);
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
    const grown = this.live.operands[position].reads.filter(({ value, lanes }) => lanes & ~value.lanes);
    this.isTaken[position] = 1;
    this.live.stepBack(position);
    for (const { value } of grown) {
      const readers = this.waiting.get(value) ?? [];
      this.waiting.delete(value);
      for (const reader of readers) {
        if (this.isTaken[reader]) continue;
        this.rank(reader);
        this.watch(reader, value);
      }
    }
  }

  growth(position: number): Load {
    const { reads, writes } = this.live.operands[position];
    const growth = { vector: 0, scalar: 0 };
    for (const { value, lanes } of reads) growth[kindOf(value)] += laneCount(lanes & ~value.lanes);
    for (const { value, ends } of writes) growth[kindOf(value)] -= laneCount(value.lanes & ends);
    return growth;
  }

  private watch(position: number, value: Value): void {
    const { lanes } = this.live.operands[position].reads.find((read) => read.value === value)!;
    if (lanes & ~value.lanes && !this.waiting.get(value)?.push(position)) this.waiting.set(value, [position]);
  }

  /** What has no bearing on a kind is worth moving only if that frees some of the other. */
  private rank(position: number): void {
    const growth = this.growth(position);
    for (const kind of KINDS) {
      const other = growth.vector + growth.scalar - growth[kind];
      if (this.bears[kind][position] || other < 0)
        this.queues[kind].push(position, (OUTWEIGHS * growth[kind] + other) * this.isTaken.length - position);
    }
  }
}

/** Keeps the given order for as long as no more than `room` is live, and otherwise takes what adds the least. */
export function listSchedule(dependences: Dependences, live: LiveValues, room: Load): Order {
  live.reset();
  const followers = new Int32Array(dependences.length);
  for (const earlier of dependences) for (const position of earlier) followers[position]++;
  const ready = new ReadyList(dependences, live);
  followers.forEach((count, position) => count === 0 && ready.add(position));

  const picks = dependences.map((): Pick => {
    const { sgpr, vgpr, agpr } = live.counts;
    const [held, growth] = [{ vector: vgpr + agpr, scalar: sgpr }, ready.growth(ready.latest())];
    const short = KINDS.find((kind) => growth[kind] > 0 && held[kind] + growth[kind] > room[kind]);
    const position = short ? ready.cheapest(short) : ready.latest();
    ready.take(position);
    for (const earlier of dependences[position]) if (--followers[earlier] === 0) ready.add(earlier);
    return { position, short };
  });
  return { picks, peak: live.peak };
}
