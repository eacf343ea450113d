import type { Instruction } from '../../mir/instruction.ts';
import type { OpcodeName } from '../../mir/names.ts';
import { def, isRegisterOperand, use, withRegister } from '../../mir/operands.ts';
import { isRegister } from '../../mir/registers.ts';
import type { Register, VirtualRegister } from '../../mir/registers.ts';
import { S32 } from '../../mir/types.ts';
import { Builder, toOperand } from '../../rewrite/builder.ts';
import type { Destination, Edit, Extras, Source } from '../../rewrite/builder.ts';
import { CseBuilder } from '../../rewrite/cse-builder.ts';
import type { Typed } from '../../rewrite/cse-builder.ts';
import type { PassInput } from '../../rewrite/pass.ts';
import { ValueTable } from '../../rewrite/value-table.ts';
import { bankOfClass, commonSubclass } from '../../target/register-classes.ts';

export function placeOf({ bank, registerClass }: Register): VirtualRegister['bank' | 'registerClass'] {
  return bank ?? registerClass;
}

/** The readers of `old` could read `other` with no copy in between. */
export function canStandFor(other: Register, old: Register): boolean {
  if (!old.isVirtual || !other.isVirtual || old.type !== other.type) return false;
  if (!placeOf(old) || placeOf(old) === placeOf(other)) return true;
  return other.registerClass !== undefined && bankOfClass(other.registerClass, other.type) === old.bank;
}

/** Only the combiner before the legalizer folds constants and reuses equal instructions as it builds. */
export class CombineBuilder extends CseBuilder {
  constructor(
    input: PassInput,
    private readonly reuses: boolean,
  ) {
    super(input, new ValueTable(input.fn, reuses && input.target.optimizes));
  }

  override emit(
    opcode: OpcodeName,
    results: readonly Destination[],
    sources: readonly Source[],
    extras?: Extras,
  ): Instruction {
    if (!this.reuses) return Builder.prototype.emit.call(this, opcode, results, sources, extras);
    return super.emit(opcode, results, sources, extras);
  }

  /** LLVM counts that as an edit. */
  protected override shareLocation(reused: Instruction, location: string): void {
    this.edit(reused, {});
    super.shareLocation(reused, location);
  }

  /** Like `flagged`, but it neither folds nor reuses. */
  fresh(flags: number, opcode: OpcodeName, result: Typed, ...sources: Source[]): Register {
    const register = isRegister(result) ? result : this.register(result);
    this.insert(opcode, [def(register), ...sources.map(toOperand)], flags);
    return register;
  }

  /** Splits 64 bits, without reusing an earlier split. */
  freshHalves(flags: number, source: Register): Register[] {
    return this.insert('G_UNMERGE_VALUES', [def(this.register(S32)), def(this.register(S32)), use(source)], flags)
      .results;
  }

  /** An operand that gets another register goes to the end of that register's readers, as in LLVM. */
  override edit(instruction: Instruction, edit: Edit): void {
    const old = instruction.operands;
    super.edit(instruction, edit);
    edit.operands?.forEach((operand, index) => {
      if (operand === old[index] || !isRegisterOperand(operand) || operand.isDef || !operand.register.isVirtual) return;
      operand.register.removeUser(instruction);
      operand.register.addUser(instruction);
    });
  }

  /** Edits an instruction in place, giving it these operands after its results. */
  reshape(instruction: Instruction, sources: readonly Source[], rest: Omit<Edit, 'operands'> = {}): void {
    const { operands, defCount } = instruction;
    const changed = sources.map((source, index) => {
      const old = operands[defCount + index];
      if (!isRegister(source) || !isRegisterOperand(old)) return toOperand(source);
      return old.register === source ? old : withRegister(old, source);
    });
    this.edit(instruction, { ...rest, operands: [...operands.slice(0, defCount), ...changed] });
  }

  /** Makes the readers of `old` read `other`, or a copy of it where the two cannot share a bank or class. */
  forward(old: Register, other: Register): void {
    if (!old.isVirtual) return void this.value('COPY', old, other);
    if (other.isVirtual && this.adopt(other, old)) return this.replaceUses(old, other);
    this.value('COPY', old, other);
    for (const user of old.users) this.edit(user, {});
  }

  private adopt(register: VirtualRegister, { type, bank, registerClass }: VirtualRegister): boolean {
    if (type && register.type && type !== register.type) return false;
    if (bank && placeOf(register) && register.bank !== bank) return false;
    if (bank) this.setBank(register, bank);
    if (!registerClass) return true;
    const shared = register.bank ? undefined : commonSubclass(register.registerClass ?? registerClass, registerClass);
    if (shared) this.setClass(register, shared);
    return shared !== undefined;
  }

  /** Inverts every bit. */
  not(result: Typed, source: Register): Register {
    return this.value('G_XOR', result, source, this.constant(source.type!, -1));
  }

  /** A new register of the same type, bank and class. */
  twinOf({ type, bank, registerClass }: Register): VirtualRegister {
    return this.register({ type, bank, registerClass });
  }
}
