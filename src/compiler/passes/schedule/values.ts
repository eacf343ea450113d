// The registers of one region, and how many are live as an order is followed from its end upward.
import { laneCount } from '../../analysis/accesses.ts';
import type { Liveness } from '../../analysis/liveness.ts';
import { fileOf, REGISTER_FILES } from '../../analysis/pressure.ts';
import type { RegisterCounts, RegisterFile } from '../../analysis/pressure.ts';
import type { Register } from '../../mir/registers.ts';
import type { Region } from './regions.ts';

export interface Value {
  readonly register: Register;
  readonly file: RegisterFile;
  /** As masks of dwords: those that are live below the region, and those that are live now. */
  readonly lanesOut: number;
  lanes: number;
}

interface Read {
  readonly value: Value;
  lanes: number;
}

interface Write extends Read {
  readonly ends: number;
  readonly isEarly: boolean;
}

export interface Operands {
  /** Each value once. */
  readonly reads: readonly Read[];
  readonly writes: readonly Write[];
}

/** It counts as `measurePressure` does, but only the registers that the region names. */
export class LiveValues {
  /** By position in the region. */
  readonly operands: readonly Operands[];
  counts: RegisterCounts = { sgpr: 0, vgpr: 0, agpr: 0 };
  peak = this.counts;
  private readonly values = new Map<Register, Value>();

  constructor(region: Region, liveOut: ReadonlyMap<Register, number>, liveness: Liveness) {
    const valueOf = (register: Register): Value | undefined => {
      const [file, known] = [fileOf(register), this.values.get(register)];
      if (known || !file) return known;
      const lanesOut = liveOut.get(register) ?? 0;
      return this.values.set(register, { register, file, lanesOut, lanes: 0 }).get(register);
    };
    this.operands = region.map((instruction) => {
      const [reads, writes]: [Read[], Write[]] = [[], []];
      for (const { register, lanes } of liveness.accesses.sources(instruction)) {
        const value = valueOf(register);
        if (!value) continue;
        const same = reads.find((read) => read.value === value);
        if (same) same.lanes |= lanes;
        else reads.push({ value, lanes });
      }
      for (const { register, lanes, ends, operand } of liveness.accesses.writes(instruction)) {
        const value = valueOf(register);
        if (value) writes.push({ value, lanes, ends, isEarly: operand.isEarlyClobber });
      }
      return { reads, writes };
    });
  }

  /** Goes back to the region's end. */
  reset(): void {
    this.counts = { sgpr: 0, vgpr: 0, agpr: 0 };
    for (const value of this.values.values()) this.counts[value.file] += laneCount((value.lanes = value.lanesOut));
    this.peak = { ...this.counts };
  }

  /** Passes the instruction at this position, upward. */
  stepBack(position: number): void {
    const { reads, writes } = this.operands[position];
    this.notePeak(writes);
    for (const { value, ends } of writes) this.set(value, value.lanes & ~ends);
    for (const { value, lanes } of reads) this.set(value, value.lanes | lanes);
    this.notePeak(writes.filter(({ isEarly }) => isEarly));
  }

  /** Of an order that is given from its last instruction to its first. */
  peakOf(upward: Iterable<number>): RegisterCounts {
    this.reset();
    for (const position of upward) this.stepBack(position);
    return this.peak;
  }

  private set(value: Value, lanes: number): void {
    this.counts[value.file] += laneCount(lanes) - laneCount(value.lanes);
    value.lanes = lanes;
  }

  /** A result takes its registers even if nothing reads it. */
  private notePeak(writes: readonly Write[]): void {
    for (const file of REGISTER_FILES) {
      let count = this.counts[file];
      for (const { value, lanes } of writes) if (value.file === file) count += laneCount(lanes & ~value.lanes);
      if (count > this.peak[file]) this.peak[file] = count;
    }
  }
}
