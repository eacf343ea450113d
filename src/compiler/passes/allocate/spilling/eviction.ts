// Rewrites the code around a value that gives up its registers. A spill directly follows the instruction that makes the
// value, and a reload directly precedes its reader, so both run in the very lanes that the instruction runs in.
import { fileOf } from '../../../analysis/pressure.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import { withFlags, withRegister } from '../../../mir/operands.ts';
import type { Register, RegisterClass, VirtualRegister } from '../../../mir/registers.ts';
import type { Builder } from '../../../rewrite/builder.ts';
import type { RuleSummary } from '../../../rewrite/pass.ts';
import type { RuleContext } from '../../../rewrite/rule.ts';
import { firstTerminator, isTerminator } from '../../../target/instruction-traits.ts';
import { classOnBank, commonSubclass, subRegisterClass } from '../../../target/register-classes.ts';
import type { Subtarget } from '../../../target/subtarget.ts';
import { tiesOf } from '../isolation.ts';
import { make, recipeFor } from './constants.ts';
import type { Shelter } from './shelters.ts';
import type { Victim } from './victims.ts';
import { bitOffsetOf, movesNothing, visitsTo } from './visits.ts';
import type { Mention, Visit } from './visits.ts';

export const EVICTION_RULES: readonly RuleSummary[] = ['spill', 'reload', 'remake', 'unkept'].map((step) => ({
  id: `allocate.${step}`,
  opcodes: [],
}));

/** The class of just the part that an operand names. */
function classOfPart({ register, operand: { subRegister } }: Mention, target: Subtarget): RegisterClass {
  if (!subRegister) return register.registerClass!;
  const plain = classOnBank(fileOf(register)!, subRegister.bits, target)!;
  return commonSubclass(subRegisterClass(register.registerClass!, subRegister) ?? plain, plain) ?? plain;
}

export class Eviction {
  constructor(
    private readonly context: RuleContext,
    private readonly victim: Victim,
    /** Gains the short-lived registers that stand in for the victim. */
    private readonly helpers: Set<Register>,
    private readonly whyChosen: () => string,
  ) {}

  remakeConstants(): void {
    const { constants } = this.victim;
    for (const { instruction, reads, writes } of visitsTo(new Set(constants.keys())))
      for (const read of writes.length === 0 ? reads : []) this.remake(instruction, read);
    for (const register of constants.keys()) this.dropConstant(register);
  }

  /** Call this after `remakeConstants`. */
  spillTo(shelter: Shelter): void {
    const group = this.victim.owner;
    const idle: Visit[] = [];
    for (const visit of visitsTo(new Set(group.members.keys()))) {
      if (movesNothing(group, visit)) {
        idle.push(visit);
        continue;
      }
      for (const read of visit.reads) this.reload(visit.instruction, read, shelter);
      for (const write of visit.writes) this.spill(visit.instruction, write, shelter);
    }
    for (const { instruction, writes } of idle) {
      const what = instruction.isPhi ? 'every path leaves it there' : 'it is there already';
      const why = instruction.opcode === 'IMPLICIT_DEF' ? 'an undefined value need not be stored' : what;
      this.drop(instruction, () => `${writes[0].register} waits in ${shelter.description}, and ${why}.`);
    }
  }

  private remake(root: Instruction, read: Mention): void {
    const { recipe, isPart } = recipeFor(this.victim.constants.get(read.register)!, read.operand);
    const why = (): string =>
      `${read.register} is a constant, so it is made again for ${root.opcode} and not kept. ${this.whyChosen()}`;
    this.context.tracer.rewrite({ rule: 'allocate.remake', root, why }, () => {
      const fresh = this.helper(isPart ? classOfPart(read, this.context.target) : read.register.registerClass!);
      make(this.ahead(root), recipe, fresh);
      this.rename(root, read, fresh, isPart);
    });
  }

  /** With the constants that it was copied from, if it was their last reader. */
  private dropConstant(register: VirtualRegister): void {
    for (const root of [...register.definitions]) {
      const source = root.opcode === 'COPY' ? root.register(1) : undefined;
      this.drop(root, () => `Each reader of ${register} now has a constant of its own.`);
      if (source?.isVirtual && source.useCount === 0) this.dropConstant(source);
    }
  }

  private reload(root: Instruction, read: Mention, shelter: Shelter): void {
    const why = (): string =>
      `${root.opcode} reads ${read.register}, which is fetched from ${shelter.description} at the last moment. ${this.whyChosen()}`;
    this.context.tracer.rewrite({ rule: 'allocate.reload', root, why }, () => {
      const fresh = this.helper(classOfPart(read, this.context.target));
      if (!read.operand.isUndef) shelter.restore(this.ahead(root), fresh, bitOffsetOf(this.victim.owner, read));
      this.rename(root, read, fresh);
    });
  }

  private spill(root: Instruction, write: Mention, shelter: Shelter): void {
    const { build, target, tracer } = this.context;
    const why = (): string =>
      `${write.register} is put aside in ${shelter.description} as soon as it is made. ${this.whyChosen()}`;
    tracer.rewrite({ rule: 'allocate.spill', root, why }, () => {
      const tie = tiesOf(root).find(([, defAt]) => defAt === write.indices[0]);
      const fresh = tie ? root.virtual(tie[0]) : this.helper(classOfPart(write, target));
      this.rename(root, write, fresh);
      if (!write.operand.isDead) shelter.save(build.after(root), fresh, bitOffsetOf(this.victim.owner, write));
    });
  }

  private drop(root: Instruction, why: () => string): void {
    const { build, tracer } = this.context;
    tracer.rewrite({ rule: 'allocate.unkept', root, why }, () => build.erase(root));
  }

  private helper(registerClass: RegisterClass): VirtualRegister {
    const register = this.context.build.register(registerClass);
    this.helpers.add(register);
    return register;
  }

  private ahead(reader: Instruction): Builder {
    return this.context.build.before(isTerminator(reader) ? firstTerminator(reader.block!)! : reader);
  }

  private rename(root: Instruction, { indices }: Mention, fresh: VirtualRegister, isPart = true): void {
    const operands = root.operands.map((operand, index) => {
      if (operand.kind !== 'register' || !indices.includes(index)) return operand;
      const renamed = withRegister(operand, fresh);
      const isUndef = operand.isUndef && !operand.isDef;
      return isPart ? withFlags(renamed, { subRegister: undefined, isUndef }) : renamed;
    });
    this.context.build.edit(root, { operands });
  }
}
