import type { Instruction } from '../../mir/instruction.ts';
import type { OpcodeName } from '../../mir/names.ts';
import { immediate, isRegisterOperand, use, withFlags } from '../../mir/operands.ts';
import type { Operand } from '../../mir/operands.ts';
import type { Register, SubRegisterIndex, VirtualRegister } from '../../mir/registers.ts';
import { Builder } from '../../rewrite/builder.ts';
import type { PassInput } from '../../rewrite/pass.ts';
import { infoOf, operandClass } from '../../target/opcodes.ts';
import { NO_REGISTER } from '../../target/physical-registers.ts';
import { classWithin } from './classes.ts';
import { isDead } from './effects.ts';
import { isValue, movedConstant } from './origins.ts';

/** Keeps `killed`, `dead`, register classes and debug values true as readers move from one register to another. */
export class FoldBuilder extends Builder {
  /** The instructions that mark where a register's life ends. */
  private readonly endings = new Map<Register, Instruction[]>();

  constructor(input: PassInput) {
    super(input);
    for (const instruction of input.fn.instructions) {
      for (const operand of instruction.operands) {
        if (!isRegisterOperand(operand) || !operand.register.isVirtual || !(operand.isKill || operand.isDead)) continue;
        if (!this.endings.get(operand.register)?.push(instruction)) this.endings.set(operand.register, [instruction]);
      }
    }
  }

  /** Call this before a register gets a new reader. */
  prolong(register: Register): void {
    for (const instruction of this.endings.get(register) ?? []) {
      if (instruction.isErased) continue;
      const operands = instruction.operands.map((each) =>
        isRegisterOperand(each) && each.register === register
          ? withFlags(each, { isKill: false, isDead: false })
          : each,
      );
      this.edit(instruction, { operands });
    }
    this.endings.delete(register);
  }

  /** Gives an instruction other operands, and erases whatever only the old ones kept alive. */
  reform(instruction: Instruction, operands: readonly Operand[], opcode?: OpcodeName): void {
    const old = instruction.operands;
    this.edit(instruction, { opcode, operands });
    for (const [index, operand] of operands.entries()) {
      if (!isValue(operand)) continue;
      if (!old.includes(operand)) this.prolong(operand.register);
      const wanted = operand.isImplicit ? undefined : operandClass(infoOf(instruction), index, this.target);
      const needed = classWithin(operand, wanted, this.target);
      if (needed) this.setClass(operand.register, needed);
    }
    this.release(old);
  }

  /** Erases an instruction whose results are not read, and whatever only it kept alive. */
  discard(instruction: Instruction): void {
    this.eraseWithDebugValues(instruction);
    this.release(instruction.operands);
  }

  /** `to` holds the same value as `from` wherever that is read. */
  substitute(from: VirtualRegister, to: VirtualRegister): void {
    if (from.users.length === 0) return;
    this.prolong(from);
    if (from.useCount > 0) this.prolong(to);
    this.replaceUses(from, to);
  }

  private release(operands: readonly Operand[]): void {
    const pending = [...operands];
    for (let operand = pending.pop(); operand; operand = pending.pop()) {
      const definition = isRegisterOperand(operand) && !operand.isDef ? operand.register.definition : undefined;
      if (!definition || !isDead(definition)) continue;
      this.eraseWithDebugValues(definition);
      pending.push(...definition.operands);
    }
  }

  private eraseWithDebugValues(instruction: Instruction): void {
    for (const result of instruction.results) {
      for (const user of result.isVirtual ? result.users : []) {
        if (!user.isDebug) continue;
        const operands = user.operands.map((each) =>
          isRegisterOperand(each) && each.register === result ? standInFor(instruction, each.subRegister) : each,
        );
        this.edit(user, { operands });
      }
    }
    this.erase(instruction);
  }
}

/** Where a debugger finds the result of an instruction that has gone. */
function standInFor(gone: Instruction, part: SubRegisterIndex | undefined): Operand {
  const [source, constant] = [gone.operands[1], movedConstant(gone)];
  if (!part && constant !== undefined) return immediate(constant);
  if (!part && gone.opcode === 'COPY' && isValue(source))
    return use(source.register, { subRegister: source.subRegister });
  return use(NO_REGISTER);
}
