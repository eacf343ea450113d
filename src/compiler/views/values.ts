// The bars of the tuple diagram: each value with the rows over which its lanes are live.
import { dwordsOf, laneRange, singleRegistersOf } from '../analysis/liveness.ts';
import type { Liveness } from '../analysis/liveness.ts';
import { fileOf } from '../analysis/pressure.ts';
import type { Block } from '../mir/block.ts';
import type { Instruction } from '../mir/instruction.ts';
import type { PhysicalRegister, Register, VirtualRegister } from '../mir/registers.ts';
import { shortName } from '../target/physical-registers.ts';
import { bankOf } from '../target/register-classes.ts';
import type { Subtarget } from '../target/subtarget.ts';
import type { ValueView } from './types.ts';

type Segment = ValueView['segments'][number];

/** A function's rows, with the analyses that values are read from. */
export interface Layout {
  readonly blocks: readonly { readonly block: Block; readonly firstRow: number; readonly lastRow: number }[];
  readonly liveness: Liveness;
  readonly target: Subtarget;
  isDivergent(register: VirtualRegister): boolean | undefined;
}

export function valuesOf(layout: Layout): ValueView[] {
  const physical = layout.blocks.flatMap((rows) => physicalValues(rows, layout.liveness));
  const start = (value: ValueView): number => value.segments[0]?.from ?? 0;
  return [...physical, ...virtualValues(layout)].sort((a, b) => start(a) - start(b));
}

/** Collects a virtual register's rows from last to first. */
class Range {
  readonly segments: Segment[] = [];
  readonly definitionRows: number[] = [];
  readonly useRows: number[] = [];
  lanes = 0;
  private to = 0;

  /** From `row` upwards, these lanes are live. */
  change(row: number, lanes: number): void {
    if (lanes === this.lanes) return;
    if (this.lanes) this.add({ from: row, to: this.to, lanes: this.lanes });
    this.lanes = lanes;
    this.to = row;
  }

  add(segment: Segment): void {
    const below = this.segments.at(-1);
    const touches = below?.lanes === segment.lanes && below.from === segment.to;
    if (touches) this.segments[this.segments.length - 1] = { ...below, from: segment.from };
    else this.segments.push(segment);
  }
}

/** Puts rows that were met from last to first in order, without repeats. */
function ascending(rows: readonly number[]): number[] {
  return rows.filter((row, index) => index === 0 || row !== rows[index - 1]).reverse();
}

function virtualValues({ blocks, liveness, target, isDivergent }: Layout): ValueView[] {
  const ranges = new Map<VirtualRegister, Range>();
  const rangeOf = (register: VirtualRegister): Range =>
    ranges.get(register) ?? ranges.set(register, new Range()).get(register)!;
  const visit = (instruction: Instruction, row: number): void => {
    for (const { register, lanes, ends } of liveness.accesses(instruction).writes) {
      if (!register.isVirtual) continue;
      const range = rangeOf(register);
      if (lanes & ~range.lanes) range.add({ from: row, to: row, lanes: lanes & ~range.lanes });
      range.change(row, range.lanes & ~ends);
      range.definitionRows.push(row);
    }
    for (const { register, lanes } of liveness.accesses(instruction).reads) {
      if (register.isVirtual)
        rangeOf(register).change(row, rangeOf(register).lanes | liveness.meaningfulLanes(register, lanes));
    }
    for (const operand of instruction.operands) {
      if (operand.kind === 'register' && !operand.isDef && operand.register.isVirtual)
        rangeOf(operand.register).useRows.push(row);
    }
  };

  blocks.toReversed().forEach(({ block, firstRow, lastRow }, distanceFromEnd) => {
    // What is live out reaches the next header, so that a bar runs on unbroken into the next block.
    const exitRow = lastRow + Math.min(distanceFromEnd, 1);
    for (const [register, lanes] of liveness.liveOut(block))
      if (register.isVirtual) rangeOf(register).change(exitRow, lanes);
    let row = lastRow;
    for (let instruction = block.last; instruction; instruction = instruction.previous) visit(instruction, row--);
    for (const register of liveness.liveIn(block).keys()) if (register.isVirtual) rangeOf(register).change(firstRow, 0);
  });

  return [...ranges].reverse().map(([register, { segments, definitionRows, useRows }]) => ({
    name: register.name,
    shortName: register.name,
    type: register.type?.text ?? register.registerClass?.name ?? '',
    bank: bankOf(register),
    dwords: dwordsOf(register, target),
    first: undefined,
    isDivergent: isDivergent(register),
    definitionRows: ascending(definitionRows),
    useRows: ascending(useRows),
    segments: segments.reverse(),
  }));
}

/** What is known, walking upwards, of a single register whose write has not been met yet. */
interface Pending {
  readonly to: number;
  readonly useRows: number[];
  readAs: PhysicalRegister;
}

const isDrawn = (register: Register): register is PhysicalRegister =>
  !register.isVirtual && fileOf(register) !== undefined;

function physicalValues({ block, firstRow, lastRow }: Layout['blocks'][number], liveness: Liveness): ValueView[] {
  const values: ValueView[] = [];
  const pending = new Map<PhysicalRegister, Pending>();
  for (const single of liveness.liveOut(block).keys()) {
    if (isDrawn(single)) pending.set(single, { to: lastRow, useRows: [], readAs: single });
  }

  let row = lastRow;
  for (let instruction = block.last; instruction; instruction = instruction.previous, row--) {
    const { reads, writes } = liveness.accesses(instruction);
    for (const whole of new Set(writes.map(({ operand }) => operand.register))) {
      if (isDrawn(whole)) values.push(takeValue(whole, pending, row, true));
    }
    for (const { register, operand } of reads) {
      if (!isDrawn(register)) continue;
      const entry = pending.get(register) ?? { to: row, useRows: [], readAs: register };
      if (operand.register.bits > entry.readAs.bits) entry.readAs = operand.register as PhysicalRegister;
      entry.useRows.push(row);
      pending.set(register, entry);
    }
  }

  const arriving = [
    ...block.liveIns.map(({ register }) => register),
    ...[...pending.values()].map(({ readAs }) => readAs),
  ];
  for (const whole of arriving) {
    if (singleRegistersOf(whole).some((single) => pending.has(single)))
      values.push(takeValue(whole, pending, firstRow, false));
  }
  return values.reverse();
}

function takeValue(
  whole: PhysicalRegister,
  pending: Map<PhysicalRegister, Pending>,
  from: number,
  isWrite: boolean,
): ValueView {
  const lanesByEnd = new Map<number, number>();
  const useRows = new Set<number>();
  singleRegistersOf(whole).forEach((single, dword) => {
    const entry = pending.get(single);
    pending.delete(single);
    if (!entry && !isWrite) return;
    const to = entry?.to ?? from;
    lanesByEnd.set(to, (lanesByEnd.get(to) ?? 0) | laneRange(dword, 1));
    for (const row of entry?.useRows ?? []) useRows.add(row);
  });
  return {
    name: whole.name,
    shortName: shortName(whole),
    type: `${whole.bits} bits`,
    bank: fileOf(whole),
    dwords: whole.count,
    first: whole.first,
    isDivergent: undefined,
    definitionRows: isWrite ? [from] : [],
    useRows: [...useRows].sort((a, b) => a - b),
    segments: [...lanesByEnd].map(([to, lanes]) => ({ from, to, lanes })),
  };
}
