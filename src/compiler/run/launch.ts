// What the hardware, the runtime or a caller tells a wave about its place in the grid.
import { largestWorkItemId, launchOf } from '../analysis/launch.ts';
import type { ArgumentLocation } from '../mir/function-info.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { PhysicalRegister } from '../mir/registers.ts';
import { roundUp } from '../mir/rounding.ts';
import { physicalRegister, tuple } from '../target/physical-registers.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { noiseOf } from './draws.ts';

/** The key in `argumentInfo` of what each intrinsic reads. */
export const PRELOADED_BY_INTRINSIC: Readonly<Record<string, string>> = {
  'llvm.amdgcn.workitem.id.x': 'workItemIDX',
  'llvm.amdgcn.workitem.id.y': 'workItemIDY',
  'llvm.amdgcn.workitem.id.z': 'workItemIDZ',
  'llvm.amdgcn.workgroup.id.x': 'workGroupIDX',
  'llvm.amdgcn.workgroup.id.y': 'workGroupIDY',
  'llvm.amdgcn.workgroup.id.z': 'workGroupIDZ',
  'llvm.amdgcn.dispatch.ptr': 'dispatchPtr',
  'llvm.amdgcn.dispatch.id': 'dispatchID',
  'llvm.amdgcn.queue.ptr': 'queuePtr',
  'llvm.amdgcn.implicit.buffer.ptr': 'implicitBufferPtr',
  'llvm.amdgcn.implicitarg.ptr': 'implicitArgPtr',
  'llvm.amdgcn.kernarg.segment.ptr': 'kernargSegmentPtr',
  'llvm.amdgcn.lds.kernel.id': 'LDSKernelId',
  'llvm.amdgcn.wave.id': 'waveID',
};

/** The upper dwords of the flat addresses that lead to LDS and to scratch memory. */
export const APERTURES = { lds: 0x1_0000, scratch: 0x2_0000 } as const;

/** These lie above the regions of the pointers that come in, 4 GB apart. */
const TABLES = ['dispatchPtr', 'queuePtr', 'implicitArgPtr', 'implicitBufferPtr', 'kernargSegmentPtr', 'scratch'];
const FIRST_TABLE = 0x2000;
const tableAddress = (name: string): bigint => BigInt(FIRST_TABLE + TABLES.indexOf(name)) << 32n;

/** The base address in the descriptor of scratch memory. */
export const SCRATCH_BASE = tableAddress('scratch');

export type Locations = Readonly<Record<string, ArgumentLocation | undefined>>;

export function locationsOf({ info }: MachineFunction, target: Subtarget): Locations {
  if (!target.has('architected-sgprs')) return info.arguments;
  return {
    ...info.arguments,
    workGroupIDX: { register: tuple('ttmp', 9) },
    workGroupIDY: { register: tuple('ttmp', 7), mask: 0xffff },
    workGroupIDZ: { register: tuple('ttmp', 7), mask: 0xffff0000 },
    waveID: { register: tuple('ttmp', 8), mask: 0x3e000000 },
  };
}

export function stackPointerOf({ info }: MachineFunction): PhysicalRegister {
  return info.stackPtrOffsetReg ?? physicalRegister('sp_reg');
}

/** The part of a preloaded value that one register holds. */
export interface Field {
  readonly name: string;
  readonly dword: number;
  readonly mask: number;
}

export const shiftOf = (mask: number): number => 31 - Math.clz32(mask & -mask);

export function fieldsByRegister(locations: Locations): Map<PhysicalRegister, Field[]> {
  const fields = new Map<PhysicalRegister, Field[]>();
  for (const [name, { register, mask = -1 } = {}] of Object.entries(locations)) {
    for (let dword = 0; register && dword < register.count; dword++) {
      const single = tuple(register.file, register.first + dword);
      fields.set(single, [...(fields.get(single) ?? []), { name, dword, mask }]);
    }
  }
  return fields;
}

export function packFields(fields: readonly Field[], valueOf: (name: string) => bigint): number {
  const part = ({ name, dword, mask }: Field): number =>
    (Number(BigInt.asUintN(32, valueOf(name) >> BigInt(32 * dword))) << shiftOf(mask)) & mask;
  return fields.reduce((word, field) => word | part(field), 0) >>> 0;
}

/** Without an operating system, nine dwords that describe the grid come before a kernel's arguments. */
const GRID_BYTES = 36;

/** In bytes from the start of a kernel's arguments: where those that the runtime adds begin. */
export function implicitArgumentsStart({ info }: MachineFunction, { os }: Subtarget): number {
  return roundUp(info.explicitKernArgSize, os === 'amdhsa' ? 8 : 4) + (os === 'unknown' ? GRID_BYTES : 0);
}

const AXES = 'XYZ';
const MOST_GROUPS = 4;
/** The length of a row, where a wave is spread over several. */
const SHORT_ROW = 16;

/** One launch, in which we run the first wave of some work-group. */
export class Launch {
  /** Work-items in a group, along each axis. */
  private readonly sizes: readonly number[];
  private readonly limits: readonly number[];
  private readonly group: readonly number[];

  /** `reads` has the names of the preloaded values that the function asks for. */
  constructor(fn: MachineFunction, target: Subtarget, reads: ReadonlySet<string>, seed: number, isReadable: boolean) {
    const most = launchOf(fn.ir, target).groupSizes[1];
    const limits = (this.limits = [0, 1, 2].map((axis) => largestWorkItemId(fn.ir, target, axis) + 1));
    const isRequired = limits.some((limit) => limit !== most);
    const row = Math.min(most, reads.has('workItemIDY') || reads.has('workItemIDZ') ? SHORT_ROW : most);
    const rows = reads.has('workItemIDZ') && most >= 4 * row ? 2 : Math.floor(most / row);
    this.sizes = isRequired ? limits : [row, rows, Math.floor(most / row / rows)];
    this.group = [...AXES].map((axis, index) =>
      isReadable || !reads.has(`workGroupID${axis}`) ? 0 : Math.max((noiseOf(seed, index) % 8) - MOST_GROUPS, 0),
    );
  }

  /** Whether the function's attributes allow only 0 for this work-item ID. */
  isOneWide(name: string): boolean {
    return this.limits[AXES.indexOf(name.at(-1)!)] === 1;
  }

  /** A group may be smaller than a wave. */
  get workItems(): number {
    return this.sizes.reduce((a, b) => a * b);
  }

  valueOf(name: string, lane: number): bigint {
    const { sizes, group } = this;
    const axis = AXES.indexOf(name.at(-1)!);
    if (name.startsWith('workGroupID')) return BigInt(group[axis]);
    if (name.startsWith('workItemID'))
      return BigInt(Math.floor(Math.max(lane, 0) / [1, sizes[0], sizes[0] * sizes[1]][axis]) % sizes[axis]);
    if (name === 'privateSegmentBuffer') return SCRATCH_BASE;
    if (name === 'dispatchID') return 0x1_0000_0007n;
    return TABLES.includes(name) ? tableAddress(name) : 0n;
  }

  /** A dword of the dispatch packet, the queue or the implicit arguments, if it is one that code relies on. */
  tableAt(address: bigint): number | undefined {
    return this.fieldOf(TABLES[Number(address >> 32n) - FIRST_TABLE], Number(address & 0xffff_ffffn));
  }

  fieldOf(table: string, offset: number): number | undefined {
    const [x, y, z] = this.sizes;
    const sizes = [x | (y << 16), z];
    if (table === 'dispatchPtr') return [undefined, ...sizes, ...[x, y, z].map((n) => MOST_GROUPS * n)][offset / 4];
    if (table === 'queuePtr') return { 0x40: APERTURES.lds, 0x44: APERTURES.scratch }[offset];
    if (table !== 'implicitArgPtr') return undefined;
    const counts = [MOST_GROUPS, MOST_GROUPS, MOST_GROUPS];
    return [...counts, ...sizes, 0][offset / 4] ?? { 192: APERTURES.scratch, 196: APERTURES.lds }[offset];
  }
}
