// How many 32-bit registers of each file are live at each instruction.
import type { Block } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { Instruction } from '../mir/instruction.ts';
import type { Register } from '../mir/registers.ts';
import { bankOf } from '../target/register-classes.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { laneCount, lanesOf, Liveness } from './liveness.ts';
import type { LiveSet } from './liveness.ts';

export const REGISTER_FILES = ['sgpr', 'vgpr', 'agpr'] as const;
export type RegisterFile = (typeof REGISTER_FILES)[number];
export type RegisterCounts = Record<RegisterFile, number>;

export interface Pressure {
  /** What each instruction needs: the greater of what is live before it, and after it with all its results. */
  readonly at: ReadonlyMap<Instruction, RegisterCounts>;
  readonly onEntry: ReadonlyMap<Block, RegisterCounts>;
  readonly peak: RegisterCounts;
}

export function noRegisters(): RegisterCounts {
  return { sgpr: 0, vgpr: 0, agpr: 0 };
}

function greater(a: RegisterCounts, b: RegisterCounts): RegisterCounts {
  return { sgpr: Math.max(a.sgpr, b.sgpr), vgpr: Math.max(a.vgpr, b.vgpr), agpr: Math.max(a.agpr, b.agpr) };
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

/** A live set that keeps count of itself. */
class CountedSet {
  readonly counts = noRegisters();
  private readonly live: LiveSet = new Map();

  constructor(private readonly countsVirtual: boolean) {}

  add(register: Register, lanes: number): void {
    this.update(register, (this.live.get(register) ?? 0) | lanes);
  }

  remove(register: Register, lanes: number): void {
    this.update(register, (this.live.get(register) ?? 0) & ~lanes);
  }

  private update(register: Register, lanes: number): void {
    const file = register.isVirtual === this.countsVirtual ? fileOf(register) : undefined;
    if (!file) return;
    this.counts[file] += laneCount(lanes) - laneCount(this.live.get(register) ?? 0);
    this.live.set(register, lanes);
  }
}

/** Like llc's amdgpu-print-rp, counts only the virtual registers of a function that has any. */
export function measurePressure(fn: MachineFunction, target: Subtarget, liveness = new Liveness(fn, target)): Pressure {
  const countsVirtual = hasVirtualRegisters(fn);
  const at = new Map<Instruction, RegisterCounts>();
  const onEntry = new Map<Block, RegisterCounts>();
  let peak = noRegisters();
  for (const block of fn.blocks) {
    const live = new CountedSet(countsVirtual);
    for (const [register, lanes] of liveness.liveOut(block)) live.add(register, lanes);
    for (let instruction = block.last; instruction; instruction = instruction.previous) {
      const needed = stepBack(instruction, live, liveness, target);
      at.set(instruction, needed);
      peak = greater(peak, needed);
    }
    onEntry.set(block, live.counts);
  }
  return { at, onEntry, peak };
}

function stepBack(instruction: Instruction, live: CountedSet, liveness: Liveness, target: Subtarget): RegisterCounts {
  const { reads, writes } = liveness.accesses(instruction);
  for (const { register, lanes } of writes) live.add(register, lanes);
  const withResults = { ...live.counts };

  for (const { register, ends } of writes) live.remove(register, ends);
  for (const { register, lanes } of reads) live.add(register, liveness.meaningfulLanes(register, lanes));
  // llc counts every operand of a phi as live above it, though only one arrives on each edge.
  for (const operand of instruction.isPhi ? instruction.operands.slice(1) : []) {
    if (operand.kind === 'register' && !operand.isUndef) live.add(operand.register, lanesOf(operand, target));
  }
  const withSources = { ...live.counts };
  for (const { register, lanes, operand } of writes) {
    const file = operand.isEarlyClobber ? fileOf(register) : undefined;
    if (file) withSources[file] += laneCount(lanes);
  }
  return greater(withResults, withSources);
}

/** The highest register that is named in each file, plus one. */
export function allocatedRegisters(fn: MachineFunction): RegisterCounts {
  const counts = noRegisters();
  for (const { operands } of fn.instructions) {
    for (const operand of operands) {
      if (operand.kind !== 'register' || operand.register.isVirtual) continue;
      const file = fileOf(operand.register);
      if (file) counts[file] = Math.max(counts[file], operand.register.first + operand.register.count);
    }
  }
  return counts;
}
