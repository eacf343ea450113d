// A short way to write the arithmetic of an expansion.
import { Flag } from '../../../../mir/instruction.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import type { OpcodeName, Stem } from '../../../../mir/names.ts';
import { floatPredicate, intrinsic } from '../../../../mir/operands.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S1 } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import type { Source } from '../../../../rewrite/builder.ts';
import { typeOf } from '../../../../rewrite/cse-builder.ts';
import type { CseBuilder, Typed } from '../../../../rewrite/cse-builder.ts';
import type { Expansion } from '../../table.ts';

/** A number stands for a constant of the formula's type, made where it is written. */
type Term = Register | number;

/** Emits floating-point instructions of one type, all with the same fast-math flags. */
export class Formula {
  readonly type: LowLevelType;

  constructor(
    readonly build: CseBuilder,
    private readonly result: Typed,
    private readonly flags = 0,
  ) {
    this.type = typeOf(result);
  }

  /** LLVM leaves the flags off some steps. */
  get plain(): Formula {
    return new Formula(this.build, this.result);
  }

  /** For a step that must see the rounded result of the one before. */
  get withoutContraction(): Formula {
    return new Formula(this.build, this.result, this.flags & ~Flag.contract);
  }

  /** The same flags, for another type or for one instruction that defines a given register. */
  to(result: Typed): Formula {
    return new Formula(this.build, result, this.flags);
  }

  constant(value: number): Register {
    return this.build.floatConstant(this.type, value);
  }

  op(opcode: OpcodeName, ...terms: Term[]): Register {
    return this.build.flagged(this.flags, opcode, this.result, ...terms.map((term) => this.register(term)));
  }

  add(left: Term, right: Term): Register {
    return this.op('G_FADD', left, right);
  }

  subtract(left: Term, right: Term): Register {
    return this.op('G_FSUB', left, right);
  }

  multiply(left: Term, right: Term): Register {
    return this.op('G_FMUL', left, right);
  }

  fma(left: Term, right: Term, addend: Term): Register {
    return this.op('G_FMA', left, right, addend);
  }

  /** With two roundings. */
  multiplyAdd(left: Term, right: Term, addend: Term): Register {
    return this.add(this.to(this.type).multiply(left, right), addend);
  }

  negate(value: Register): Register {
    return this.op('G_FNEG', value);
  }

  select(condition: Register, ifTrue: Term, ifFalse: Term): Register {
    return this.op('G_SELECT', condition, ifTrue, ifFalse);
  }

  compare(predicate: string, left: Term, right: Term): Register {
    const sources = [floatPredicate(predicate), this.register(left), this.register(right)];
    return this.build.flagged(this.flags, 'G_FCMP', this.type.withElement(S1), ...sources);
  }

  /** `name` is without `llvm.amdgcn.`. */
  call(name: Stem<'llvm.amdgcn.'>, ...sources: Source[]): Register {
    return this.callWith([], name, ...sources)[0];
  }

  /** For an intrinsic with further results. */
  callWith(others: readonly LowLevelType[], name: Stem<'llvm.amdgcn.'>, ...sources: Source[]): Register[] {
    const operands = [intrinsic(`llvm.amdgcn.${name}`), ...sources];
    return this.build.emit('G_INTRINSIC', [this.result, ...others], operands, { flags: this.flags }).results;
  }

  private register(term: Term): Register {
    return typeof term === 'number' ? this.constant(term) : term;
  }
}

/** `math` has the root's type and flags. `answer` is the same, but defines the root's result, so use it once, last. */
export interface Problem {
  readonly math: Formula;
  readonly answer: Formula;
  readonly build: CseBuilder;
  readonly root: Instruction;
}

export type Solution = (problem: Problem, ...sources: Register[]) => unknown;

export function formula(solve: Solution): (build: CseBuilder, root: Instruction) => ReturnType<Expansion> {
  return (build, root) => {
    const math = new Formula(build, root.type(0), root.flags);
    solve({ math, answer: math.to(root.register(0)), build, root }, ...root.sources);
  };
}
