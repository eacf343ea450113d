// How many 32-bit registers of each file are live at each instruction.
import type { Block } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { Instruction } from '../mir/instruction.ts';
import type { PhysicalRegister, Register } from '../mir/registers.ts';
import { bankOf } from '../target/register-classes.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { dwordsOf, laneCount, Liveness } from './liveness.ts';
import type { LiveSet } from './liveness.ts';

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
  readonly at: ReadonlyMap<Point, PoolCounts>;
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

/** A live set that keeps count of itself. */
class CountedSet {
  readonly counts = noRegisters();
  private readonly live: LiveSet = new Map();

  constructor(
    private readonly target: Subtarget,
    private readonly poolOf: PoolOf,
  ) {}

  lanesOf(register: Register): number {
    return this.live.get(register) ?? 0;
  }

  add(register: Register, lanes: number): void {
    this.set(register, this.lanesOf(register) | lanes);
  }

  set(register: Register, lanes: number): void {
    const pool = this.poolOf(register);
    if (!pool) return;
    this.counts[pool] += this.dwordsIn(register, lanes) - this.dwordsIn(register, this.lanesOf(register));
    this.live.set(register, lanes);
  }

  membersOf(pool: Pool): Map<Register, number> {
    const members = [...this.live].filter(([register, lanes]) => lanes !== 0 && this.poolOf(register) === pool);
    return new Map(members.map(([register, lanes]) => [register, this.dwordsIn(register, lanes)]));
  }

  /** A mask's last bit stands for all further dwords. */
  private dwordsIn(register: Register, lanes: number): number {
    return laneCount(lanes) + (lanes < 0 ? Math.max(0, dwordsOf(register, this.target) - 32) : 0);
  }
}

type Visit = (point: Point, isAtStart: boolean) => void;

/** Takes `live` from a block's end to its entry, and stops at both moments of each instruction. */
function walkBack(block: Block, live: CountedSet, liveness: Liveness, visit: Visit): void {
  for (let instruction = block.last; instruction; instruction = instruction.previous) {
    const { writes } = liveness.accesses(instruction);
    const kept = writes.map(({ register }) => live.lanesOf(register));
    for (const { register, lanes } of writes) live.add(register, lanes);
    visit(instruction, false);

    writes.forEach(({ register, ends }, index) => live.set(register, live.lanesOf(register) & kept[index] & ~ends));
    for (const { register, lanes } of liveness.sources(instruction))
      live.add(register, liveness.meaningfulLanes(register, lanes));
    // An early-clobber result is written while the sources are still needed.
    const early = writes.filter(({ operand }) => operand.isEarlyClobber);
    const without = early.map(({ register }) => live.lanesOf(register));
    for (const { register, lanes } of early) live.add(register, lanes);
    visit(instruction, true);
    early.forEach(({ register }, index) => live.set(register, without[index]));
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
  const at = new Map<Point, PoolCounts>();
  const highest = byPool(() => ({
    count: 0,
    point: undefined as Point | undefined,
    isAtStart: false,
    block: fn.blocks[0],
  }));
  const live = new CountedSet(target, poolOf);
  for (const [index, block] of [...fn.blocks.entries()].reverse()) {
    for (const [register, lanes] of liveness.corrections(block, fn.blocks[index + 1])) live.set(register, lanes);
    walkBack(block, live, liveness, (point, isAtStart) => {
      const needed = isAtStart ? at.get(point)! : noRegisters();
      at.set(point, needed);
      for (const pool of POOLS) {
        const [count, peak] = [live.counts[pool], highest[pool]];
        if (count <= needed[pool]) continue;
        needed[pool] = count;
        if (count < peak.count) continue;
        peak.count = count;
        peak.point = point;
        peak.isAtStart = isAtStart;
        peak.block = block;
      }
    });
  }

  const peak = byPool((pool): Peak => {
    const { block, ...found } = highest[pool];
    const live = new CountedSet(target, poolOf);
    let members = new Map<Register, number>();
    const take: Visit = (point, isAtStart) => {
      if (point === found.point && isAtStart === found.isAtStart) members = live.membersOf(pool);
    };
    if (found.point) {
      for (const [register, lanes] of liveness.liveOut(block)) live.set(register, lanes);
      walkBack(block, live, liveness, take);
    }
    return { ...found, members };
  });
  return { at, peak };
}

/** The highest physical register that is named in each file, plus one. */
export function allocatedRegisters(fn: MachineFunction, except?: PhysicalRegister): RegisterCounts {
  const counts = { sgpr: 0, vgpr: 0, agpr: 0 };
  for (const { operands, isDebug } of fn.instructions) {
    for (const operand of isDebug ? [] : operands) {
      if (operand.kind !== 'register' || operand.register.isVirtual || operand.register === except) continue;
      const file = fileOf(operand.register);
      if (file) counts[file] = Math.max(counts[file], operand.register.first + operand.register.count);
    }
  }
  return counts;
}
