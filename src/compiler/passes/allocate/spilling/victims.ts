// What it would cost each group to give up its registers.
import type { Loop } from '../../../analysis/loops.ts';
import type { Block } from '../../../mir/block.ts';
import type { Register, VirtualRegister } from '../../../mir/registers.ts';
import type { Subtarget } from '../../../target/subtarget.ts';
import type { Group } from '../groups.ts';
import type { Clock, Lifetimes } from '../lifetimes.ts';
import { widthOf } from '../pieces.ts';
import { Timeline } from '../timeline.ts';
import type { Candidate, Need } from './choice.ts';
import { recipeFor } from './constants.ts';
import type { Constants, Recipe } from './constants.ts';
import { movesNothing, needsOwnRegister, visitsTo } from './visits.ts';
import type { Mention, Visit } from './visits.ts';

/** A loop is taken to go round this often. */
export const TRIPS = 10;

export interface Tally {
  spills: number;
  reloads: number;
  remakes: number;
  inLoops: number;
  deepest: number;
}

/** A whole group, or only the constants in it. */
export interface Victim extends Candidate {
  readonly owner: Group;
  /** These are remade in either case. */
  readonly constants: ReadonlyMap<VirtualRegister, Recipe>;
  /** The register by which to call it. */
  readonly name: VirtualRegister;
  readonly tally: Tally;
}

export interface Market {
  readonly target: Subtarget;
  readonly clock: Clock;
  readonly lifetimes: Lifetimes;
  readonly loops: ReadonlyMap<Block, Loop>;
  readonly constants: Constants;
  /** What spilling itself has made, and would gain nothing by spilling again. */
  readonly helpers: ReadonlySet<Register>;
}

const oldest = (registers: Iterable<VirtualRegister>): VirtualRegister =>
  [...registers].reduce((a, b) => (b.id < a.id ? b : a));

class Bill {
  cost = 0;
  readonly needs: Need[] = [];
  readonly tally: Tally = { spills: 0, reloads: 0, remakes: 0, inLoops: 0, deepest: 0 };

  constructor(private readonly market: Market) {}

  add(kind: 'spills' | 'reloads' | 'remakes', { instruction }: Visit, { operand }: Mention, bits: number): void {
    const dwords = Math.ceil(bits / 32);
    const depth = this.market.loops.get(instruction.block!)?.depth ?? 0;
    this.needs.push({ ...this.market.clock.spanOf(instruction, operand), dwords });
    this.cost += dwords * TRIPS ** depth;
    this.tally[kind]++;
    this.tally.inLoops += Number(depth > 0);
    this.tally.deepest = Math.max(this.tally.deepest, depth);
  }

  addRemakes(visit: Visit, constants: Victim['constants']): void {
    for (const read of visit.reads) {
      const recipe = constants.get(read.register);
      if (!recipe || visit.writes.some(({ register }) => constants.has(register))) continue;
      const bits = recipeFor(recipe, read.operand).isPart ? widthOf(read.operand) : read.register.bits;
      this.add('remakes', visit, read, bits);
    }
  }

  addSpills(visit: Visit, group: Group, constants: Victim['constants']): void {
    const isKept = ({ register }: Mention): boolean => !constants.has(register);
    if (movesNothing(group, visit) && visit.reads.every(isKept)) return;
    for (const read of visit.reads.filter(isKept)) this.add('reloads', visit, read, widthOf(read.operand));
    for (const write of visit.writes.filter(isKept)) this.add('spills', visit, write, widthOf(write.operand));
  }
}

function timelinesOf(group: Group, registers: Iterable<VirtualRegister>, lifetimes: Lifetimes): Timeline[] {
  const timelines = group.timelines.map(() => new Timeline());
  for (const register of registers)
    lifetimes.get(register)?.forEach((each, dword) => timelines[group.members.get(register)! + dword].addAll(each));
  return timelines;
}

export function victimsIn(group: Group, market: Market): Victim[] {
  const members = [...group.members.keys()];
  const own = members.filter((member) => !market.helpers.has(member));
  const visits = own.length > 0 ? visitsTo(new Set(members)) : [];
  if (visits.length === 0 || visits.some((visit) => needsOwnRegister(group, visit, market.target))) return [];

  const constants = new Map<VirtualRegister, Recipe>();
  for (const member of own) {
    const recipe = market.constants.recipeOf(member);
    if (recipe) constants.set(member, recipe);
  }
  const victim = (isConstant: boolean, named: VirtualRegister[]): Victim => {
    const bill = new Bill(market);
    for (const visit of visits) {
      bill.addRemakes(visit, constants);
      if (!isConstant) bill.addSpills(visit, group, constants);
    }
    const timelines = isConstant ? timelinesOf(group, named, market.lifetimes) : group.timelines;
    const { cost, needs, tally } = bill;
    return { owner: group, isConstant, constants, name: oldest(named), timelines, cost, needs, tally };
  };
  const others = own.filter((member) => !constants.has(member));
  return [
    ...(constants.size > 0 ? [victim(true, [...constants.keys()])] : []),
    ...(others.length > 0 ? [victim(false, others)] : []),
  ];
}
