import type { OpcodeName } from '../../../mir/names.ts';
import type { Register } from '../../../mir/registers.ts';
import { S1 } from '../../../mir/types.ts';
import type { LowLevelType } from '../../../mir/types.ts';
import type { CseBuilder } from '../../../rewrite/cse-builder.ts';

/** A number stands for a constant, which is made just before the instruction that reads it. */
type Term = Register | number | bigint;

/** Shorthand for a run of integer instructions on one type. */
export class Calculator {
  constructor(
    private readonly build: CseBuilder,
    readonly type: LowLevelType,
  ) {}

  constant(value: number | bigint): Register {
    return this.build.constant(this.type, value);
  }

  op(opcode: OpcodeName, ...terms: Term[]): Register {
    return this.build.value(opcode, this.type, ...this.registers(terms));
  }

  /** Like `op`, into an existing register. */
  into(result: Register, opcode: OpcodeName, ...terms: Term[]): Register {
    return this.build.value(opcode, result, ...this.registers(terms));
  }

  /** For the opcodes that give a value and a carry or overflow bit. */
  withCarry(opcode: OpcodeName, ...terms: Term[]): Register[] {
    return this.build.emit(opcode, [this.type, this.type.withElement(S1)], this.registers(terms)).results;
  }

  not(value: Register): Register {
    return this.op('G_XOR', value, -1);
  }

  test(predicate: string, left: Term, right: Term): Register {
    const [a, b] = this.registers([left, right]);
    return this.build.compare(predicate, this.type.withElement(S1), a, b);
  }

  private registers(terms: Term[]): Register[] {
    return terms.map((term) => (typeof term === 'object' ? term : this.constant(term)));
  }
}
