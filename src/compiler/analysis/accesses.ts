// Which 32-bit lanes of which registers each instruction writes and reads.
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
import { Integers } from './integers.ts';
import { appended } from './short-lists.ts';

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
export type Split = (register: PhysicalRegister) => readonly PhysicalRegister[];

export const halvesOf: Split = (register) => {
  if (register.file !== 'vgpr') return singleRegistersOf(register);
  if (register.half) return [register];
  return singleRegistersOf(register).flatMap((single) => [halfOf(single, 'lo16'), halfOf(single, 'hi16')]);
};

/** Nearly every instruction names one of these, and none of them counts in any figure. */
const isAmbient = ({ file }: PhysicalRegister): boolean => file === 'exec' || file === 'mode' || file === 'scc';

export interface Access {
  readonly register: Register;
  /** One bit for each dword. Of a source, only those that something writes, since the others hold no value. */
  readonly lanes: number;
  /** The lanes whose old value is gone. Writing half of a dword ends none, unless the other half is dead. */
  readonly ends: number;
  readonly operand: RegisterOperand;
}

/**
 * The accesses of a function, as columns: a walk through an object for each would spend its time on cache misses. An
 * instruction's writes come first, and then its sources. A physical tuple appears as its single registers.
 */
export class Accesses {
  /** By slot. A virtual register's slot is its id, and physical ones follow. */
  readonly registers: Register[];
  readonly slots: Int32Array;
  readonly lanes: Int32Array;
  readonly ends: Int32Array;
  readonly operands: RegisterOperand[] = [];
  /** For each input of a phi, the block that it comes from. */
  readonly edges = new Map<number, Block>();
  /** The instructions that name a physical register other than EXEC, SCC and the mode, in layout order. */
  readonly namingPhysical: Instruction[] = [];
  readonly clobberingEarly = new Set<Instruction>();
  writesHalves = false;
  /** By slot. */
  private readonly writtenLanes: number[];
  /** Three for each instruction id. */
  private readonly bounds: Int32Array;
  private readonly entered = { slots: new Integers(), lanes: new Integers(), ends: new Integers() };
  private readonly physicalSlots = new Map<Register, number>();

  constructor(
    fn: MachineFunction,
    private readonly target: Subtarget,
    private readonly split: Split,
  ) {
    this.registers = [...fn.registers];
    this.writtenLanes = new Array<number>(fn.registers.length).fill(0);
    this.bounds = new Int32Array(3 * fn.nextInstructionId);
    for (const block of fn.blocks) for (let each = block.first; each; each = each.next) this.enter(each);
    for (const { exit } of fn.blocks) for (const register of exit?.handedOn ?? []) this.slotOf(register);
    const { slots, lanes, ends } = this.entered;
    [this.slots, this.lanes, this.ends] = [slots.all, lanes.all, ends.all];
    for (let at = 0; at < slots.length; at++) this.lanes[at] &= this.writtenLanes[this.slots[at]];
  }

  firstWrite({ id }: Instruction): number {
    return this.bounds[3 * id];
  }

  /** The sources of a phi are its inputs. A virtual register that is only named, as by `undef`, is one with no lanes. */
  firstSource({ id }: Instruction): number {
    return this.bounds[3 * id + 1];
  }

  end({ id }: Instruction): number {
    return this.bounds[3 * id + 2];
  }

  rangeOf(block: Block | undefined): [first: number, end: number] {
    return block?.first ? [this.firstWrite(block.first), this.end(block.last!)] : [0, 0];
  }

  writes(instruction: Instruction): Access[] {
    return this.between(this.firstWrite(instruction), this.firstSource(instruction));
  }

  sources(instruction: Instruction): Access[] {
    return isCode(instruction) ? this.between(this.firstSource(instruction), this.end(instruction)) : [];
  }

  slotOf(register: Register): number {
    if (register.isVirtual) return register.id;
    if (!this.physicalSlots.has(register)) {
      this.physicalSlots.set(register, this.registers.push(register) - 1);
      this.writtenLanes.push(-1);
    }
    return this.physicalSlots.get(register)!;
  }

  /** The part of `lanes` that can hold a value. */
  meaningfulLanes(register: Register, lanes: number): number {
    return register.isVirtual ? lanes & this.writtenLanes[register.id] : lanes;
  }

  private between(first: number, end: number): Access[] {
    const { registers, slots, lanes, ends, operands } = this;
    let found: Access[] | undefined;
    for (let at = first; at < end; at++) {
      const operand = operands[at];
      if (operand.isDef || !operand.isUndef)
        found = appended(found, { register: registers[slots[at]], lanes: lanes[at], ends: ends[at], operand });
    }
    return found ?? [];
  }

  private enter(instruction: Instruction): void {
    const { id, operands } = instruction;
    const { bounds } = this;
    const { slots } = this.entered;
    const runs = isCode(instruction);
    let namesPhysical = false;
    bounds[3 * id] = slots.length;
    for (const operand of operands) {
      if (!isRegisterOperand(operand)) continue;
      namesPhysical ||= !operand.register.isVirtual && !isAmbient(operand.register);
      if (operand.isDef && runs) this.enterWrite(instruction, operand);
    }
    bounds[3 * id + 1] = slots.length;
    if (instruction.isPhi) this.enterInputs(instruction);
    else {
      for (const operand of operands)
        if (isRegisterOperand(operand) && !operand.isDef)
          this.enterSource(instruction, operand, runs && !operand.isUndef);
    }
    bounds[3 * id + 2] = slots.length;
    if (namesPhysical) this.namingPhysical.push(instruction);
  }

  private enterWrite(instruction: Instruction, operand: RegisterOperand): void {
    const { register, isUndef, subRegister } = operand;
    if (operand.isEarlyClobber) this.clobberingEarly.add(instruction);
    if (register.isVirtual) {
      const lanes = lanesOf(operand, this.target);
      this.writtenLanes[register.id] |= lanes;
      this.add(register, lanes, isUndef || !subRegister ? -1 : subRegister.bits < 32 ? 0 : lanes, operand);
    } else if (isFollowed(instruction, operand, register)) {
      for (const single of this.split(register)) {
        this.writesHalves ||= register.half !== single.half;
        this.add(single, 1, Number(register.half === single.half), operand);
      }
    }
  }

  private enterSource(instruction: Instruction, operand: RegisterOperand, isRead: boolean): void {
    const { register } = operand;
    if (register.isVirtual) this.add(register, isRead ? lanesOf(operand, this.target) : 0, 0, operand);
    else if (isRead && isFollowed(instruction, operand, register))
      for (const single of this.split(register)) this.add(single, 1, 0, operand);
  }

  private enterInputs(phi: Instruction): void {
    phi.operands.forEach((operand, index) => {
      const [edge, first] = [phi.operands[index + 1], this.operands.length];
      if (!isRegisterOperand(operand) || edge?.kind !== 'block') return;
      this.enterSource(phi, operand, !operand.isUndef);
      for (let at = first; at < this.operands.length; at++) this.edges.set(at, edge.block);
    });
  }

  private add(register: Register, lanes: number, ends: number, operand: RegisterOperand): void {
    this.entered.slots.push(this.slotOf(register));
    this.entered.lanes.push(lanes);
    this.entered.ends.push(ends);
    this.operands.push(operand);
  }
}

/** Debug values and the heads of bundles name registers, but do nothing. */
export function isCode({ isDebug, opcode }: Instruction): boolean {
  return !isDebug && opcode !== 'BUNDLE';
}
