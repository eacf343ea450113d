// Building generic instructions whose results already have a bank.
import type { OpcodeName } from '../mir/names.ts';
import { integer } from '../mir/operands.ts';
import type { Bank, Register } from '../mir/registers.ts';
import { LowLevelType, S32, scalar } from '../mir/types.ts';
import type { Builder, Destination, Source } from '../rewrite/builder.ts';

/** An existing register, or the type of a new one. */
type Result = Register | LowLevelType;

/** A view of the builder that puts every new result on one bank. */
export class BankBuilder {
  constructor(
    private readonly build: Builder,
    readonly bank: Bank,
  ) {}

  register(result: Result): Register {
    return result instanceof LowLevelType ? this.build.register({ type: result, bank: this.bank }) : result;
  }

  value(opcode: OpcodeName, result: Result, ...sources: Source[]): Register {
    return this.build.value(opcode, this.destination(result), ...sources);
  }

  flagged(flags: number, opcode: OpcodeName, result: Result, ...sources: Source[]): Register {
    return this.build.emit(opcode, [this.destination(result)], sources, { flags }).register(0);
  }

  constant(value: number | bigint, result: Result = S32): Register {
    return this.value('G_CONSTANT', result, integer(result.bits, value));
  }

  unmerge(source: Register, partType: LowLevelType): Register[] {
    const parts = Array(source.bits / partType.bits).fill(this.destination(partType));
    return this.build.emit('G_UNMERGE_VALUES', parts, [source]).results;
  }

  /** Joins parts with whichever opcode their type and the result's call for. */
  merge(result: Result, parts: readonly Register[]): Register {
    const type = result instanceof LowLevelType ? result : result.type!;
    const vectorOpcode = parts[0].type?.isVector ? 'G_CONCAT_VECTORS' : 'G_BUILD_VECTOR';
    return this.value(type.isVector ? vectorOpcode : 'G_MERGE_VALUES', result, ...parts);
  }

  /** Extends with `extension`, truncates or copies, as the sizes require. */
  resize(extension: OpcodeName, result: Result, source: Register): Register {
    if (result.bits === source.bits) return this.value('COPY', result, source);
    return this.value(result.bits > source.bits ? extension : 'G_TRUNC', result, source);
  }

  /** A recipe rather than a register, so that a builder that reuses instructions needs no copy. */
  private destination(result: Result): Destination {
    return result instanceof LowLevelType ? { type: result, bank: this.bank } : result;
  }
}

export function on(build: Builder, bank: Bank): BankBuilder {
  return new BankBuilder(build, bank);
}

/** The type of each of `count` equal parts. */
export function partType(type: LowLevelType, count: number): LowLevelType {
  return type.length % count === 0 ? type.withLength(type.length / count) : scalar(type.bits / count);
}
