// First fit: each group takes the lowest registers that are free for all of its life.
import type { RegisterFile } from '../../analysis/pressure.ts';
import type { PhysicalRegister, Register } from '../../mir/registers.ts';
import { tuple } from '../../target/physical-registers.ts';
import type { Group } from './groups.ts';
import type { Lifetimes } from './lifetimes.ts';
import { Timeline } from './timeline.ts';

export interface FileLayout {
  readonly file: RegisterFile;
  /** How many registers the budget allows. */
  readonly size: number;
  readonly reserved: readonly PhysicalRegister[];
  /** For the physical registers that the function names already. */
  readonly lifetimes: Lifetimes;
  /** A bit for each register that costs a save and a restore, and so is taken last. */
  readonly calleeSaved: bigint;
}

/** Where a group went, and what kept it from going lower. */
export interface Place {
  readonly first: number;
  readonly wish?: Group['wishes'][number];
  /** The lowest start that was free but not allowed. */
  readonly misaligned?: number;
  /** The lowest start that was free, but would have had to be saved for the caller. */
  readonly spared?: number;
  /** What is in the way at the allowed start just below. */
  readonly obstacle?: { readonly first: number; readonly register: Register; readonly isReserved: boolean };
}

export interface Placement {
  readonly places: ReadonlyMap<Group, Place>;
  /** The highest register used, plus one. */
  readonly used: number;
}

const birthOf = ({ timelines }: Group): number =>
  timelines.reduce((birth, { segments }) => Math.min(birth, segments[0]?.start ?? birth), Number.MAX_SAFE_INTEGER);

/** Neither order always wins: going by time is best for single registers, and widest first leaves fewer holes. */
const ORDERS: readonly ((group: Group) => number)[] = [() => 0, ({ timelines }) => -timelines.length];

/** For each register of the file, the times at which no group can have it. */
export function fixedTimelines({ file, size, reserved, lifetimes }: FileLayout): Timeline[] {
  return Array.from({ length: size }, (_, number) => {
    const timeline = new Timeline();
    const owner = tuple(file, number);
    if (reserved.some((each) => each.contains(owner))) timeline.add({ start: 0, end: Infinity, value: -1, owner });
    else timeline.addAll(lifetimes.get(owner)?.[0]);
    return timeline;
  });
}

class FileInUse {
  private readonly timelines: Timeline[];
  /** The few sets of starts that groups have, each by register, since a bigint is slow to test. */
  private readonly startLists = new Map<bigint, readonly boolean[]>();

  constructor(private readonly layout: FileLayout) {
    this.timelines = fixedTimelines(layout);
  }

  wishedPlace(group: Group): Place | undefined {
    const wish = group.wishes.find(({ first }) => this.allows(group, first) && !this.occupant(group, first));
    return wish && { first: wish.first, wish };
  }

  lowestPlace(group: Group): Place | undefined {
    const span = (1n << BigInt(group.timelines.length)) - 1n;
    const starts = this.startsOf(group);
    let costly: Place | undefined;
    let misaligned: number | undefined;
    let blockedAt = 0;
    let blocker: Register | undefined;
    for (let first = 0; first + group.timelines.length <= this.layout.size; first++) {
      const isAllowed = starts[first];
      if (!isAllowed && misaligned !== undefined) continue;
      const register = this.occupant(group, first);
      if (!isAllowed) misaligned = register ? undefined : first;
      else if (register) {
        blockedAt = first;
        blocker = register;
      } else {
        const obstacle = blocker && { first: blockedAt, register: blocker, isReserved: this.isReserved(blocker) };
        const place = { first, misaligned, obstacle, spared: costly?.first };
        if (((this.layout.calleeSaved >> BigInt(first)) & span) === 0n) return place;
        costly ??= place;
      }
    }
    return costly;
  }

  take({ timelines }: Group, { first }: Place): void {
    timelines.forEach((timeline, dword) => this.timelines[first + dword].addAll(timeline));
  }

  private isReserved(register: Register): boolean {
    return !register.isVirtual && this.layout.reserved.some((reserved) => reserved.contains(register));
  }

  private allows(group: Group, first: number): boolean {
    return first + group.timelines.length <= this.layout.size && this.startsOf(group)[first];
  }

  private startsOf({ starts }: Group): readonly boolean[] {
    let list = this.startLists.get(starts);
    if (list) return list;
    const digits = starts.toString(2);
    list = Array.from({ length: this.layout.size }, (_, first) => digits[digits.length - 1 - first] === '1');
    this.startLists.set(starts, list);
    return list;
  }

  private occupant({ timelines }: Group, first: number): Register | undefined {
    for (let dword = 0; dword < timelines.length; dword++) {
      const clash = this.timelines[first + dword].clashWith(timelines[dword]);
      if (clash) return clash.owner;
    }
    return undefined;
  }
}

function placeInOrder(groups: readonly Group[], layout: FileLayout): Placement | undefined {
  const file = new FileInUse(layout);
  const places = new Map<Group, Place>();
  let used = 0;
  for (const choose of ['wishedPlace', 'lowestPlace'] as const) {
    for (const group of groups) {
      if (places.has(group)) continue;
      const place = file[choose](group);
      if (!place && choose === 'lowestPlace') return undefined;
      if (!place) continue;
      file.take(group, place);
      places.set(group, place);
      used = Math.max(used, place.first + group.timelines.length);
    }
  }
  return { places, used };
}

/** The tightest placement found, or undefined if the groups do not fit. */
export function placeGroups(groups: readonly Group[], layout: FileLayout): Placement | undefined {
  const byBirth = groups.map((group) => ({ group, birth: birthOf(group) })).sort((a, b) => a.birth - b.birth);
  const [tightest] = ORDERS.map((rank) => byBirth.map(({ group }) => group).sort((a, b) => rank(a) - rank(b)))
    .flatMap((ordered) => placeInOrder(ordered, layout) ?? [])
    .sort((a, b) => a.used - b.used);
  // Sparing the caller's registers leaves holes.
  return tightest ?? (layout.calleeSaved ? placeGroups(groups, { ...layout, calleeSaved: 0n }) : undefined);
}
