// The dependence graph of a region: which instructions must come before which.
import { singleRegistersOf } from '../../analysis/accesses.ts';
import { fileOf } from '../../analysis/pressure.ts';
import type { IrFunction } from '../../mir/function-info.ts';
import type { Instruction } from '../../mir/instruction.ts';
import { isRegisterOperand } from '../../mir/operands.ts';
import type { Register } from '../../mir/registers.ts';
import { MemoryOrder } from './memory.ts';
import type { Region } from './regions.ts';

/** For each position in the region, the positions that must come before it. One may be listed twice. */
export type Dependences = readonly (readonly number[])[];

/** What is read or written as one. A special register such as VCC goes by its name, whichever part is meant. */
export type Unit = Register | string;

export function unitsOf(register: Register): readonly Unit[] {
  if (register.isVirtual) return [register];
  return fileOf(register) ? singleRegistersOf(register) : [register.file];
}

/** What has touched one unit since its last write that counts. */
class History {
  private writer: number | undefined = undefined;
  private readers: number[] = [];
  /** Writes that nothing reads, such as most of those to SCC. They may come in any order among themselves. */
  private clobbers: number[] = [];

  read(position: number, earlier: number[]): void {
    if (this.writer !== undefined) earlier.push(this.writer);
    this.readers.push(position);
  }

  write(position: number, earlier: number[], isDead: boolean): void {
    if (this.writer !== undefined) earlier.push(this.writer);
    for (const reader of this.readers) earlier.push(reader);
    if (isDead) {
      this.clobbers.push(position);
      // Later clobbers follow this one in place of many readers, so that the edges stay few.
      if (this.readers.length > 1) this.readers = [position];
      return;
    }
    for (const clobber of this.clobbers) earlier.push(clobber);
    [this.writer, this.readers, this.clobbers] = [position, [], []];
  }
}

export function dependencesOf(region: Region, ir: IrFunction): Dependences {
  const memory = new MemoryOrder(ir);
  const positions = new Map<Instruction, number>();
  const histories = new Map<Unit, History>();
  const historyOf = (unit: Unit): History => histories.get(unit) ?? histories.set(unit, new History()).get(unit)!;

  return region.map((instruction, position) => {
    positions.set(instruction, position);
    const earlier = memory.predecessorsOf(instruction).map((other) => positions.get(other)!);
    const operands = instruction.operands.filter(isRegisterOperand);
    for (const { register, isDef } of operands)
      if (!isDef) for (const unit of unitsOf(register)) historyOf(unit).read(position, earlier);
    for (const { register, isDef, isDead } of operands)
      if (isDef)
        for (const unit of unitsOf(register)) historyOf(unit).write(position, earlier, isDead && !register.isVirtual);
    return earlier.filter((other) => other !== position);
  });
}
