// Which 32-bit lanes of which registers hold a value that may still be read.
import type { Block } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { Instruction } from '../mir/instruction.ts';
import { isRegisterOperand } from '../mir/operands.ts';
import type { RegisterOperand } from '../mir/operands.ts';
import type { PhysicalRegister, Register } from '../mir/registers.ts';
import { memoized } from '../target/decode.ts';
import { infoOf, perOpcode } from '../target/opcodes.ts';
import { halfOf, tuple } from '../target/physical-registers.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { BlockLiveness } from './block-liveness.ts';
import type { BlockEffect } from './block-liveness.ts';
import { appended } from './short-lists.ts';

/**
 * For each live register, a mask with one bit for each dword. A physical tuple appears as its single registers.
 * Masks are 32-bit signed; the last bit stands for all further dwords of a wider generic value.
 */
export type LiveSet = Map<Register, number>;

export interface Access {
  readonly register: Register;
  readonly lanes: number;
  readonly operand: RegisterOperand;
}

export interface Write extends Access {
  /** The lanes whose old value is gone. Writing half of a dword ends none, unless the other half is dead. */
  readonly ends: number;
}

export interface Accesses {
  /** Empty for a phi, whose operands are read at the ends of their blocks. */
  readonly reads: readonly Access[];
  readonly writes: readonly Write[];
}

const TRACKED_FILES = new Set(['sgpr', 'vgpr', 'agpr', 'ttmp', 'vcc', 'scc', 'm0']);

export function laneRange(first: number, count: number): number {
  return count >= 32 ? -1 : ((1 << count) - 1) << first;
}

export function laneCount(lanes: number): number {
  let count = 0;
  for (; lanes !== 0; lanes &= lanes - 1) count++;
  return count;
}

export function dwordsOf(register: Register, target: Subtarget): number {
  const isLaneMask = register.bank === 'vcc' || register.registerClass?.bits === 1;
  return Math.ceil((isLaneMask ? target.waveSize : (register.registerClass?.bits ?? register.bits)) / 32) || 1;
}

export function lanesOf({ register, subRegister }: RegisterOperand, target: Subtarget): number {
  if (!subRegister) return laneRange(0, dwordsOf(register, target));
  return laneRange(Math.floor(subRegister.offset / 32), Math.ceil(subRegister.bits / 32));
}

export const singleRegistersOf = memoized(({ file, first, count }: PhysicalRegister): readonly PhysicalRegister[] =>
  TRACKED_FILES.has(file) ? Array.from({ length: count }, (_, dword) => tuple(file, first + dword)) : [],
);

/** These reach any part of the tuple that they name implicitly. */
const INDIRECT_MOVE = /MOVREL|SWAPREL|_indirect_/;

/** Expanded copies and spills name the whole tuple implicitly, beside the part that they really touch. */
function onlyNamesTuple(
  instruction: Instruction,
  { isImplicit, isDef }: RegisterOperand,
  whole: PhysicalRegister,
): boolean {
  if (!isImplicit || whole.count < 2 || INDIRECT_MOVE.test(instruction.opcode)) return false;
  return instruction.operands.some(
    (part) =>
      part.kind === 'register' &&
      !part.isImplicit &&
      (part.isDef === isDef || (isDef && infoOf(instruction).mayStore)) &&
      !part.register.isVirtual &&
      part.register !== whole &&
      whole.contains(part.register),
  );
}

const spillsToMemory = perOpcode((opcode) => /^SI_SPILL_(?:WWM_)?(?:V|A|AV)\d+_/.test(opcode));

/** The stack pointer that a spill names. It only holds a place until the frame is laid out: a kernel then needs none. */
export function isSpillBase(instruction: Instruction, operand: RegisterOperand): boolean {
  return spillsToMemory(instruction) && instruction.operands[2] === operand;
}

function isFollowed(instruction: Instruction, operand: RegisterOperand, register: PhysicalRegister): boolean {
  return (
    TRACKED_FILES.has(register.file) &&
    !onlyNamesTuple(instruction, operand, register) &&
    !isSpillBase(instruction, operand)
  );
}

/** The units in which a physical register is followed. */
type Split = (register: PhysicalRegister) => readonly PhysicalRegister[];

const halvesOf: Split = (register) => {
  if (register.file !== 'vgpr') return singleRegistersOf(register);
  if (register.half) return [register];
  return singleRegistersOf(register).flatMap((single) => [halfOf(single, 'lo16'), halfOf(single, 'hi16')]);
};

const NONE: readonly never[] = [];

/** Nearly every instruction names one of these, and none of them counts in any figure. */
const isAmbient = ({ file }: PhysicalRegister): boolean => file === 'exec' || file === 'mode' || file === 'scc';

function addLanes(live: LiveSet, register: Register, lanes: number): void {
  if (lanes !== 0) live.set(register, (live.get(register) ?? 0) | lanes);
}

export class Liveness {
  /** The instructions that name a physical register other than EXEC, SCC and the mode, in layout order. */
  readonly namingPhysical: Instruction[] = [];
  private readonly between: BlockLiveness;
  private readonly accessesById: Accesses[];
  /** By register id. A lane that nothing writes holds no value, even where the whole tuple is read. */
  private readonly writtenLanes: Int32Array;
  /** By register id. Most uses of a register are one operand, and so can be one access. */
  private readonly lastReads: (Access | undefined)[];
  private writesHalves = false;

  constructor(
    fn: MachineFunction,
    private readonly target: Subtarget,
    private readonly split: Split = singleRegistersOf,
  ) {
    this.accessesById = new Array<Accesses>(fn.nextInstructionId);
    this.writtenLanes = new Int32Array(fn.registers.length);
    this.lastReads = new Array<Access | undefined>(fn.registers.length);
    for (const block of fn.blocks) {
      for (let instruction = block.first; instruction; instruction = instruction.next)
        this.accessesById[instruction.id] = this.study(instruction);
    }
    if (split !== halvesOf && this.writesHalves) this.endAtLoneHalves(fn);
    this.between = new BlockLiveness(fn, this.effectsOf(fn));
  }

  /** Without the results of the block's phis. */
  liveIn(block: Block): ReadonlyMap<Register, number> {
    return this.between.liveIn(block);
  }

  /** With what the phis of its successors read from it. */
  liveOut(block: Block): ReadonlyMap<Register, number> {
    return this.between.liveOut(block);
  }

  /** The physical registers of `liveOut`. */
  physicalOut(block: Block): Register[] {
    return this.between.physicalOut(block);
  }

  /**
   * For a walk up the whole function that has just passed `below`: the part of `liveOut(block)` that it may have wrong,
   * with 0 for what is dead. Values that are live across both blocks cost such a walk nothing.
   */
  corrections(block: Block, below: Block | undefined): Map<Register, number> {
    const registers = new Set(this.between.differing(block, below));
    for (let instruction = below?.first; instruction; instruction = instruction.next) {
      for (const { register } of this.accesses(instruction).writes) registers.add(register);
      for (const { register } of this.sources(instruction)) registers.add(register);
    }
    return new Map([...registers].map((register) => [register, this.between.lanesOut(block, register)]));
  }

  accesses(instruction: Instruction): Accesses {
    return this.accessesById[instruction.id];
  }

  /** What counts as live just above an instruction. As in llc, that is every operand of a phi, though one arrives. */
  sources(instruction: Instruction): readonly Access[] {
    return instruction.isPhi ? this.incoming(instruction) : this.accesses(instruction).reads;
  }

  /** The part of `lanes` that can hold a value. */
  meaningfulLanes(register: Register, lanes: number): number {
    return register.isVirtual ? lanes & this.writtenLanes[register.id] : lanes;
  }

  /** Turns the set that is live after an instruction into the set that is live before it. */
  stepBack(instruction: Instruction, live: LiveSet): void {
    const { reads, writes } = this.accesses(instruction);
    for (const { register, ends } of writes) {
      const lanes = (live.get(register) ?? 0) & ~ends;
      if (lanes) live.set(register, lanes);
      else live.delete(register);
    }
    for (const { register, lanes } of reads) addLanes(live, register, this.meaningfulLanes(register, lanes));
  }

  /** Visits a block from its last instruction to its first. The set is reused between visits. */
  walkBack(block: Block, visit: (instruction: Instruction, liveAfter: ReadonlyMap<Register, number>) => void): void {
    const live = new Map(this.liveOut(block));
    for (let instruction = block.last; instruction; instruction = instruction.previous) {
      visit(instruction, live);
      this.stepBack(instruction, live);
    }
  }

  private study(instruction: Instruction): Accesses {
    const { operands, isPhi } = instruction;
    const isCode = !instruction.isDebug && instruction.opcode !== 'BUNDLE';
    let reads: Access[] | undefined;
    let writes: Write[] | undefined;
    let namesPhysical = false;
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (!isRegisterOperand(operand)) continue;
      const { register, isDef, isUndef, subRegister } = operand;
      if (!register.isVirtual && !isAmbient(register)) namesPhysical = true;
      if (!isCode || (!isDef && (isUndef || isPhi))) continue;
      if (register.isVirtual && isDef) {
        const lanes = lanesOf(operand, this.target);
        const ends = isUndef || !subRegister ? -1 : subRegister.bits < 32 ? 0 : lanes;
        writes = appended(writes, { register, lanes, ends, operand });
        this.writtenLanes[register.id] |= lanes;
      } else if (register.isVirtual) {
        if (this.lastReads[register.id]?.operand !== operand)
          this.lastReads[register.id] = { register, lanes: lanesOf(operand, this.target), operand };
        reads = appended(reads, this.lastReads[register.id]!);
      } else if (isFollowed(instruction, operand, register)) {
        for (const single of this.split(register)) {
          const ends = register.half === single.half ? 1 : 0;
          if (isDef) writes = appended(writes, { register: single, lanes: 1, ends, operand });
          else reads = appended(reads, { register: single, lanes: 1, operand });
          this.writesHalves ||= isDef && ends === 0;
        }
      }
    }
    if (namesPhysical) this.namingPhysical.push(instruction);
    return { reads: reads ?? NONE, writes: writes ?? NONE };
  }

  private incoming({ operands }: Instruction): (Access & { from: Block })[] {
    return operands.flatMap((operand, index): (Access & { from: Block })[] => {
      const edge = operands[index + 1];
      if (operand.kind !== 'register' || edge?.kind !== 'block' || operand.isUndef) return [];
      const [{ register }, from] = [operand, edge.block];
      if (register.isVirtual) return [{ register, lanes: lanesOf(operand, this.target), operand, from }];
      return this.split(register).map((single) => ({ register: single, lanes: 1, operand, from }));
    });
  }

  /** A register's life starts at a write to one half, if nothing is wanted from the other. */
  private endAtLoneHalves(fn: MachineFunction): void {
    const byHalves = new Liveness(fn, this.target, halvesOf);
    for (const block of fn.blocks) {
      byHalves.walkBack(block, (instruction, live) => {
        const isAlone = ({ register, operand }: Write): boolean =>
          !register.isVirtual &&
          register.file === 'vgpr' &&
          halvesOf(register).every((half) => half === operand.register || !live.has(half));
        const { reads, writes } = this.accesses(instruction);
        const ending = writes.map((write) => (isAlone(write) ? { ...write, ends: 1 } : write));
        this.accessesById[instruction.id] = { reads, writes: ending };
      });
    }
  }

  private effectsOf(fn: MachineFunction): Map<Block, BlockEffect> {
    const effects = new Map(
      fn.blocks.map((block) => [block, { exposed: new Map(), ended: [] as Write[], passedOn: new Map() }]),
    );
    // Most values die in the block that makes them. Going forwards, those never enter a map.
    const endedVirtual = new Int32Array(fn.registers.length);
    for (const [block, { exposed, ended }] of effects) {
      const endedPhysical = new Set<Register>();
      for (let instruction = block.first; instruction; instruction = instruction.next) {
        const { reads, writes } = this.accesses(instruction);
        for (const { register, lanes } of reads) {
          const gone = register.isVirtual ? endedVirtual[register.id] : Number(endedPhysical.has(register));
          addLanes(exposed, register, this.meaningfulLanes(register, lanes) & ~gone);
        }
        for (const write of writes) {
          ended.push(write);
          if (write.register.isVirtual) endedVirtual[write.register.id] |= write.ends;
          else if (write.ends) endedPhysical.add(write.register);
        }
        if (!instruction.isPhi) continue;
        for (const { register, lanes, from } of this.incoming(instruction))
          addLanes(effects.get(from)!.passedOn, register, this.meaningfulLanes(register, lanes));
      }
      for (const { register } of ended) if (register.isVirtual) endedVirtual[register.id] = 0;
    }
    return effects;
  }
}
