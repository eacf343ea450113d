// One wavefront, and the reading and writing of operands that all semantics share.
import type { MachineFunction } from '../mir/function.ts';
import { def, use } from '../mir/operands.ts';
import type { Operand, RegisterOperand } from '../mir/operands.ts';
import type { Register } from '../mir/registers.ts';
import { S1 } from '../mir/types.ts';
import { SCC } from '../target/physical-registers.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { joined, known, resized, signExtended, slice, undefinedBits } from './bits.ts';
import type { Bits } from './bits.ts';
import type { Inputs } from './inputs.ts';
import { Memory } from './memory.ts';
import { Registers, shapeOf, WHOLE_WAVE } from './registers.ts';
import { notModelled, undefinedBehaviour } from './stops.ts';

export type Reader = (lane: number) => Bits;

export class Wave {
  readonly registers: Registers;
  readonly memory: Memory;
  readonly size: number;
  /** While GPR indexing is on, what is added to the register numbers of indirect moves. */
  gprIndex: Bits | undefined = undefined;
  private active: { exec: bigint; lanes: number[] } = { exec: 0n, lanes: [] };

  constructor(
    readonly fn: MachineFunction,
    readonly target: Subtarget,
    readonly inputs: Inputs,
    /** Leaves undefined what the code leaves open: a frozen value, and the sign and payload of a NaN result. */
    readonly leavesChoicesOpen = false,
  ) {
    this.registers = new Registers(target, inputs);
    this.memory = new Memory(inputs);
    this.size = target.waveSize;
  }

  get exec(): bigint {
    const { value, unknown } = this.registers.get(this.target.exec, WHOLE_WAVE);
    return unknown ? undefinedBehaviour('an undefined EXEC mask') : value;
  }

  set exec(mask: bigint) {
    this.registers.set(this.target.exec, WHOLE_WAVE, known(mask, this.size));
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
      const constant = constantOf(operand, width);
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
}

function constantOf(operand: Operand, width: number | undefined): Bits {
  if (operand.kind === 'immediate') return known(operand.value, width ?? 64);
  if (operand.kind === 'integer') return known(operand.value, width ?? operand.bits);
  if (operand.kind === 'float') return known(operand.pattern, width ?? 128);
  return notModelled(`an operand of the kind "${operand.kind}"`);
}
