// The frames of a wave's calls in scratch memory. Addresses count the bytes of one lane.
import type { StackObject } from '../mir/frame.ts';
import type { MachineFunction } from '../mir/function.ts';
import { roundUp } from '../mir/rounding.ts';
import { infoOf } from '../target/opcodes.ts';
import { joined, known, slice, spliced, undefinedBits } from './bits.ts';
import type { Bits } from './bits.ts';
import type { Inputs } from './inputs.ts';
import { notModelled, undefinedBehaviour } from './stops.ts';

/** A kernel's frame starts at 0. Another function's starts here, below the 2^17 that LLVM knows no address reaches. */
export const CALLEE_BASE = 0x1_8000;
const MOST_STACK = 0x10_0000;
const ROOM_FOR_ARGUMENTS = 0x1000;
const STACK_ALIGNMENT = 16;
const MOST_LANES = 64;

type Identity = Pick<StackObject, 'isFixed' | 'id'>;
const keyOf = ({ isFixed, id }: Identity): number => (isFixed ? -1 - id : id);

export const makesCalls = ({ instructions }: MachineFunction): boolean =>
  instructions.some((instruction) => infoOf(instruction).isCall || instruction.opcode === 'G_SI_CALL');

/** The offsets that the header gives once the frame is laid out, and otherwise one object after another. */
function layOut({ frame: { objects, stackSize } }: MachineFunction): Map<number, number> {
  const offsets = new Map<number, number>();
  let end = 0;
  const place = (object: StackObject, offset: number): void => {
    offsets.set(keyOf(object), offset);
    end = Math.max(end, offset + object.size);
  };
  for (const object of objects) if (object.isFixed || stackSize > 0) place(object, object.offset);
  // Code may reach one object of llc's local block from another.
  const block = roundUp(end, Math.max(1, ...objects.map(({ alignment }) => alignment)));
  for (const object of objects) {
    const local = object.carried['local-offset'];
    if (local !== undefined && !offsets.has(keyOf(object))) place(object, block + Number(local));
  }
  for (const object of objects) if (!offsets.has(keyOf(object))) place(object, roundUp(end, object.alignment || 1));
  return offsets;
}

/** One call's part of the stack. */
export class StackFrame {
  /** The first byte above its objects. */
  readonly end: number;
  /** The first byte above the arguments that came on the stack. */
  readonly argumentsEnd: number;
  readonly makesCalls: boolean;
  /** SGPRs that are spilled to a slot, which becomes lanes of a VGPR and takes no memory. */
  readonly scalarSpills = new Map<number, Bits>();
  private readonly offsets: Map<number, number>;

  /** `model` is another version, whose places are taken if it has all of the same objects. */
  constructor(
    fn: MachineFunction,
    readonly base: number,
    model?: MachineFunction,
  ) {
    const { objects, stackSize } = fn.frame;
    const hasTwin = (ours: StackObject): boolean | undefined =>
      model?.frame.objects.some((theirs) => keyOf(theirs) === keyOf(ours) && theirs.size === ours.size);
    this.offsets = layOut(model && stackSize === 0 && objects.every(hasTwin) ? model : fn);
    const endOf = (some: readonly StackObject[]): number =>
      some.reduce((end, object) => Math.max(end, this.addressOf(object) + object.size), base);
    this.end = stackSize > 0 ? base + stackSize : endOf(objects);
    this.argumentsEnd = endOf(objects.filter(({ isFixed }) => isFixed));
    this.makesCalls = makesCalls(fn);
  }

  /** Where the frame of a callee may start. */
  get top(): number {
    return roundUp(this.end, STACK_ALIGNMENT);
  }

  addressOf(object: Identity): number {
    return this.base + (this.offsets.get(keyOf(object)) ?? notModelled('a stack object that the header lacks'));
  }
}

/** What a function keeps in its own frames is no result. It is undefined until it is written. */
export class Stack {
  private readonly frames: StackFrame[];
  /** By the dword's index and the lane. */
  private readonly dwords = new Map<number, Bits>();

  constructor(
    private readonly first: StackFrame,
    private readonly inputs: Inputs,
  ) {
    this.frames = [first];
  }

  /** Otherwise the address leads to the frame of some caller. */
  holds(address: number): boolean {
    const { base, end, makesCalls } = this.first;
    return base === 0 ? end > 0 || makesCalls : address >= base && address < base + MOST_STACK;
  }

  enter(frame: StackFrame): void {
    this.frames.push(frame);
  }

  leave(): void {
    const { base } = this.frames.pop()!;
    for (const key of this.dwords.keys()) if (key >= (base / 4) * MOST_LANES) this.dwords.delete(key);
  }

  load(address: number, bytes: number, lane: number): Bits {
    const start = address % 4;
    const dwords = Array.from({ length: Math.ceil((start + bytes) / 4) }, (_, index) =>
      this.dword(Math.floor(address / 4) + index, lane),
    );
    return slice(joined(dwords, 32), 8 * start, 8 * bytes);
  }

  store(address: number, bytes: number, lane: number, data: Bits): void {
    const { end, top, makesCalls } = this.frames.at(-1)!;
    if (address + bytes > (makesCalls ? top + ROOM_FOR_ARGUMENTS : end))
      undefinedBehaviour('a store outside the stack frame');
    for (let done = 0; done < bytes;) {
      const [index, start] = [Math.floor((address + done) / 4), (address + done) % 4];
      const count = Math.min(4 - start, bytes - done);
      const part = slice(data, 8 * done, 8 * count);
      this.dwords.set(
        index * MOST_LANES + lane,
        count === 4 ? part : spliced(this.dword(index, lane), 8 * start, 8 * count, part),
      );
      done += count;
    }
  }

  private dword(index: number, lane: number): Bits {
    const key = index * MOST_LANES + lane;
    const isArgument = 4 * index < this.first.argumentsEnd;
    return (
      this.dwords.get(key) ?? (isArgument ? known(this.inputs.memory('scratch', BigInt(key)), 32) : undefinedBits(32))
    );
  }
}
