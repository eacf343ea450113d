import type { Block } from './block.ts';
import type { IntrinsicName } from './names.ts';
import type { Register, SubRegisterIndex } from './registers.ts';

/** Bits of `RegisterOperand.marks`. */
export const Mark = {
  isDef: 1,
  isImplicit: 2,
  isKill: 4,
  isDead: 8,
  isUndef: 16,
  isEarlyClobber: 32,
  isRenamable: 64,
  isInternal: 128,
  isDebug: 256,
} as const;

/** Above the marks comes one more than `tiedTo`. */
const TIE_SHIFT = 9;
const ALL_MARKS = (1 << TIE_SHIFT) - 1;

/** Operands are immutable: a rewrite puts a new operand in place of the old. They are many, so the flags are packed. */
export class RegisterOperand {
  constructor(
    readonly register: Register,
    readonly marks: number,
    readonly subRegister: SubRegisterIndex | undefined,
  ) {}

  get kind(): 'register' {
    return 'register';
  }

  get isDef(): boolean {
    return (this.marks & Mark.isDef) !== 0;
  }

  get isImplicit(): boolean {
    return (this.marks & Mark.isImplicit) !== 0;
  }

  get isKill(): boolean {
    return (this.marks & Mark.isKill) !== 0;
  }

  get isDead(): boolean {
    return (this.marks & Mark.isDead) !== 0;
  }

  get isUndef(): boolean {
    return (this.marks & Mark.isUndef) !== 0;
  }

  get isEarlyClobber(): boolean {
    return (this.marks & Mark.isEarlyClobber) !== 0;
  }

  get isRenamable(): boolean {
    return (this.marks & Mark.isRenamable) !== 0;
  }

  get isInternal(): boolean {
    return (this.marks & Mark.isInternal) !== 0;
  }

  get isDebug(): boolean {
    return (this.marks & Mark.isDebug) !== 0;
  }

  /** On a use, the index of the def that it is tied to. Only for ties that the opcode does not already imply. */
  get tiedTo(): number | undefined {
    return this.marks > ALL_MARKS ? (this.marks >> TIE_SHIFT) - 1 : undefined;
  }
}

/** The same as a test of `kind`, and quicker in a loop that meets operands of many kinds. */
export function isRegisterOperand(operand: Operand | undefined): operand is RegisterOperand {
  return operand instanceof RegisterOperand;
}

export type FloatFormat = 'half' | 'bfloat' | 'float' | 'double' | 'fp128' | 'x86_fp80' | 'ppc_fp128';

export type Operand =
  | RegisterOperand
  | { readonly kind: 'immediate'; readonly value: bigint }
  /** `i32 -1`. The value is sign-extended from `bits`. */
  | { readonly kind: 'integer'; readonly bits: number; readonly value: bigint }
  /** `float 1.0`. The pattern is the unsigned encoding in that format. */
  | { readonly kind: 'float'; readonly format: FloatFormat; readonly pattern: bigint }
  | { readonly kind: 'block'; readonly block: Block }
  /** The name has its prefix: `llvm.amdgcn.rcp`. */
  | { readonly kind: 'intrinsic'; readonly name: IntrinsicName }
  | { readonly kind: 'predicate'; readonly isFloat: boolean; readonly name: string }
  | { readonly kind: 'subRegisterIndex'; readonly index: SubRegisterIndex }
  | { readonly kind: 'frameIndex'; readonly isFixed: boolean; readonly index: number }
  /** `@name + 4` or `&name`. The name is as MIR spells it, without the sigil. */
  | {
      readonly kind: 'global' | 'symbol';
      readonly name: string;
      readonly offset: bigint;
      readonly targetFlags?: string;
    }
  /** -1 stands for undef. */
  | { readonly kind: 'shuffleMask'; readonly mask: readonly number[] }
  /** Whatever no pass looks into: metadata, register masks, block addresses, CFI. */
  | { readonly kind: 'opaque'; readonly text: string };

export interface RegisterFlags extends Partial<Record<keyof typeof Mark, boolean>> {
  readonly subRegister?: SubRegisterIndex;
  readonly tiedTo?: number;
  /** An operand's flags do not survive a spread: use `withRegister` and `withFlags`. */
  readonly marks?: never;
}

export function use(register: Register, flags?: RegisterFlags): RegisterOperand {
  return registerOperand(register, flags ? marked(0, flags) : 0, flags?.subRegister);
}

export function def(register: Register, flags?: RegisterFlags): RegisterOperand {
  return registerOperand(register, flags ? marked(0, flags) | Mark.isDef : Mark.isDef, flags?.subRegister);
}

/** A virtual register's plain uses are one object, and so are its plain defs. */
export function registerOperand(register: Register, marks: number, subRegister?: SubRegisterIndex): RegisterOperand {
  if (subRegister || marks > Mark.isDef || !register.isVirtual)
    return new RegisterOperand(register, marks, subRegister);
  if (marks === Mark.isDef) return (register.plainDef ??= new RegisterOperand(register, marks, undefined));
  return (register.plainUse ??= new RegisterOperand(register, marks, undefined));
}

export function withRegister({ marks, subRegister }: RegisterOperand, register: Register): RegisterOperand {
  return registerOperand(register, marks, subRegister);
}

export function withFlags({ register, marks, subRegister }: RegisterOperand, flags: RegisterFlags): RegisterOperand {
  return registerOperand(register, marked(marks, flags), 'subRegister' in flags ? flags.subRegister : subRegister);
}

function marked(marks: number, flags: RegisterFlags): number {
  for (const name in flags) {
    if (name === 'tiedTo') marks = (marks & ALL_MARKS) | (((flags.tiedTo ?? -1) + 1) << TIE_SHIFT);
    else if (name !== 'subRegister') {
      const flag = name as keyof typeof Mark;
      marks = flags[flag] ? marks | Mark[flag] : marks & ~Mark[flag];
    }
  }
  return marks;
}

/** Most numbers are modifiers, offsets and other small ones. Those below this share their operands. */
const SHARED_BELOW = 4096;

const immediates = new Array<Operand | undefined>(SHARED_BELOW).fill(undefined);
const integers32 = immediates.slice();
const integers64 = immediates.slice();

export function immediate(value: number | bigint): Operand {
  const number = Number(value);
  if (!(number >= 0 && number < SHARED_BELOW)) return { kind: 'immediate', value: BigInt(value) };
  return (immediates[number] ??= { kind: 'immediate', value: BigInt(value) });
}

export function integer(bits: number, value: number | bigint): Operand {
  const number = Number(value);
  const shared = bits === 32 ? integers32 : bits === 64 ? integers64 : undefined;
  if (shared && number >= 0 && number < SHARED_BELOW)
    return (shared[number] ??= { kind: 'integer', bits, value: BigInt(value) });
  return { kind: 'integer', bits, value: BigInt.asIntN(bits, BigInt(value)) };
}

const predicates = [new Map<string, Operand>(), new Map<string, Operand>()];

/** There are only a few, so they are shared. */
function predicate(isFloat: boolean, name: string): Operand {
  const known = predicates[Number(isFloat)];
  if (!known.has(name)) known.set(name, { kind: 'predicate', isFloat, name });
  return known.get(name)!;
}

export function intPredicate(name: string): Operand {
  return predicate(false, name);
}

export function floatPredicate(name: string): Operand {
  return predicate(true, name);
}

export function intrinsic(name: IntrinsicName): Operand {
  return { kind: 'intrinsic', name };
}
