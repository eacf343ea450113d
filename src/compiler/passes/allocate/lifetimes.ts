// When each dword of each register is live, on one time line through the blocks in layout order.
import type { Liveness } from '../../analysis/liveness.ts';
import type { Point } from '../../analysis/pressure.ts';
import type { Block } from '../../mir/block.ts';
import type { MachineFunction } from '../../mir/function.ts';
import type { Instruction } from '../../mir/instruction.ts';
import type { RegisterOperand } from '../../mir/operands.ts';
import type { Register, VirtualRegister } from '../../mir/registers.ts';
import { clobberedBy } from '../../target/register-masks.ts';
import { tiesOf } from './isolation.ts';
import { Timeline } from './timeline.ts';
import { Values } from './values.ts';

/**
 * For each register, a timeline for each dword that is ever live. A physical tuple appears as its single registers,
 * and a register that a call destroys is taken for that moment.
 */
export type Lifetimes = ReadonlyMap<Register, readonly (Timeline | undefined)[]>;

/** The moments within one instruction. Sources end just as results start, unless a result is written early. */
const EARLY = 0;
const WRITE = 1;
const DONE = 2;
const MOMENTS = 3;

/** These expand to one move for each dword, with no care for overlap. */
const WRITES_EARLY = new Set(['V_MOV_B64_PSEUDO', 'V_MOV_B64_DPP_PSEUDO']);

function* dwordsIn(lanes: number): Generator<number> {
  for (; lanes !== 0; lanes &= lanes - 1) yield 31 - Math.clz32(lanes & -lanes);
}

function writeMoment({ opcode }: Instruction, { isEarlyClobber }: RegisterOperand): number {
  return isEarlyClobber || WRITES_EARLY.has(opcode) ? EARLY : WRITE;
}

/** Where blocks and instructions lie on the time line. The entry to a block takes as long as an instruction. */
export class Clock {
  readonly end: number;
  private readonly points: Point[];
  private readonly timeById: Int32Array;

  constructor(fn: MachineFunction) {
    this.points = fn.blocks.flatMap((block) => [block, ...block.instructions]);
    this.end = MOMENTS * this.points.length;
    this.timeById = new Int32Array(fn.nextInstructionId);
    this.points.forEach((point, index) => {
      if ('opcode' in point) this.timeById[point.id] = MOMENTS * index;
    });
  }

  pointAt(time: number): Point {
    return this.points[Math.min(Math.floor(time / MOMENTS), this.points.length - 1)];
  }

  instructionsIn(moments: number): number {
    return moments / MOMENTS;
  }

  /** When its results are written, and a call destroys registers. */
  writeTimeOf({ id }: Instruction): number {
    return this.timeById[id] + WRITE;
  }

  /** The life of a value that exists for this one operand. */
  spanOf(instruction: Instruction, operand: RegisterOperand): { start: number; end: number } {
    const time = this.timeById[instruction.id];
    if (!operand.isDef) return { start: time, end: time + WRITE };
    return { start: time + writeMoment(instruction, operand), end: time + DONE };
  }
}

type Found = [owner: Register, dword: number, start: number, end: number];

class LifetimeBuilder {
  readonly lifetimes = new Map<Register, (Timeline | undefined)[]>();
  /** While walking backward: the time until which each live dword is needed. */
  private readonly ends = new Map<Register, (number | undefined)[]>();

  constructor(
    private readonly liveness: Liveness,
    private readonly values: Values,
  ) {}

  /** Walks from the last instruction to the first, and then records what it found in the order of time. */
  addBlocks(blocks: readonly Block[]): void {
    const lengths = blocks.map(({ instructions }) => MOMENTS * (instructions.length + 1));
    const found: Found[] = [];
    let end = lengths.reduce((sum, length) => sum + length, 0);
    for (let index = blocks.length - 1; index >= 0; index--) {
      for (const [register, lanes] of this.liveness.corrections(blocks[index], blocks[index + 1])) {
        this.begin(register, ~lanes, end, found);
        this.need(register, lanes, end);
      }
      const start = end - lengths[index];
      for (let instruction = blocks[index].last; instruction; instruction = instruction.previous)
        this.stepBack(instruction, (end -= MOMENTS), start, found);
      end = start;
    }
    for (const register of this.ends.keys()) this.begin(register, -1, 0, found);
    for (const segment of found.reverse()) this.record(...segment);
  }

  /** These lanes are not live before `time`. */
  private begin(register: Register, lanes: number, time: number, found: Found[]): void {
    this.ends.get(register)?.forEach((until, dword, ends) => {
      if (until === undefined || !((lanes >> dword) & 1)) return;
      found.push([register, dword, time, until]);
      ends[dword] = undefined;
    });
  }

  private stepBack(instruction: Instruction, time: number, blockStart: number, found: Found[]): void {
    const { reads, writes } = this.liveness.accesses(instruction);
    for (const { register, lanes, ends: ended, operand } of writes) {
      const from = instruction.isPhi ? blockStart : time + writeMoment(instruction, operand);
      const ends = this.need(register, lanes, time + DONE);
      ends.forEach((until, dword) => {
        const isWritten = (lanes >> dword) & 1;
        if (until === undefined || !(isWritten || (ended >> dword) & 1)) return;
        found.push([register, dword, from, until]);
        // Writing one half keeps the other, which must therefore be live before.
        ends[dword] = (ended >> dword) & 1 ? undefined : from;
      });
    }
    for (const register of clobberedBy(instruction)) found.push([register, 0, time + WRITE, time + DONE]);
    const ties = reads.length > 0 ? tiesOf(instruction) : [];
    for (const { register, lanes, operand } of reads) {
      const tie = ties.find(([useAt]) => instruction.operands[useAt] === operand);
      const moment = tie ? writeMoment(instruction, instruction.operand(tie[1], 'register')) : WRITE;
      this.need(register, this.liveness.meaningfulLanes(register, lanes), time + moment);
    }
  }

  private need(register: Register, lanes: number, until: number): (number | undefined)[] {
    const ends = this.ends.get(register) ?? [];
    this.ends.set(register, ends);
    for (const dword of dwordsIn(lanes)) ends[dword] = Math.max(ends[dword] ?? 0, until);
    return ends;
  }

  private record(owner: Register, dword: number, start: number, end: number): void {
    const timelines = this.lifetimes.get(owner) ?? [];
    this.lifetimes.set(owner, timelines);
    (timelines[dword] ??= new Timeline()).add({ start, end, value: this.values.of(owner, dword), owner });
  }
}

/** `everlasting` are single registers that share their place with nothing. */
export function findLifetimes(
  fn: MachineFunction,
  liveness: Liveness,
  everlasting: readonly VirtualRegister[] = [],
): Lifetimes {
  const values = new Values(fn, liveness);
  const builder = new LifetimeBuilder(liveness, values);
  builder.addBlocks(fn.blocks);
  for (const owner of everlasting) {
    const timeline = new Timeline();
    timeline.add({ start: 0, end: Infinity, value: values.of(owner, 0), owner });
    builder.lifetimes.set(owner, [timeline]);
  }
  return builder.lifetimes;
}
