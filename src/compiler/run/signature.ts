// What a function takes in, and what is known of its purpose.
import { launchOf } from '../analysis/launch.ts';
import type { IrGlobal } from '../ir/global.ts';
import { Liveness } from '../analysis/liveness.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { PhysicalRegister } from '../mir/registers.ts';
import { shortName } from '../target/physical-registers.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { constantsOf } from './constants.ts';
import type { Constants } from './constants.ts';
import type { Dword } from './dword.ts';
import { kernelArgumentsOf } from './kernel-arguments.ts';
import { fieldsByRegister, implicitArgumentsStart, locationsOf, PRELOADED_BY_INTRINSIC } from './launch.ts';
import type { Field, Locations } from './launch.ts';
import { readingOf } from './opcode-kinds.ts';
import type { Reading } from './opcode-kinds.ts';
import { makesCalls } from './stack.ts';
import { ValueKinds } from './value-kinds.ts';
import { unplacedVariablesOf } from './variables.ts';

/** One dword that comes in: a register, or a part of a kernel's arguments. */
export interface Slot {
  /** `v0`, `s4`, `scc`, `arg weight`. */
  readonly name: string;
  /** Unique, and one more for the next dword. */
  readonly number: number;
  /** Of an argument, in bytes. */
  readonly offset?: number;
  readonly hasLanes: boolean;
  readonly dword: Dword;
  /** What the launch puts there. Empty for a value that is drawn. */
  readonly fields: readonly Field[];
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
const USES_APERTURES = /^G_ADDRSPACE_CAST$|\.(addrspacecast|is\.shared|is\.private)/;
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
  readonly locations: Locations;
  /** The preloaded values that it asks for, by their keys in `argumentInfo`. */
  readonly preloaded = new Set<string>();
  /** In bytes from the start of the segment, if the runtime's arguments are known to follow the kernel's. */
  readonly implicitStart: number | undefined;
  readonly unplacedVariables: readonly IrGlobal[];
  /** The bytes of LDS whose variables have their places. */
  readonly placedLds: number;

  /** `rival` is another version, whose constants are worth trying too. */
  constructor(
    readonly fn: MachineFunction,
    readonly target: Subtarget,
    rival?: MachineFunction,
  ) {
    this.locations = locationsOf(fn, target);
    const fields = fieldsByRegister(this.locations);
    for (const { operation } of fn.instructions)
      if (PRELOADED_BY_INTRINSIC[operation]) this.preloaded.add(PRELOADED_BY_INTRINSIC[operation]);
    const hasIntrinsics = this.preloaded.size > 0;
    // Before gfx9, these lead to the apertures of flat addresses.
    if (
      target.generation < 9 &&
      (makesCalls(fn) || fn.instructions.some(({ operation }) => USES_APERTURES.test(operation)))
    )
      this.preloaded.add('implicitArgPtr').add('queuePtr');
    const { isEntryFunction, explicitKernArgSize, scratchRSrcReg } = fn.info;
    const isNamed = ({ name }: Field): boolean => this.preloaded.has(name);
    const live = fn.blocks.length > 0 ? [...new Liveness(fn, target).liveIn(fn.blocks[0]).keys()] : [];
    const named = [...fields].flatMap(([register, held]) => (held.some(isNamed) ? register : []));
    this.registers = [...new Set([...live, ...named])]
      .filter((register) => !register.isVirtual)
      .sort((a, b) => a.file.localeCompare(b.file) || a.first - b.first);
    const hasLayout = (explicitKernArgSize > 0 && target.os === 'amdhsa') || this.preloaded.has('implicitArgPtr');
    this.implicitStart = hasLayout ? implicitArgumentsStart(fn, target) : undefined;
    this.unplacedVariables = unplacedVariablesOf(fn);
    this.placedLds = launchOf(fn.ir, target).ldsBytes;
    this.kinds = new ValueKinds(fn, target);
    this.constants = constantsOf(rival ? [fn, rival] : [fn]);
    this.memoryReadings = readingsOf(this.kinds.loaded);
    this.hasRival = rival !== undefined;
    this.waveSize = target.waveSize;
    const segment = fn.info.arguments.kernargSegmentPtr?.register;
    this.isKernel = segment !== undefined || fn.ir.callingConvention === 'amdgpu_kernel';

    // Elsewhere than in an entry function, a register that `argumentInfo` names may hold an ordinary argument.
    const fieldsIn = (register: PhysicalRegister): Field[] => {
      const held = (fields.get(register) ?? []).filter(({ name }) => name !== 'kernargSegmentPtr');
      const isDescriptor = !target.usesFlatScratch && scratchRSrcReg?.contains(register);
      const isMeant = isEntryFunction || register.file === 'ttmp' || isDescriptor || held.some(isNamed);
      return isMeant ? held : [];
    };
    for (const register of this.registers) {
      for (const { name } of hasIntrinsics ? [] : fieldsIn(register)) {
        const isPacked = name.startsWith('workItemID') && fieldsIn(register).length > 1;
        if (!isPacked && (register.file !== 'ttmp' || name in fn.info.arguments)) this.preloaded.add(name);
      }
      this.slots.set(register, {
        name: shortName(register),
        number: SLOTS_PER_FILE * FILES.indexOf(register.file) + register.first,
        hasLanes: register.file === 'vgpr' || register.file === 'agpr',
        dword: this.kinds.input(register),
        fields: fieldsIn(register),
      });
    }
    const names = new Map(kernelArgumentsOf(fn, target).map(({ offset, name }) => [offset, name]));
    for (const [offset, dword] of [...this.kinds.arguments].sort(([a], [b]) => a - b)) {
      const [name, number] = [`arg ${names.get(offset) ?? `+${offset}`}`, SLOTS_PER_FILE * FILES.length + offset / 4];
      this.arguments.set(offset, { name, number, offset, hasLanes: false, dword, fields: [] });
    }

    const slots = [...this.slots.values(), ...this.arguments.values()];
    slots.forEach((low, index) => {
      const isAddress = ({ dword: { reading } }: Slot, isHigh: boolean): boolean =>
        reading?.kind === 'address' && reading.isHigh === isHigh;
      if (!isAddress(low, false) || low.fields.length > 0) return;
      const next = slots[index + 1];
      const high = next?.number === low.number + 1 && isAddress(next, true) ? next : undefined;
      this.pointers.push({ low, high, isApart: low.dword.isApart, readings: readingsOf(low.dword.loaded) });
    });
    this.segment = segment && this.pointers.find(({ low }) => low.number === segment.first);
  }
}
