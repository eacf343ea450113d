// How many 32-bit registers of each file are live at each instruction.
import { Block } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { Instruction } from '../mir/instruction.ts';
import type { PhysicalRegister, Register } from '../mir/registers.ts';
import { bankOf } from '../target/register-classes.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { dwordsOf, isSpillBase, laneCount, Liveness } from './liveness.ts';
import type { Write } from './liveness.ts';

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

interface Member {
  readonly register: Register;
  readonly pool: Pool | undefined;
  lanes: number;
}

/** A live set that keeps count of itself, and can go back to what it was. */
class CountedSet {
  readonly counts = noRegisters();
  /** Every register that has been in it. */
  private readonly members: Member[] = [];
  private readonly virtual: (Member | undefined)[];
  private readonly physical = new Map<Register, Member>();
  /** For each change so far: whose lanes it changed, and what they were. */
  private readonly changed: Member[] = [];
  private readonly formerLanes: number[] = [];

  constructor(
    fn: MachineFunction,
    private readonly target: Subtarget,
    private readonly poolOf: PoolOf,
  ) {
    this.virtual = new Array<Member | undefined>(fn.registers.length);
  }

  lanesOf(register: Register): number {
    return this.memberFor(register).lanes;
  }

  add(register: Register, lanes: number): void {
    this.set(register, this.lanesOf(register) | lanes);
  }

  set(register: Register, lanes: number): void {
    const member = this.memberFor(register);
    if (lanes === member.lanes || !member.pool) return;
    this.counts[member.pool] += this.dwordsIn(register, lanes) - this.dwordsIn(register, member.lanes);
    this.changed.push(member);
    this.formerLanes.push(member.lanes);
    member.lanes = lanes;
  }

  get time(): number {
    return this.changed.length;
  }

  /** Undoes the changes since `time`, so ask for the latest time first. The counts stay as they are. */
  membersAt(time: number, wanted: Pool): Map<Register, number> {
    while (this.time > time) this.changed.pop()!.lanes = this.formerLanes.pop()!;
    const members = this.members.filter(({ pool, lanes }) => lanes !== 0 && pool === wanted);
    return new Map(members.map(({ register, lanes }) => [register, this.dwordsIn(register, lanes)]));
  }

  private memberFor(register: Register): Member {
    let member = register.isVirtual ? this.virtual[register.id] : this.physical.get(register);
    if (member) return member;
    this.members.push((member = { register, pool: this.poolOf(register), lanes: 0 }));
    if (register.isVirtual) this.virtual[register.id] = member;
    else this.physical.set(register, member);
    return member;
  }

  /** A mask's last bit stands for all further dwords. */
  private dwordsIn(register: Register, lanes: number): number {
    return laneCount(lanes) + (lanes < 0 ? Math.max(0, dwordsOf(register, this.target) - 32) : 0);
  }
}

type Visit = (point: Point, isAtStart: boolean) => void;

const isEarlyClobber = ({ operand }: Write): boolean => operand.isEarlyClobber;

/** Takes `live` from a block's end to its entry, and stops at both moments of each instruction. */
function walkBack(block: Block, live: CountedSet, liveness: Liveness, visit: Visit): void {
  const kept: number[] = [];
  const addWritten = (writes: readonly Write[]): void => {
    for (let index = 0; index < writes.length; index++) kept[index] = live.lanesOf(writes[index].register);
    for (const { register, lanes } of writes) live.add(register, lanes);
  };
  for (let instruction = block.last; instruction; instruction = instruction.previous) {
    const { writes } = liveness.accesses(instruction);
    addWritten(writes);
    visit(instruction, false);

    for (let index = 0; index < writes.length; index++) {
      const { register, ends } = writes[index];
      live.set(register, live.lanesOf(register) & kept[index] & ~ends);
    }
    for (const { register, lanes } of liveness.sources(instruction))
      live.add(register, liveness.meaningfulLanes(register, lanes));
    // An early-clobber result is written while the sources are still needed.
    const early = writes.some(isEarlyClobber) && writes.filter(isEarlyClobber);
    if (early) addWritten(early);
    visit(instruction, true);
    if (early) early.forEach(({ register }, index) => live.set(register, kept[index]));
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
  const atInstruction = new Array<PoolCounts>(fn.nextInstructionId);
  const atBlock = new Map<Block, PoolCounts>();
  const peak = byPool((pool) => ({
    pool,
    count: 0,
    point: undefined as Point | undefined,
    isAtStart: false,
    time: 0,
    members: new Map<Register, number>(),
  }));

  const live = new CountedSet(fn, target, poolOf);
  let needed = noRegisters();
  const raise = (
    highest: (typeof peak)[Pool],
    old: number,
    count: number,
    point: Point,
    isAtStart: boolean,
  ): number => {
    if (count <= old) return old;
    if (count >= highest.count) {
      highest.count = count;
      highest.point = point;
      highest.isAtStart = isAtStart;
      highest.time = live.time;
    }
    return count;
  };
  const measure: Visit = (point, isAtStart) => {
    if (point instanceof Block) atBlock.set(point, (needed = noRegisters()));
    else if (!isAtStart) atInstruction[point.id] = needed = noRegisters();
    needed.sgpr = raise(peak.sgpr, needed.sgpr, live.counts.sgpr, point, isAtStart);
    needed.vgpr = raise(peak.vgpr, needed.vgpr, live.counts.vgpr, point, isAtStart);
    needed.agpr = raise(peak.agpr, needed.agpr, live.counts.agpr, point, isAtStart);
    needed.none = raise(peak.none, needed.none, live.counts.none, point, isAtStart);
  };
  for (const [index, block] of [...fn.blocks.entries()].reverse()) {
    for (const [register, lanes] of liveness.corrections(block, fn.blocks[index + 1])) live.set(register, lanes);
    walkBack(block, live, liveness, measure);
  }

  for (const each of Object.values(peak).sort((a, b) => b.time - a.time))
    each.members = live.membersAt(each.time, each.pool);
  return { at: (point) => (point instanceof Block ? atBlock.get(point)! : atInstruction[point.id]), peak };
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
