// Where spilled values wait: SGPRs in the lanes of VGPRs, VGPRs in spare AGPRs, and the rest in scratch memory.
import { stackSpelling } from '../../../mir/frame.ts';
import type { StackObject } from '../../../mir/frame.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import { memoryOperand } from '../../../mir/memory.ts';
import type { OpcodeName } from '../../../mir/names.ts';
import { def, isRegisterOperand, use } from '../../../mir/operands.ts';
import type { PhysicalRegister, SubRegisterIndex, VirtualRegister } from '../../../mir/registers.ts';
import { AddressSpace, scalar } from '../../../mir/types.ts';
import type { Builder, Destination } from '../../../rewrite/builder.ts';
import { tuple } from '../../../target/physical-registers.ts';
import { registerClass } from '../../../target/register-classes.ts';
import { subRegisterAt } from '../../../target/sub-registers.ts';
import type { Group } from '../groups.ts';
import { Timeline } from '../timeline.ts';

/** Takes the place of a group's registers. Offsets are in bits from the start of the group. */
export interface Shelter {
  /** For a sentence: "scratch memory". */
  readonly description: string;
  save(build: Builder, value: VirtualRegister, offset: number): void;
  restore(build: Builder, value: VirtualRegister, offset: number): void;
}

const DWORD_BYTES = 4;
const USUAL_STACK_POINTER = 32;

/** Code written by hand may name none. It is the usual one, unless the code has another use for that. */
export function adoptStackPointer({ fn, outline }: Builder): PhysicalRegister {
  const named = new Set(
    fn.instructions.flatMap(({ operands }) => operands.filter(isRegisterOperand)).map(({ register }) => register),
  );
  const isNamed = (wanted: PhysicalRegister): boolean =>
    [...named].some((each) => !each.isVirtual && each.overlaps(wanted));
  let stackPointer = tuple('sgpr', USUAL_STACK_POINTER);
  while (isNamed(stackPointer)) stackPointer = tuple('sgpr', stackPointer.first + 1);
  outline.editInfo({ stackPtrOffsetReg: stackPointer });
  return stackPointer;
}

class ScratchSlot implements Shelter {
  readonly description = 'scratch memory';
  private object: StackObject | undefined;

  constructor(private readonly group: Group) {}

  save(build: Builder, value: VirtualRegister, offset: number): void {
    this.access(build, true, value, offset / 8);
  }

  restore(build: Builder, value: VirtualRegister, offset: number): void {
    this.access(build, false, value, offset / 8);
  }

  private access(build: Builder, isStore: boolean, value: VirtualRegister, offset: number): void {
    const { file, timelines } = this.group;
    const size = DWORD_BYTES * timelines.length;
    const { id } = (this.object ??= build.outline.addStackObject({ kind: 'spill-slot', size, alignment: DWORD_BYTES }));
    const opcode = `SI_SPILL_${file === 'agpr' ? 'A' : 'V'}${value.bits}_${isStore ? 'SAVE' : 'RESTORE'}` as OpcodeName;
    const stackPointer = build.fn.info.stackPtrOffsetReg ?? adoptStackPointer(build);
    const address = [{ kind: 'frameIndex', isFixed: false, index: id } as const, stackPointer, offset];
    const access = memoryOperand({
      isStore,
      isLoad: !isStore,
      type: scalar(value.bits),
      base: { kind: 'pseudo', text: stackSpelling(false, id) },
      offset,
      baseAlignment: DWORD_BYTES,
      addressSpace: AddressSpace.private,
    });
    build.emit(opcode, isStore ? [] : [value], isStore ? [value, ...address] : address, { memory: [access] });
  }
}

function defineAtEntry(build: Builder, result: Destination): Instruction {
  const { fn, block, cursor } = build;
  const definition = build.at(fn.blocks[0], fn.blocks[0].first).emit('IMPLICIT_DEF', [result], []);
  build.at(block, cursor);
  return definition;
}

/** The VGPRs whose lanes hold SGPRs. Lanes are written whatever EXEC is, so nothing else may ever use these. */
export class LaneRegisters {
  readonly registers: VirtualRegister[] = [];
  private taken = 0;

  /** Returns the first. */
  take(count: number): number {
    return (this.taken += count) - count;
  }

  at(build: Builder, lane: number): [register: VirtualRegister, lane: number] {
    const { target } = build;
    const index = Math.floor(lane / target.waveSize);
    while (this.registers.length <= index)
      this.registers.push(defineAtEntry(build, registerClass('vgpr_32')).virtual(0));
    return [this.registers[index], lane % target.waveSize];
  }
}

const dwordsOf = ({ bits }: VirtualRegister): (SubRegisterIndex | undefined)[] =>
  bits === 32 ? [undefined] : Array.from({ length: bits / 32 }, (_, dword) => subRegisterAt(dword));

class LaneSlot implements Shelter {
  readonly description: string;
  private readonly first: number;

  constructor(
    { timelines }: Group,
    private readonly lanes: LaneRegisters,
  ) {
    this.first = lanes.take(timelines.length);
    this.description = timelines.length === 1 ? 'one lane of a VGPR' : `${timelines.length} lanes of a VGPR`;
  }

  save(build: Builder, value: VirtualRegister, offset: number): void {
    dwordsOf(value).forEach((subRegister, dword) => {
      const [holder, lane] = this.lanes.at(build, this.first + offset / 32 + dword);
      build.emit('SI_SPILL_S32_TO_VGPR', [holder], [use(value, { subRegister }), lane, holder]);
    });
  }

  restore(build: Builder, value: VirtualRegister, offset: number): void {
    dwordsOf(value).forEach((subRegister, dword) => {
      const result = def(value, { subRegister, isUndef: subRegister && dword === 0 });
      build.emit('SI_RESTORE_S32_FROM_VGPR', [result], this.lanes.at(build, this.first + offset / 32 + dword));
    });
  }
}

/** AGPRs that the budget allows and that no value has. */
export class SpareAgprs {
  constructor(
    private next: number,
    private readonly end: number,
  ) {}

  take(count: number): PhysicalRegister[] | undefined {
    if (this.next + count > this.end) return undefined;
    return Array.from({ length: count }, () => tuple('agpr', this.next++));
  }
}

class AgprSlot implements Shelter {
  readonly description: string;
  private isDefined = false;

  constructor(private readonly registers: readonly PhysicalRegister[]) {
    this.description = registers.length === 1 ? 'a spare AGPR' : `${registers.length} spare AGPRs`;
  }

  save(build: Builder, value: VirtualRegister, offset: number): void {
    this.define(build);
    dwordsOf(value).forEach((subRegister, dword) =>
      build.emit('COPY', [this.registers[offset / 32 + dword]], [use(value, { subRegister })]),
    );
  }

  restore(build: Builder, value: VirtualRegister, offset: number): void {
    this.define(build);
    dwordsOf(value).forEach((subRegister, dword) => {
      const result = def(value, { subRegister, isUndef: subRegister && dword === 0 });
      build.emit('COPY', [result], [this.registers[offset / 32 + dword]]);
    });
  }

  /** A value may be undefined on some path, but a register that is read may not. */
  private define(build: Builder): void {
    for (const register of this.isDefined ? [] : this.registers) defineAtEntry(build, register);
    this.isDefined = true;
  }
}

/** Among more slots than this, only the newest are tried, which keeps the search linear. */
const SLOTS_TRIED = 500;

/** Groups of one width whose lives do not overlap share a shelter, as they might have shared registers. */
export class Shelters {
  private readonly inUse: { shelter: Shelter; timelines: Timeline[] }[] = [];

  constructor(
    private readonly lanes: LaneRegisters,
    private readonly agprs: SpareAgprs | undefined,
  ) {}

  find(group: Group): Shelter {
    const fits = (timelines: Timeline[]): boolean =>
      timelines.length === group.timelines.length &&
      timelines.every((timeline, dword) => !timeline.clashWith(group.timelines[dword]));
    let found = this.inUse.slice(-SLOTS_TRIED).find(({ timelines }) => fits(timelines));
    if (!found) {
      found = { shelter: this.create(group), timelines: group.timelines.map(() => new Timeline()) };
      this.inUse.push(found);
    }
    found.timelines.forEach((timeline, dword) => timeline.addAll(group.timelines[dword]));
    return found.shelter;
  }

  private create(group: Group): Shelter {
    if (group.file === 'sgpr') return new LaneSlot(group, this.lanes);
    const agprs = this.agprs?.take(group.timelines.length);
    return agprs ? new AgprSlot(agprs) : new ScratchSlot(group);
  }
}
