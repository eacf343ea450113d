// The bars of the tuple diagram: each value with the rows over which its lanes are live.
import { dwordsOf, laneRange, singleRegistersOf } from '../analysis/accesses.ts';
import type { Liveness } from '../analysis/liveness.ts';
import { appended } from '../analysis/short-lists.ts';
import { fileOf } from '../analysis/pressure.ts';
import type { Peak } from '../analysis/pressure.ts';
import type { Block } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { Instruction } from '../mir/instruction.ts';
import { isRegisterOperand } from '../mir/operands.ts';
import type { Operand } from '../mir/operands.ts';
import type { PhysicalRegister, Register, VirtualRegister } from '../mir/registers.ts';
import { shortName, tuple } from '../target/physical-registers.ts';
import { bankOf } from '../target/register-classes.ts';
import type { Subtarget } from '../target/subtarget.ts';
import type { PeakView, ValueView } from './types.ts';

type Segment = ValueView['segments'][number];

interface BlockRows {
  readonly block: Block;
  readonly firstRow: number;
  readonly lastRow: number;
}

/** A function's rows, with the analyses that values are read from. */
export interface Layout {
  readonly fn: MachineFunction;
  readonly blocks: readonly BlockRows[];
  /** By instruction id. */
  readonly rowOf: Int32Array;
  readonly liveness: Liveness;
  readonly target: Subtarget;
  isDivergent(register: VirtualRegister): boolean | undefined;
}

export function valuesOf(layout: Layout): ValueView[] {
  const naming = new Map(layout.blocks.map(({ block }) => [block, [] as [Instruction, number][]]));
  for (const instruction of layout.liveness.accesses.namingPhysical) {
    if (instruction.operands.some(namesDrawn))
      naming.get(instruction.block!)!.push([instruction, layout.rowOf[instruction.id]]);
  }
  const physical = layout.blocks.flatMap((rows) => physicalValues(rows, naming.get(rows.block)!, layout));
  const start = (value: ValueView): number => value.segments[0]?.from ?? 0;
  return physical.concat(virtualValues(layout)).sort((a, b) => start(a) - start(b));
}

/** What is live out reaches the next header, so that a bar runs on unbroken into the next block. */
function exitRowOf(rows: BlockRows, { blocks }: Layout): number {
  return rows.lastRow + Number(rows !== blocks.at(-1));
}

/** Collects a virtual register's rows from last to first. */
class Range {
  segments: Segment[] | undefined = undefined;
  definitionRows: number[] | undefined = undefined;
  useRows: number[] | undefined = undefined;
  private lanes = 0;
  private to = 0;

  constructor(readonly register: VirtualRegister) {}

  /** From `row` upwards, these lanes are live. */
  change(row: number, lanes: number): void {
    if (lanes === this.lanes) return;
    if (this.lanes) this.add({ from: row, to: this.to, lanes: this.lanes });
    this.lanes = lanes;
    this.to = row;
  }

  write(row: number, lanes: number, ends: number): void {
    if (lanes & ~this.lanes) this.add({ from: row, to: row, lanes: lanes & ~this.lanes });
    this.change(row, this.lanes & ~ends);
    this.definitionRows = withRow(this.definitionRows, row);
  }

  read(row: number, lanes: number): void {
    this.change(row, this.lanes | lanes);
    this.useRows = withRow(this.useRows, row);
  }

  private add(segment: Segment): void {
    const below = this.segments?.at(-1);
    const touches = below?.lanes === segment.lanes && below.from === segment.to;
    if (touches) this.segments![this.segments!.length - 1] = { ...below, from: segment.from };
    else this.segments = appended(this.segments, segment);
  }
}

function withRow(rows: number[] | undefined, row: number): number[] {
  return rows?.at(-1) === row ? rows : appended(rows, row);
}

function virtualValues(layout: Layout): ValueView[] {
  const { fn, blocks, liveness, target, isDivergent } = layout;
  const ranges: Range[] = [];
  const byId = new Array<Range | undefined>(fn.registers.length);
  const rangeAt = (slot: number): Range => (byId[slot] ??= ranges[ranges.push(new Range(fn.registers[slot])) - 1]);
  const { accesses } = liveness;
  const { slots, lanes, ends } = accesses;
  const visit = (instruction: Instruction, row: number): void => {
    const firstSource = accesses.firstSource(instruction);
    for (let at = accesses.firstWrite(instruction); at < accesses.end(instruction); at++) {
      if (slots[at] >= byId.length) continue;
      const range = rangeAt(slots[at]);
      if (at < firstSource) range.write(row, lanes[at], ends[at]);
      else range.read(row, lanes[at]);
    }
  };

  let below: Block | undefined;
  for (const rows of blocks.toReversed()) {
    const { block, lastRow } = rows;
    for (const [register, lanes] of liveness.corrections(block, below))
      if (register.isVirtual) rangeAt(register.id).change(exitRowOf(rows, layout), lanes);
    let row = lastRow;
    for (let instruction = block.last; instruction; instruction = instruction.previous) visit(instruction, row--);
    below = block;
  }
  for (const range of ranges) range.change(blocks[0].firstRow, 0);

  return ranges.reverse().map(({ register, register: { name }, segments = [], definitionRows = [], useRows = [] }) => ({
    name,
    shortName: name,
    type: register.type?.text ?? register.registerClass?.name ?? '',
    bank: bankOf(register),
    dwords: dwordsOf(register, target),
    first: undefined,
    isDivergent: isDivergent(register),
    definitionRows: definitionRows.reverse(),
    useRows: useRows.reverse(),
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

const namesDrawn = (operand: Operand): boolean => isRegisterOperand(operand) && isDrawn(operand.register);

/** The drawn registers, but for those that are part of another. */
function widestOf(registers: readonly Register[]): PhysicalRegister[] {
  const drawn = [...new Set(registers)].filter(isDrawn);
  return drawn.filter((part) => !drawn.some((whole) => whole !== part && whole.contains(part)));
}

/** `naming` has the block's instructions that name a drawn register, with their rows. */
function physicalValues(rows: BlockRows, naming: readonly [Instruction, number][], layout: Layout): ValueView[] {
  const [{ block, firstRow }, { liveness }] = [rows, layout];
  const values: ValueView[] = [];
  const pending = new Map<PhysicalRegister, Pending>();
  for (const single of liveness.physicalOut(block)) {
    if (isDrawn(single)) pending.set(single, { to: exitRowOf(rows, layout), useRows: [], readAs: single });
  }

  for (const [instruction, row] of naming.toReversed()) {
    const writes = liveness.accesses.writes(instruction);
    const halfKept = writes.filter(({ register, ends }) => !ends && isDrawn(register) && pending.has(register));
    for (const whole of widestOf(writes.map(({ operand }) => operand.register)))
      values.push(takeValue(whole, pending, row, true));
    for (const { register } of halfKept)
      if (isDrawn(register)) pending.set(register, { to: row, useRows: [], readAs: register });
    for (const { register, operand } of liveness.accesses.sources(instruction)) {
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

/** The bars that hold the registers of a peak, which is at `row`. */
export function holdersOf(
  { members, isAtStart }: Peak,
  row: number,
  values: readonly ValueView[],
): PeakView['holders'] {
  if (members.size === 0) return [];
  const holderOf = new Map<Register | string, number>();
  values.forEach(({ name, bank, first, dwords, segments }, index) => {
    let lanes = 0;
    for (const each of segments) if (each.from <= row && row <= each.to) lanes |= each.lanes;
    if (lanes === 0) return;
    if (first === undefined) return void holderOf.set(name, index);
    for (let dword = 0; dword < dwords; dword++) {
      // Where one value takes over a register from another, the earlier bar comes first.
      const single = tuple(bank!, first + dword);
      if ((lanes >> dword) & 1 && !(isAtStart && holderOf.has(single))) holderOf.set(single, index);
    }
  });
  const counts = new Map<number, number>();
  for (const [register, dwords] of members) {
    const index = holderOf.get(register.isVirtual ? register.name : register)!;
    counts.set(index, (counts.get(index) ?? 0) + dwords);
  }
  return [...counts].sort(([a], [b]) => a - b).map(([value, registers]) => ({ value, registers }));
}
