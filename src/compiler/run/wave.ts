// One wavefront, and the reading and writing of operands that all semantics share.
import type { MachineFunction } from '../mir/function.ts';
import { def, use } from '../mir/operands.ts';
import type { Operand, RegisterOperand } from '../mir/operands.ts';
import type { PhysicalRegister, Register } from '../mir/registers.ts';
import { S1 } from '../mir/types.ts';
import { SCC, tuple } from '../target/physical-registers.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { joined, known, resized, signExtended, slice, undefinedBits } from './bits.ts';
import type { Bits } from './bits.ts';
import { CallersRegisters } from './callers-registers.ts';
import type { Fusions } from './fusions.ts';
import type { Inputs } from './inputs.ts';
import {
  fieldsByRegister,
  implicitArgumentsStart,
  locationsOf,
  packFields,
  shiftOf,
  stackPointerOf,
} from './launch.ts';
import { Memory } from './memory.ts';
import { Registers, shapeOf, WHOLE_WAVE } from './registers.ts';
import type { Initial } from './registers.ts';
import { CALLEE_BASE, Stack, StackFrame } from './stack.ts';
import { notModelled, undefinedBehaviour } from './stops.ts';

export type Reader = (lane: number) => Bits;

/** How to settle what the code leaves open. */
export interface Choices {
  /** Leaves undefined a frozen value, and the sign and payload of a NaN result. */
  readonly leavesChoicesOpen?: boolean;
  /** Another version, whose places for stack objects are taken. */
  readonly frameModel?: MachineFunction;
  /** Where to note what this run fuses. */
  readonly fusionsMade?: Fusions;
  /** What another run fused, which this one does too where it may. */
  readonly fusionsFollowed?: Fusions;
}

/** How a wave came to be in a function that another called. */
export interface Call {
  readonly caller: Wave;
  readonly passed: ReadonlySet<PhysicalRegister>;
  readonly frameBase: number;
}

export class Wave {
  readonly frame: StackFrame;
  readonly initial: Initial;
  readonly callers: CallersRegisters;
  readonly registers: Registers;
  readonly memory: Memory;
  readonly size: number;
  /** While GPR indexing is on, what is added to the register numbers of indirect moves. */
  gprIndex: Bits | undefined = undefined;
  /** While an instruction of whole-wave code runs, the lanes that are otherwise on. */
  execOutsideWholeWave: bigint | undefined = undefined;
  private active: { exec: bigint; lanes: number[] } = { exec: 0n, lanes: [] };

  constructor(
    readonly fn: MachineFunction,
    readonly target: Subtarget,
    readonly inputs: Inputs,
    readonly choices: Choices = {},
    private readonly call?: Call,
  ) {
    this.size = target.waveSize;
    const isEntry = fn.info.isEntryFunction || fn.ir.callingConvention === 'amdgpu_kernel';
    this.frame = new StackFrame(
      fn,
      call?.frameBase ?? (isEntry ? 0 : CALLEE_BASE),
      call ? undefined : choices.frameModel,
    );
    this.memory = call?.caller.memory ?? new Memory(inputs, new Stack(this.frame, inputs));
    this.callers = new CallersRegisters(fn, target, inputs.exec);
    this.initial = this.startingValues();
    this.registers = new Registers(target, this.initial);
    this.registers.set(tuple('exec', 0, 2), WHOLE_WAVE, known(call?.caller.exec ?? inputs.exec, 64));
  }

  /** Through a buffer descriptor, the stack pointer counts the bytes of all lanes. */
  get stackScale(): number {
    return this.target.usesFlatScratch ? 1 : this.size;
  }

  /** The registers that hold something at the start. */
  get given(): PhysicalRegister[] {
    if (this.call) return [...this.call.passed];
    return [...this.inputs.signature.registers, ...fieldsByRegister(locationsOf(this.fn, this.target)).keys()];
  }

  /** What the function was given under this key of `argumentInfo`. */
  preloaded(name: string, lane: number): Bits {
    const { fn, target, inputs, call } = this;
    if (name === 'kernargSegmentPtr' && !fn.info.arguments[name]) return known(0, 64);
    if (name === 'implicitArgPtr' && fn.info.isEntryFunction)
      return known(this.preloaded('kernargSegmentPtr', lane).value + BigInt(implicitArgumentsStart(fn, target)), 64);
    const { register, mask = -1 } = locationsOf(fn, target)[name] ?? {};
    // A value that was not asked for is undefined, but a group that is one wide needs no ID.
    if (!register) return name.startsWith('workItemID') && inputs.isAlwaysZero(name) ? known(0, 32) : undefinedBits(64);
    if (!call) return known(inputs.preloaded(name, lane), 64);
    const dwords = Array.from({ length: register.count }, (_, dword) => tuple(register.file, register.first + dword));
    const whole = joined(
      dwords.map((each) => this.initial(each, lane) ?? undefinedBits(32)),
      32,
    );
    return mask === -1 ? whole : slice(whole, shiftOf(mask), 32 - Math.clz32(mask) - shiftOf(mask));
  }

  /** Of the symbol, or of its entry in the global offset table. Code lies at address 0, so distances are addresses. */
  symbolAddress({ name, offset, targetFlags = '' }: Operand & { kind: 'global' | 'symbol' }): bigint {
    const { variables } = this.inputs;
    return offset + variables[targetFlags.includes('gotprel') ? 'tableEntryOf' : 'addressOf'](this.fn, name);
  }

  private startingValues(): Initial {
    const { fn, inputs, call, frame } = this;
    const { slots, locations } = inputs.signature;
    const [ours, theirs] = [locationsOf(fn, this.target), locations].map(fieldsByRegister);
    const namesIn = (fields: typeof ours, register: PhysicalRegister): string =>
      JSON.stringify(fields.get(register) ?? []);
    const stackPointer = stackPointerOf(fn);
    // Until there is a prologue, nothing moves the stack pointer past the frame.
    const hasPrologue = fn.instructions.some(({ results }) => results.includes(stackPointer));
    const stackTop = frame.makesCalls && !hasPrologue ? frame.top : frame.base;
    const usesStack = frame.makesCalls || frame.end > frame.base;
    return (register, lane) => {
      const { file } = register;
      if (register === stackPointer && usesStack) return known(stackTop * this.stackScale, 32);
      if (call) {
        const isPassed = call.passed.has(register) || file === 'ttmp';
        return isPassed ? call.caller.registers.get(register, lane) : undefined;
      }
      // Another version may be given the same values in other registers.
      const fields = ours.get(register);
      const isMoved = fields && fn.info.isEntryFunction && namesIn(ours, register) !== namesIn(theirs, register);
      if (slots.has(register) && !isMoved) return known(inputs.register(register, lane), file === 'scc' ? 1 : 32);
      if (!fields) return this.callers.valueIn(register, lane);
      return known(
        packFields(fields, (name) => inputs.preloaded(name, lane)),
        32,
      );
    };
  }

  get exec(): bigint {
    const { value, unknown } = this.registers.get(this.target.exec, WHOLE_WAVE);
    return unknown ? undefinedBehaviour('an undefined EXEC mask') : value;
  }

  set exec(mask: bigint) {
    this.registers.set(this.target.exec, WHOLE_WAVE, known(mask, this.size));
  }

  inAllLanes(work: () => void): void {
    const exec = (this.execOutsideWholeWave = this.exec);
    this.exec = -1n;
    work();
    [this.exec, this.execOutsideWholeWave] = [exec, undefined];
  }

  get scc(): Bits {
    return this.registers.get(SCC, WHOLE_WAVE);
  }

  set scc(bit: Bits) {
    this.registers.set(SCC, WHOLE_WAVE, bit);
  }

  get activeLanes(): readonly number[] {
    const { exec } = this;
    if (exec !== this.active.exec) this.active = { exec, lanes: this.lanesIn(exec) };
    return this.active.lanes;
  }

  /** The lane from which a scalar instruction reads a value that has lanes. */
  get firstLane(): number {
    return this.activeLanes[0] ?? WHOLE_WAVE;
  }

  lanesIn(mask: bigint): number[] {
    const words = [mask, mask >> 32n].map((word) => Number(BigInt.asUintN(32, word)));
    const lanes: number[] = [];
    for (let lane = 0; lane < this.size; lane++) if ((words[lane >> 5] >>> lane) & 1) lanes.push(lane);
    return lanes;
  }

  /** The width of what one lane sees. */
  widthOf({ register, subRegister }: RegisterOperand): number {
    return subRegister?.bits ?? (shapeOf(register) === 'mask' ? 1 : this.registers.widthOf(register));
  }

  /** What each lane sees of an operand, cut or padded to `width`. */
  reader(operand: Operand, width?: number): Reader {
    if (operand.kind !== 'register') {
      const constant = this.constantOf(operand, width);
      return () => constant;
    }
    const { register, subRegister, isUndef } = operand;
    const own = this.widthOf(operand);
    const wanted = width ?? own;
    if (isUndef) return () => undefinedBits(wanted);
    const shape = shapeOf(register);
    if (shape === 'mask')
      return (lane) => resized(slice(this.registers.get(register, lane), Math.max(lane, 0), 1), 1, wanted);
    const read: Reader = (lane) => {
      const whole = this.registers.get(register, lane);
      return resized(subRegister ? slice(whole, subRegister.offset, own) : whole, own || wanted, wanted);
    };
    if (shape === 'lanes') return read;
    const shared = read(WHOLE_WAVE);
    return () => shared;
  }

  /** An operand as the scalar unit sees it: a typed boolean is a whole mask there. */
  scalar(operand: Operand, width?: number): Bits {
    const isBoolean =
      operand.kind === 'register' && (operand.register.type === S1 || shapeOf(operand.register) === 'mask');
    return isBoolean ? this.mask(operand) : this.reader(operand, width)(this.firstLane);
  }

  /** An operand that stands for one bit in each lane. */
  mask(operand: Operand): Bits {
    if (operand.kind !== 'register' || operand.isUndef) return this.reader(operand, this.size)(WHOLE_WAVE);
    const { register } = operand;
    const shape = shapeOf(register);
    if (shape === 'mask') return this.registers.get(register, WHOLE_WAVE);
    const isOneBit = this.widthOf(operand) === 1;
    if (shape === 'scalar' && isOneBit) return signExtended(this.reader(operand)(WHOLE_WAVE), 1, this.size);
    if (!isOneBit && (register.isVirtual || shape === 'scalar')) return this.reader(operand, this.size)(this.firstLane);
    const read = this.reader(operand, 1);
    return joined(
      Array.from({ length: this.size }, (_, lane) => read(lane)),
      1,
    );
  }

  maskReader(operand: Operand): Reader {
    const mask = this.mask(operand);
    return (lane) => slice(mask, lane, 1);
  }

  /** The lanes for which an instruction with this result is worked out. */
  lanesFor({ register }: RegisterOperand): readonly number[] {
    return shapeOf(register) === 'scalar' ? [this.firstLane] : this.activeLanes;
  }

  /** Works out all lanes before it writes any, since a result may overlap a source. */
  write(result: RegisterOperand, valueOf: Reader, lanes = this.lanesFor(result)): void {
    const { register, subRegister } = result;
    const values = lanes.map(valueOf);
    const isMask = shapeOf(register) === 'mask';
    lanes.forEach((lane, index) => {
      if (isMask) this.registers.setPart(register, lane, lane, 1, values[index]);
      else if (subRegister) this.registers.setPart(register, lane, subRegister.offset, subRegister.bits, values[index]);
      else this.registers.set(register, lane, values[index]);
    });
  }

  /** Writes a scalar or a whole mask, whatever EXEC is. */
  writeScalar(result: RegisterOperand, bits: Bits): void {
    if (shapeOf(result.register) === 'mask') this.registers.set(result.register, WHOLE_WAVE, bits);
    else if (result.register.type === S1) this.write(result, (lane) => slice(bits, Math.max(lane, 0), 1));
    else this.write(result, () => bits);
  }

  /** What a vector compare leaves: 0 for the inactive lanes. */
  ballot(bitOf: Reader): Bits {
    let [value, unknown] = [0n, 0n];
    for (const lane of this.activeLanes) {
      const bit = bitOf(lane);
      value |= bit.value << BigInt(lane);
      unknown |= bit.unknown << BigInt(lane);
    }
    return { value, unknown };
  }

  read(register: Register): Bits {
    return this.scalar(use(register));
  }

  assign(register: Register, bits: Bits): void {
    this.writeScalar(def(register), bits);
  }

  private constantOf(operand: Operand, width: number | undefined): Bits {
    if (operand.kind === 'immediate') return known(operand.value, width ?? 64);
    if (operand.kind === 'integer') return known(operand.value, width ?? operand.bits);
    if (operand.kind === 'float') return known(operand.pattern, width ?? 128);
    if (operand.kind === 'frameIndex')
      return known(this.frame.addressOf({ isFixed: operand.isFixed, id: operand.index }), width ?? 32);
    if (operand.kind !== 'global') return notModelled(`an operand of the kind "${operand.kind}"`);
    const { targetFlags = '' } = operand;
    const isHigh = targetFlags.endsWith('-hi');
    // A distance counts from its own place in the code, some bytes after the `S_GETPC_B64`.
    const place = targetFlags.includes('rel32') ? (isHigh ? 12 : 4) + (this.target.generation >= 12 ? 4 : 0) : 0;
    const address = this.symbolAddress(operand) - BigInt(place);
    return known(isHigh ? address >> 32n : address, targetFlags ? 32 : (width ?? 64));
  }
}
