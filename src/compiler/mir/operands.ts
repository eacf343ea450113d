import type { Block } from './block.ts';
import type { Register, SubRegisterIndex } from './registers.ts';

/** Operands are immutable: a rewrite puts a new operand in place of the old. */
export interface RegisterOperand {
  readonly kind: 'register';
  readonly register: Register;
  readonly subRegister: SubRegisterIndex | undefined;
  readonly isDef: boolean;
  readonly isImplicit: boolean;
  readonly isKill: boolean;
  readonly isDead: boolean;
  readonly isUndef: boolean;
  readonly isEarlyClobber: boolean;
  readonly isRenamable: boolean;
  readonly isInternal: boolean;
  readonly isDebug: boolean;
  /** On a use, the index of the def that it is tied to. Only for ties that the opcode does not already imply. */
  readonly tiedTo: number | undefined;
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
  | { readonly kind: 'intrinsic'; readonly name: string }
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

export type RegisterFlags = Partial<Omit<RegisterOperand, 'kind' | 'register'>>;

const NO_FLAGS: RegisterFlags = {};

export function use(register: Register, flags: RegisterFlags = NO_FLAGS): RegisterOperand {
  return registerOperand(register, flags.isDef ?? false, flags);
}

export function def(register: Register, flags: RegisterFlags = NO_FLAGS): RegisterOperand {
  return registerOperand(register, true, flags);
}

function registerOperand(register: Register, isDef: boolean, flags: RegisterFlags): RegisterOperand {
  return {
    kind: 'register',
    register,
    subRegister: flags.subRegister,
    isDef,
    isImplicit: flags.isImplicit ?? false,
    isKill: flags.isKill ?? false,
    isDead: flags.isDead ?? false,
    isUndef: flags.isUndef ?? false,
    isEarlyClobber: flags.isEarlyClobber ?? false,
    isRenamable: flags.isRenamable ?? false,
    isInternal: flags.isInternal ?? false,
    isDebug: flags.isDebug ?? false,
    tiedTo: flags.tiedTo,
  };
}

export function withRegister(operand: RegisterOperand, register: Register): RegisterOperand {
  return use(register, operand);
}

export function withFlags(operand: RegisterOperand, flags: RegisterFlags): RegisterOperand {
  return use(operand.register, { ...operand, ...flags });
}

const ZERO: Operand = { kind: 'immediate', value: 0n };

/** Most immediates are unused modifiers, which all share one operand. */
export function immediate(value: number | bigint): Operand {
  return value === 0 ? ZERO : { kind: 'immediate', value: BigInt(value) };
}

export function integer(bits: number, value: number | bigint): Operand {
  return { kind: 'integer', bits, value: BigInt.asIntN(bits, BigInt(value)) };
}

export function intPredicate(name: string): Operand {
  return { kind: 'predicate', isFloat: false, name };
}

export function floatPredicate(name: string): Operand {
  return { kind: 'predicate', isFloat: true, name };
}

export function intrinsic(name: string): Operand {
  return { kind: 'intrinsic', name };
}
