// How many 32-bit registers of each file are live at each instruction.
import { Block } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { Instruction } from '../mir/instruction.ts';
import type { PhysicalRegister, Register } from '../mir/registers.ts';
import { bankOf } from '../target/register-classes.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { dwordsOf, isSpillBase, laneCount } from './accesses.ts';
import type { Accesses } from './accesses.ts';
import { Integers } from './integers.ts';
import { Liveness } from './liveness.ts';

export const REGISTER_FILES = ['sgpr', 'vgpr', 'agpr'] as const;
export type RegisterFile = (typeof REGISTER_FILES)[number];
export type RegisterCounts = Record<RegisterFile, number>;

/** `none` holds the values that have no bank yet. */
export const POOLS = [...REGISTER_FILES, 'none'] as const;
export type Pool = (typeof POOLS)[number];
export type PoolCounts = Record<Pool, number>;

/** An instruction, or the entry to a block. */
export type Point = Instruction | Block;

export interface Peak {
  readonly count: number;
  /** The first point that needs this many. Undefined if none is ever live. */
  readonly point: Point | undefined;
  /** Whether they are live as an instruction starts, rather than with its results. */
  readonly isAtStart: boolean;
  /** How many dwords of each register make up the count. */
  readonly members: ReadonlyMap<Register, number>;
}

export interface Pressure {
  /** An instruction needs the greater of what is live before it, and after it with all its results. */
  at(point: Point): PoolCounts;
  readonly peak: Readonly<Record<Pool, Peak>>;
}

export function noRegisters(): PoolCounts {
  return { sgpr: 0, vgpr: 0, agpr: 0, none: 0 };
}

export function byPool<Value>(valueOf: (pool: Pool) => Value): Record<Pool, Value> {
  return { sgpr: valueOf('sgpr'), vgpr: valueOf('vgpr'), agpr: valueOf('agpr'), none: valueOf('none') };
}

function isRegisterFile(file: string): file is RegisterFile {
  return file === 'vgpr' || file === 'sgpr' || file === 'agpr';
}

/** Lane masks take SGPRs. Undefined for special registers, and for values that have no bank yet. */
export function fileOf(register: Register): RegisterFile | undefined {
  if (!register.isVirtual) return isRegisterFile(register.file) ? register.file : undefined;
  const bank = bankOf(register);
  return bank === 'vcc' ? 'sgpr' : bank;
}

export function hasVirtualRegisters(fn: MachineFunction): boolean {
  return fn.registers.some(({ definition, useCount }) => definition || useCount > 0);
}

/** Undefined for a register that is not counted. */
type PoolOf = (register: Register) => Pool | undefined;

const poolOfAny: PoolOf = (register) => fileOf(register) ?? (register.isVirtual ? 'none' : undefined);

const UNKNOWN_POOL = -1;
const UNCOUNTED = POOLS.length;

/** A live set, by the slots of `Accesses`, that keeps count of itself and can go back to what it was. */
class CountedSet {
  /** In the order of `POOLS`. */
  readonly counts = new Int32Array(POOLS.length);
  readonly lanes: Int32Array;
  private readonly pools: Int8Array;
  /** Every slot that has been in it. */
  private readonly members: number[] = [];
  /** For each change so far: whose lanes it changed, and what they were. */
  private readonly changed = new Integers();
  private readonly formerLanes = new Integers();

  constructor(
    private readonly registers: readonly Register[],
    private readonly target: Subtarget,
    private readonly poolOf: PoolOf,
  ) {
    this.lanes = new Int32Array(registers.length);
    this.pools = new Int8Array(registers.length).fill(UNKNOWN_POOL);
  }

  add(slot: number, lanes: number): void {
    this.set(slot, this.lanes[slot] | lanes);
  }

  set(slot: number, lanes: number): void {
    if (this.pools[slot] === UNKNOWN_POOL) this.admit(slot);
    const pool = this.pools[slot];
    const former = this.lanes[slot];
    if (lanes === former || pool === UNCOUNTED) return;
    this.counts[pool] += this.dwordsIn(slot, lanes) - this.dwordsIn(slot, former);
    this.changed.push(slot);
    this.formerLanes.push(former);
    this.lanes[slot] = lanes;
  }

  get time(): number {
    return this.changed.length;
  }

  /** Undoes the changes since `time`, so ask for the latest time first. The counts stay as they are. */
  membersAt(time: number, wanted: Pool): Map<Register, number> {
    const { lanes, pools } = this;
    while (this.time > time) lanes[this.changed.pop()] = this.formerLanes.pop();
    const members = this.members.filter((slot) => lanes[slot] !== 0 && POOLS[pools[slot]] === wanted);
    return new Map(members.map((slot) => [this.registers[slot], this.dwordsIn(slot, lanes[slot])]));
  }

  private admit(slot: number): void {
    const pool = this.poolOf(this.registers[slot]);
    this.pools[slot] = pool ? POOLS.indexOf(pool) : UNCOUNTED;
    this.members.push(slot);
  }

  /** A mask's last bit stands for all further dwords. */
  private dwordsIn(slot: number, lanes: number): number {
    return laneCount(lanes) + (lanes < 0 ? Math.max(0, dwordsOf(this.registers[slot], this.target) - 32) : 0);
  }
}

type Visit = (point: Point, isAtStart: boolean) => void;

/** Takes `live` from a block's end to its entry, and stops at both moments of each instruction. */
function walkBack(block: Block, live: CountedSet, accesses: Accesses, visit: Visit): void {
  const { slots, lanes, ends, operands, clobberingEarly } = accesses;
  const kept: number[] = [];
  for (let instruction = block.last; instruction; instruction = instruction.previous) {
    const first = accesses.firstWrite(instruction);
    const firstSource = accesses.firstSource(instruction);
    for (let at = first; at < firstSource; at++) kept[at - first] = live.lanes[slots[at]];
    for (let at = first; at < firstSource; at++) live.add(slots[at], lanes[at]);
    visit(instruction, false);

    for (let at = first; at < firstSource; at++)
      live.set(slots[at], live.lanes[slots[at]] & kept[at - first] & ~ends[at]);
    // As in llc, that is every input of a phi, though only one arrives.
    for (let at = firstSource; at < accesses.end(instruction); at++) live.add(slots[at], lanes[at]);
    // An early-clobber result is written while the sources are still needed.
    const earlyEnd = clobberingEarly.size > 0 && clobberingEarly.has(instruction) ? firstSource : first;
    for (let at = first; at < earlyEnd; at++) kept[at - first] = live.lanes[slots[at]];
    for (let at = first; at < earlyEnd; at++) if (operands[at].isEarlyClobber) live.add(slots[at], lanes[at]);
    visit(instruction, true);
    for (let at = first; at < earlyEnd; at++) live.set(slots[at], kept[at - first]);
  }
  visit(block, false);
}

/** Virtual and physical registers count alike, unless `poolOf` leaves some out. */
export function measurePressure(
  fn: MachineFunction,
  target: Subtarget,
  liveness = new Liveness(fn, target),
  poolOf = poolOfAny,
): Pressure {
  const { accesses } = liveness;
  const live = new CountedSet(accesses.registers, target, poolOf);
  const peaks = POOLS.map((pool) => ({
    pool,
    count: 0,
    point: undefined as Point | undefined,
    isAtStart: false,
    time: 0,
    members: new Map<Register, number>(),
  }));

  /** The counts of each instruction by its id, and then of each block. */
  const needed = new Int32Array(POOLS.length * (fn.nextInstructionId + fn.blocks.length));
  const blockIds = new Map(fn.blocks.map((block, index) => [block, fn.nextInstructionId + index]));
  const placeOf = (point: Point): number => POOLS.length * (point instanceof Block ? blockIds.get(point)! : point.id);
  const measure: Visit = (point, isAtStart) => {
    const place = placeOf(point);
    for (let pool = 0; pool < POOLS.length; pool++) {
      const count = live.counts[pool];
      if (count <= needed[place + pool]) continue;
      needed[place + pool] = count;
      const highest = peaks[pool];
      if (count < highest.count) continue;
      highest.count = count;
      highest.point = point;
      highest.isAtStart = isAtStart;
      highest.time = live.time;
    }
  };
  for (const [index, block] of [...fn.blocks.entries()].reverse()) {
    for (const [register, lanes] of liveness.corrections(block, fn.blocks[index + 1]))
      live.set(accesses.slotOf(register), lanes);
    walkBack(block, live, accesses, measure);
  }

  for (const each of peaks.toSorted((a, b) => b.time - a.time)) each.members = live.membersAt(each.time, each.pool);
  const at = (point: Point): PoolCounts => {
    const place = placeOf(point);
    return { sgpr: needed[place], vgpr: needed[place + 1], agpr: needed[place + 2], none: needed[place + 3] };
  };
  return { at, peak: byPool((pool) => peaks[POOLS.indexOf(pool)]) };
}

/** The highest physical register that is named in each file, plus one. */
export function allocatedRegisters(
  fn: MachineFunction,
  instructions: readonly Instruction[] = fn.instructions,
  except?: PhysicalRegister,
): RegisterCounts {
  const counts = { sgpr: 0, vgpr: 0, agpr: 0 };
  for (const instruction of instructions) {
    if (instruction.isDebug) continue;
    for (const operand of instruction.operands) {
      if (operand.kind !== 'register' || operand.register.isVirtual || operand.register === except) continue;
      if (fn.info.isEntryFunction && isSpillBase(instruction, operand)) continue;
      const file = fileOf(operand.register);
      if (file) counts[file] = Math.max(counts[file], operand.register.first + operand.register.count);
    }
  }
  return counts;
}
