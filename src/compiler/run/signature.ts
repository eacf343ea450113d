// What a function takes in, and what is known of its purpose.
import { Liveness } from '../analysis/liveness.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { PhysicalRegister } from '../mir/registers.ts';
import { shortName } from '../target/physical-registers.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { constantsOf } from './constants.ts';
import type { Constants } from './constants.ts';
import type { Dword } from './dword.ts';
import { kernelArgumentsOf } from './kernel-arguments.ts';
import { readingOf } from './opcode-kinds.ts';
import type { Reading } from './opcode-kinds.ts';
import { ValueKinds } from './value-kinds.ts';

/** One dword that comes in: a register, or a part of a kernel's arguments. */
export interface Slot {
  /** `v0`, `s4`, `scc`, `arg weight`. */
  readonly name: string;
  /** Unique, and one more for the next dword. */
  readonly number: number;
  readonly hasLanes: boolean;
  readonly dword: Dword;
  /** What the hardware puts there. */
  readonly role: 'lane' | 'group' | undefined;
}

/** An address that comes in. */
export interface Pointer {
  readonly low: Slot;
  /** Undefined for an address in LDS. */
  readonly high: Slot | undefined;
  /** The code promises that no other pointer reaches the same memory. */
  readonly isApart: boolean;
  /** The ways in which what it points to is used. */
  readonly readings: readonly Reading[];
}

const FILES = ['sgpr', 'vgpr', 'agpr', 'ttmp', 'vcc', 'scc', 'm0'];
const SLOTS_PER_FILE = 1024;

/** Leaves out upper halves, as memory tells those by their addresses. */
const readingsOf = (dwords: readonly Dword[]): Reading[] =>
  [...new Set(dwords.flatMap(({ readings }) => readings.map(({ kind }) => kind)))].map((kind) => readingOf(kind, 0));

export class Signature {
  /** Those that the function reads before it writes them. */
  readonly registers: readonly PhysicalRegister[];
  readonly slots = new Map<PhysicalRegister, Slot>();
  /** By offset in bytes. */
  readonly arguments = new Map<number, Slot>();
  readonly pointers: Pointer[] = [];
  /** The pointer to a kernel's arguments. */
  readonly segment: Pointer | undefined;
  /** The ways in which anything that is loaded is used. */
  readonly memoryReadings: readonly Reading[];
  readonly constants: Constants;
  readonly kinds: ValueKinds;
  readonly isKernel: boolean;
  readonly hasRival: boolean;
  readonly waveSize: number;

  /** `rival` is another version, whose constants are worth trying too. */
  constructor(fn: MachineFunction, target: Subtarget, rival?: MachineFunction) {
    const live = fn.blocks.length > 0 ? [...new Liveness(fn, target).liveIn(fn.blocks[0]).keys()] : [];
    this.registers = live
      .filter((register) => !register.isVirtual)
      .sort((a, b) => a.file.localeCompare(b.file) || a.first - b.first);
    this.kinds = new ValueKinds(fn, target);
    this.constants = constantsOf(rival ? [fn, rival] : [fn]);
    this.memoryReadings = readingsOf(this.kinds.loaded);
    this.hasRival = rival !== undefined;
    this.waveSize = target.waveSize;
    const segment = fn.info.arguments.kernargSegmentPtr?.register;
    this.isKernel = segment !== undefined || fn.ir.callingConvention === 'amdgpu_kernel';

    for (const register of this.registers) {
      this.slots.set(register, {
        name: shortName(register),
        number: SLOTS_PER_FILE * FILES.indexOf(register.file) + register.first,
        hasLanes: register.file === 'vgpr' || register.file === 'agpr',
        dword: this.kinds.input(register),
        role: roleOf(register, fn),
      });
    }
    const names = new Map(kernelArgumentsOf(fn, target).map(({ offset, name }) => [offset, name]));
    for (const [offset, dword] of [...this.kinds.arguments].sort(([a], [b]) => a - b)) {
      const [name, number] = [`arg ${names.get(offset) ?? `+${offset}`}`, SLOTS_PER_FILE * FILES.length + offset / 4];
      this.arguments.set(offset, { name, number, hasLanes: false, dword, role: undefined });
    }

    const slots = [...this.slots.values(), ...this.arguments.values()];
    slots.forEach((low, index) => {
      const isAddress = ({ dword: { reading } }: Slot, isHigh: boolean): boolean =>
        reading?.kind === 'address' && reading.isHigh === isHigh;
      if (!isAddress(low, false) || low.role) return;
      const next = slots[index + 1];
      const high = next?.number === low.number + 1 && isAddress(next, true) ? next : undefined;
      this.pointers.push({ low, high, isApart: low.dword.isApart, readings: readingsOf(low.dword.loaded) });
    });
    this.segment = segment && this.pointers.find(({ low }) => low.number === segment.first);
  }
}

function roleOf(register: PhysicalRegister, { info }: MachineFunction): Slot['role'] {
  if (!info.isEntryFunction) return undefined;
  const [name] = Object.entries(info.arguments).find(([, location]) => location.register === register) ?? [];
  if (info.arguments.workItemIDX?.register === register) return 'lane';
  return name && /^work(Group|Item)ID/.test(name) ? 'group' : undefined;
}
