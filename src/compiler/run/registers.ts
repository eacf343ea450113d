// The values in virtual and physical registers.

import type { PhysicalRegister, Register } from '../mir/registers.ts';
import { S1 } from '../mir/types.ts';
import { tuple } from '../target/physical-registers.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { joined, known, slice, spliced, undefinedBits, ZERO } from './bits.ts';
import type { Bits } from './bits.ts';
import { APERTURES, SCRATCH_BASE } from './launch.ts';
import { notModelled } from './stops.ts';

/** `mask` is a boolean that has one bit for each lane in a scalar register. A value with no bank yet has `lanes`. */
export type Shape = 'scalar' | 'mask' | 'lanes';

/** Stands for a lane when a scalar is read or written. Of a value with lanes, it reads the lane written last. */
export const WHOLE_WAVE = -1;

const MODELLED_FILES = new Set([
  ...['sgpr', 'vgpr', 'agpr', 'ttmp', 'vcc', 'exec', 'scc', 'm0', 'noreg', 'sgpr_null'],
  ...['sp_reg', 'flat_scr'],
]);

/** These cannot be written. The last stands for the descriptor of scratch memory until that has its registers. */
const FIXED_VALUES: Readonly<Record<string, bigint>> = {
  src_shared_base: BigInt(APERTURES.lds) << 32n,
  src_private_base: BigInt(APERTURES.scratch) << 32n,
  private_rsrc_reg: SCRATCH_BASE,
};

/** What one physical dword holds at the start, if anything. */
export type Initial = (register: PhysicalRegister, lane: number) => Bits | undefined;

export function shapeOf(register: Register): Shape {
  if (!register.isVirtual) return register.file === 'vgpr' || register.file === 'agpr' ? 'lanes' : 'scalar';
  const { bank, registerClass, type } = register;
  if (bank === 'vcc' || registerClass?.name === 'vreg_1') return 'mask';
  if (registerClass?.file === 'sgpr') return type === S1 ? 'mask' : 'scalar';
  return bank === 'sgpr' ? 'scalar' : 'lanes';
}

/** A virtual register, or one physical dword. */
class Cell {
  private readonly values: (Bits | undefined)[];
  private latest = 0;

  /** `initial` is asked only for lanes that are read before they are written. */
  constructor(
    count: number,
    private readonly initial: (lane: number) => Bits,
  ) {
    this.values = new Array<Bits | undefined>(count);
  }

  get(lane: number): Bits {
    const index = lane >= 0 && lane < this.values.length ? lane : this.latest;
    return (this.values[index] ??= this.initial(index));
  }

  set(lane: number, bits: Bits): void {
    this.latest = lane >= 0 && lane < this.values.length ? lane : 0;
    this.values[this.latest] = bits;
  }
}

export class Registers {
  private readonly cells = new Map<Register, Cell>();

  constructor(
    private readonly target: Subtarget,
    private readonly initial: Initial,
  ) {}

  /** The physical dwords that have been read or written. */
  physical(): PhysicalRegister[] {
    return [...this.cells.keys()].filter((register) => !register.isVirtual);
  }

  /** The bits that it stores: a whole wave's worth for a mask. */
  widthOf(register: Register): number {
    if (!register.isVirtual) return register.file === 'scc' ? 1 : register.bits;
    return shapeOf(register) === 'mask' ? this.target.waveSize : register.bits;
  }

  /** All that it stores for this lane. */
  get(register: Register, lane: number): Bits {
    if (register.isVirtual) return this.cell(register).get(lane);
    if (register.file === 'noreg' || register.file === 'sgpr_null') return ZERO;
    if (register.file in FIXED_VALUES) return known(FIXED_VALUES[register.file], register.bits);
    const parts = singles(register);
    const whole =
      parts.length === 1
        ? this.cell(parts[0]).get(lane)
        : joined(
            parts.map((single) => this.cell(single).get(lane)),
            32,
          );
    return register.half ? slice(whole, register.half === 'hi16' ? 16 : 0, 16) : whole;
  }

  set(register: Register, lane: number, bits: Bits): void {
    if (register.isVirtual) return this.cell(register).set(lane, bits);
    singles(register).forEach((single, dword) => {
      const cell = this.cell(single);
      const part = slice(bits, 32 * dword, 32);
      cell.set(lane, register.half ? spliced(cell.get(lane), register.half === 'hi16' ? 16 : 0, 16, part) : part);
    });
  }

  /** Writes `bits`, which are `width` wide, to a part of the register; the rest stays. */
  setPart(register: Register, lane: number, offset: number, width: number, bits: Bits): void {
    this.set(register, lane, spliced(this.get(register, lane), offset, width, bits));
  }

  private cell(register: Register): Cell {
    return this.cells.get(register) ?? this.addCell(register);
  }

  private addCell(register: Register): Cell {
    const cell = new Cell(
      shapeOf(register) === 'lanes' ? this.target.waveSize : 1,
      (lane) =>
        (register.isVirtual ? undefined : this.initial(register, lane)) ?? undefinedBits(this.widthOf(register)),
    );
    this.cells.set(register, cell);
    return cell;
  }
}

const singlesOf = new Map<PhysicalRegister, PhysicalRegister[]>();

function singles(register: PhysicalRegister): PhysicalRegister[] {
  if (!singlesOf.has(register)) {
    const { file, first, count, name } = register;
    if (!MODELLED_FILES.has(file)) notModelled(`the register ${name}`);
    singlesOf.set(
      register,
      Array.from({ length: count }, (_, dword) => tuple(file, first + dword)),
    );
  }
  return singlesOf.get(register)!;
}
