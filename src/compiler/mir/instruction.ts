import { NO_ANNOTATIONS, packAnnotations, spanIn } from './annotations.ts';
import type { PackedAnnotations } from './annotations.ts';
import type { Block } from './block.ts';
import type { MemoryOperand } from './memory.ts';
import type { IntrinsicName, OpcodeName, Operation } from './names.ts';
import { isRegisterOperand } from './operands.ts';
import type { Operand, RegisterOperand } from './operands.ts';
import type { Register, VirtualRegister } from './registers.ts';
import type { LowLevelType } from './types.ts';

/** In the order in which MIR prints them. */
export const FLAG_NAMES = [
  'frame-setup',
  'frame-destroy',
  'nnan',
  'ninf',
  'nsz',
  'arcp',
  'contract',
  'afn',
  'reassoc',
  'nuw',
  'nsw',
  'exact',
  'nofpexcept',
  'nomerge',
  'unpredictable',
  'noconvergent',
  'nneg',
  'disjoint',
  'nusw',
  'samesign',
  'inbounds',
] as const;

export type FlagName = (typeof FLAG_NAMES)[number];

/** Bits of `Instruction.flags`: `Flag.nuw | Flag.nsw`. */
export const Flag = Object.fromEntries(FLAG_NAMES.map((name, bit) => [name, 1 << bit])) as Record<FlagName, number>;

/** A stretch of the source. Lines and columns count from 1, and the end column is exclusive. */
export interface Span {
  readonly line: number;
  readonly column: number;
  readonly endColumn: number;
}

/** The target interns opcodes, and knows more of each: see `infoOf`. */
export interface Opcode {
  readonly name: OpcodeName;
  /** Small and unique, for tables. It depends on the order in which opcodes were met, so nothing may be sorted by it. */
  readonly slot: number;
  readonly isGeneric: boolean;
  readonly isPhi: boolean;
  readonly isDebug: boolean;
  readonly isIntrinsic: boolean;
  readonly isCall: boolean;
}

/** Change an instruction only through its function or, in a pass, through the builder. */
export class Instruction {
  /** Undefined once erased. */
  block: Block | undefined = undefined;
  previous: Instruction | undefined = undefined;
  next: Instruction | undefined = undefined;
  /** Grows along a block. Where it is unset, `Block.precedes` sets it on demand. */
  order: number | undefined = undefined;
  /** Read and set through `span`, `attachments` and `isBundledWithPrevious`. */
  annotations: PackedAnnotations = NO_ANNOTATIONS;

  constructor(
    /** Unique in the function, never reused, and kept by clones. */
    readonly id: number,
    public description: Opcode,
    /** Explicit defs, explicit uses, then implicit operands. */
    public operands: readonly Operand[],
    public flags: number,
    public memory: readonly MemoryOperand[],
  ) {}

  /** Where the source has it, if the reader made it. */
  get span(): Span | undefined {
    return spanIn(this.annotations);
  }

  set span(span: Span | undefined) {
    this.annotations = packAnnotations(span, this.attachments, this.isBundledWithPrevious);
  }

  /** What MIR prints after the operands, such as `debug-location !7`. */
  get attachments(): readonly string[] | undefined {
    return typeof this.annotations === 'number' ? undefined : this.annotations.attachments;
  }

  set attachments(attachments: readonly string[] | undefined) {
    this.annotations = packAnnotations(this.span, attachments, this.isBundledWithPrevious);
  }

  get isBundledWithPrevious(): boolean {
    return typeof this.annotations !== 'number' && this.annotations.isBundledWithPrevious;
  }

  set isBundledWithPrevious(isBundled: boolean) {
    this.annotations = packAnnotations(this.span, this.attachments, isBundled);
  }

  get opcode(): OpcodeName {
    return this.description.name;
  }

  get isErased(): boolean {
    return this.block === undefined;
  }

  get isGeneric(): boolean {
    return this.description.isGeneric;
  }

  get isPhi(): boolean {
    return this.description.isPhi;
  }

  get isDebug(): boolean {
    return this.description.isDebug;
  }

  /** The number of operands to the left of `=`. */
  get defCount(): number {
    const { operands } = this;
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (!isRegisterOperand(operand) || !operand.isDef || operand.isImplicit) return index;
    }
    return operands.length;
  }

  /** The registers to the left of `=`. */
  get results(): Register[] {
    const { operands, defCount } = this;
    if (defCount === 1) return [this.register(0)];
    const registers = new Array<Register>(defCount);
    for (let index = 0; index < defCount; index++) registers[index] = (operands[index] as RegisterOperand).register;
    return registers;
  }

  /** The registers that explicit operands read, in order. */
  get sources(): Register[] {
    const { operands } = this;
    let count = 0;
    for (let index = 0; index < operands.length; index++) if (isSource(operands[index])) count++;
    // A list that grows by pushes reserves room for many.
    const registers = new Array<Register>(count);
    for (let index = operands.length - 1; count > 0; index--) {
      const operand = operands[index];
      if (isSource(operand)) registers[--count] = operand.register;
    }
    return registers;
  }

  get intrinsic(): IntrinsicName | undefined {
    const operand = this.operands[this.defCount];
    return operand?.kind === 'intrinsic' ? operand.name : undefined;
  }

  /** What rules are looked up by: the intrinsic's name for G_INTRINSIC and its kin, otherwise the opcode. */
  get operation(): Operation {
    return (this.description.isIntrinsic && this.intrinsic) || this.opcode;
  }

  has(flag: FlagName): boolean {
    return (this.flags & Flag[flag]) !== 0;
  }

  /** Operand `index`, which the caller knows to be of this kind. */
  operand<Kind extends Operand['kind']>(index: number, kind: Kind): Operand & { kind: Kind } {
    const operand = this.operands[index];
    if (operand?.kind !== kind) throw new MalformedOperand(this, index, `of the kind "${kind}"`);
    return operand as Operand & { kind: Kind };
  }

  register(index: number): Register {
    const operand = this.operands[index];
    return (isRegisterOperand(operand) ? operand : this.operand(index, 'register')).register;
  }

  virtual(index: number): VirtualRegister {
    const register = this.register(index);
    if (!register.isVirtual) throw new MalformedOperand(this, index, 'a virtual register');
    return register;
  }

  type(index: number): LowLevelType {
    const { type } = this.register(index);
    if (!type) throw new MalformedOperand(this, index, 'a register with a type');
    return type;
  }

  /** A plain or typed integer operand. */
  immediate(index: number): bigint {
    const operand = this.operands[index];
    if (operand?.kind === 'immediate' || operand?.kind === 'integer') return operand.value;
    throw new MalformedOperand(this, index, 'an integer');
  }
}

function isSource(operand: Operand): operand is RegisterOperand {
  return isRegisterOperand(operand) && !operand.isDef && !operand.isImplicit;
}

/** An operand is not what a rule took it for. The pipeline reports the instruction as not modelled. */
export class MalformedOperand extends Error {
  constructor(
    readonly instruction: Instruction,
    index: number,
    expected: string,
  ) {
    super(`${instruction.opcode} whose operand ${index} is not ${expected}`);
  }
}
