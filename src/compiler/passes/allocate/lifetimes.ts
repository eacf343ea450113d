// When each dword of each register is live, on one time line through the blocks in layout order.
import type { Liveness } from '../../analysis/liveness.ts';
import type { Point } from '../../analysis/pressure.ts';
import { appended } from '../../analysis/short-lists.ts';
import type { Block } from '../../mir/block.ts';
import type { MachineFunction } from '../../mir/function.ts';
import type { Instruction } from '../../mir/instruction.ts';
import type { RegisterOperand } from '../../mir/operands.ts';
import type { Register, VirtualRegister } from '../../mir/registers.ts';
import { clobberedBy } from '../../target/register-masks.ts';
import { tiesOf } from './isolation.ts';
import { Timeline } from './timeline.ts';
import type { Segment } from './timeline.ts';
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

/** What the walk knows of one register, by dword. */
interface Track {
  readonly owner: Register;
  /** The time until which it is needed, or `DEAD`. */
  readonly ends: number[];
  /** From the last to the first. */
  readonly found: (Segment[] | undefined)[];
}

const DEAD = -1;

class LifetimeBuilder {
  private readonly tracks: Track[] = [];
  private readonly virtual: (Track | undefined)[];
  private readonly physical = new Map<Register, Track>();

  constructor(
    fn: MachineFunction,
    private readonly liveness: Liveness,
    private readonly values: Values,
  ) {
    this.virtual = new Array<Track | undefined>(fn.registers.length);
  }

  /** Walks from the last instruction to the first, and then records what it found in the order of time. */
  lifetimesIn(blocks: readonly Block[]): Map<Register, (Timeline | undefined)[]> {
    const lengths = blocks.map(({ instructions }) => MOMENTS * (instructions.length + 1));
    let end = lengths.reduce((sum, length) => sum + length, 0);
    for (let index = blocks.length - 1; index >= 0; index--) {
      for (const [register, lanes] of this.liveness.corrections(blocks[index], blocks[index + 1])) {
        const track = this.trackOf(register);
        this.begin(track, ~lanes, end);
        need(track, lanes, end);
      }
      const start = end - lengths[index];
      for (let instruction = blocks[index].last; instruction; instruction = instruction.previous)
        this.stepBack(instruction, (end -= MOMENTS), start);
      end = start;
    }
    const lifetimes = new Map<Register, (Timeline | undefined)[]>();
    for (const track of this.tracks) {
      this.begin(track, -1, 0);
      if (track.found.length > 0) lifetimes.set(track.owner, track.found.map(timelineOf));
    }
    return lifetimes;
  }

  private trackOf(owner: Register): Track {
    let track = owner.isVirtual ? this.virtual[owner.id] : this.physical.get(owner);
    if (track) return track;
    this.tracks.push((track = { owner, ends: [], found: [] }));
    if (owner.isVirtual) this.virtual[owner.id] = track;
    else this.physical.set(owner, track);
    return track;
  }

  /** These lanes are not live before `time`. */
  private begin(track: Track, lanes: number, time: number): void {
    const { ends } = track;
    for (let dword = 0; dword < ends.length; dword++) {
      if (ends[dword] === DEAD || !((lanes >> dword) & 1)) continue;
      this.note(track, dword, time, ends[dword]);
      ends[dword] = DEAD;
    }
  }

  private stepBack(instruction: Instruction, time: number, blockStart: number): void {
    const { accesses } = this.liveness;
    for (const { register, lanes, ends: ended, operand } of accesses.writes(instruction)) {
      const from = instruction.isPhi ? blockStart : time + writeMoment(instruction, operand);
      const track = this.trackOf(register);
      need(track, lanes, time + DONE);
      const { ends } = track;
      for (let dword = 0; dword < ends.length; dword++) {
        if (ends[dword] === DEAD || !(((lanes | ended) >> dword) & 1)) continue;
        this.note(track, dword, from, ends[dword]);
        // Writing one half keeps the other, which must therefore be live before.
        ends[dword] = (ended >> dword) & 1 ? DEAD : from;
      }
    }
    for (const register of clobberedBy(instruction)) this.note(this.trackOf(register), 0, time + WRITE, time + DONE);
    const ties = tiesOf(instruction);
    for (const { register, lanes, operand } of instruction.isPhi ? [] : accesses.sources(instruction)) {
      const tie = ties.length > 0 && ties.find(([useAt]) => instruction.operands[useAt] === operand);
      const moment = tie ? writeMoment(instruction, instruction.operand(tie[1], 'register')) : WRITE;
      need(this.trackOf(register), lanes, time + moment);
    }
  }

  private note({ owner, found }: Track, dword: number, start: number, end: number): void {
    found[dword] = appended(found[dword], { start, end, value: this.values.of(owner, dword), owner });
  }
}

function need({ ends }: Track, lanes: number, until: number): void {
  for (let dword = 0; lanes !== 0; dword++, lanes >>>= 1) {
    if (dword === ends.length) ends.push(DEAD);
    if (lanes & 1 && ends[dword] < until) ends[dword] = until;
  }
}

function timelineOf(found: Segment[] | undefined): Timeline | undefined {
  if (!found || found.length === 1) return found && new Timeline(found);
  const timeline = new Timeline();
  for (const segment of found.reverse()) timeline.add(segment);
  return timeline;
}

/** `everlasting` are single registers that share their place with nothing. */
export function findLifetimes(
  fn: MachineFunction,
  liveness: Liveness,
  everlasting: readonly VirtualRegister[] = [],
): Lifetimes {
  const values = new Values(fn, liveness);
  const lifetimes = new LifetimeBuilder(fn, liveness, values).lifetimesIn(fn.blocks);
  for (const owner of everlasting) {
    const timeline = new Timeline();
    timeline.add({ start: 0, end: Infinity, value: values.of(owner, 0), owner });
    lifetimes.set(owner, [timeline]);
  }
  return lifetimes;
}
