import { DefUseLists } from './def-use.ts';
import type { RegisterOperand } from './operands.ts';
import type { LowLevelType } from './types.ts';

export type Bank = 'sgpr' | 'vgpr' | 'agpr' | 'vcc';

/** A set of physical registers of one size. The target interns classes, so `===` compares them. */
export interface RegisterClass {
  /** As MIR spells it: `sreg_64_xexec`. */
  readonly name: string;
  readonly bits: number;
  /** `av` mixes VGPRs and AGPRs; `vs` mixes VGPRs and SGPRs. */
  readonly file: 'sgpr' | 'vgpr' | 'agpr' | 'av' | 'vs' | 'other';
  readonly isAllocatable: boolean;
}

/** A part of a tuple, such as `sub2_sub3` or `hi16`. Interned by the target. */
export interface SubRegisterIndex {
  readonly name: string;
  /** LLVM's number for it, which MIR may give as a plain immediate. */
  readonly number: number;
  readonly offset: number;
  readonly bits: number;
}

export class VirtualRegister extends DefUseLists {
  type: LowLevelType | undefined = undefined;
  /** At most one of `bank` and `registerClass` is set. */
  bank: Bank | undefined = undefined;
  registerClass: RegisterClass | undefined = undefined;
  /** The number that llc gives it, whatever the text calls it: its place among first mentions. Unknown for a new one. */
  llcNumber: number | undefined = undefined;
  /** Kept by `registerOperand`. */
  plainUse: RegisterOperand | undefined = undefined;
  plainDef: RegisterOperand | undefined = undefined;

  constructor(
    readonly id: number,
    /** The name of a named register, without `%`. */
    readonly label?: string,
  ) {
    super();
  }

  get isVirtual(): true {
    return true;
  }

  get name(): string {
    return `%${this.label ?? this.id}`;
  }

  get bits(): number {
    return this.type?.bits ?? this.registerClass?.bits ?? 0;
  }

  override toString(): string {
    return this.name;
  }
}

export type Half = 'lo16' | 'hi16';

/**
 * A run of 32-bit registers in one file, or half of one register. Interned, so `===` compares them.
 * Special registers have files of their own: `$vcc_hi` is register 1 of the file `vcc`.
 */
export class PhysicalRegister {
  readonly isVirtual = false;
  // These let a rule ask any register for its type or class without narrowing first.
  readonly type = undefined;
  readonly bank = undefined;
  readonly registerClass = undefined;
  readonly definition = undefined;
  /** Stands for a stack register until selection has chosen one. */
  readonly isFramePlaceholder: boolean;

  constructor(
    /** With its `$`. */
    readonly name: string,
    readonly file: string,
    readonly first: number,
    readonly count: number,
    readonly half?: Half,
  ) {
    this.isFramePlaceholder = file === 'private_rsrc_reg' || file === 'sp_reg' || file === 'fp_reg';
  }

  get bits(): number {
    return this.half ? 16 : 32 * this.count;
  }

  overlaps(other: PhysicalRegister): boolean {
    if (this.file !== other.file || (this.half && other.half && this.half !== other.half)) return false;
    return this.first < other.first + other.count && other.first < this.first + this.count;
  }

  contains(other: PhysicalRegister): boolean {
    if (this.file !== other.file || (this.half && this.half !== other.half)) return false;
    return this.first <= other.first && other.first + other.count <= this.first + this.count;
  }

  toString(): string {
    return this.name;
  }
}

export type Register = VirtualRegister | PhysicalRegister;

export function isRegister(value: unknown): value is Register {
  return value instanceof VirtualRegister || value instanceof PhysicalRegister;
}
