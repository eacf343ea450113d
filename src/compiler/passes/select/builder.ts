import { Flag } from '../../mir/instruction.ts';
import type { Instruction } from '../../mir/instruction.ts';
import type { OpcodeName, OperandName } from '../../mir/names.ts';
import { immediate, isRegisterOperand, use } from '../../mir/operands.ts';
import type { Operand, RegisterOperand } from '../../mir/operands.ts';
import type { Register, RegisterClass, SubRegisterIndex } from '../../mir/registers.ts';
import { Builder, emittedInfo, toOperand } from '../../rewrite/builder.ts';
import type { Destination, Extras, Source } from '../../rewrite/builder.ts';
import { Rejection } from '../../rewrite/failures.ts';
import { memoized } from '../../target/decode.ts';
import { infoOf, operandClass } from '../../target/opcodes.ts';
import type { OpcodeInfo } from '../../target/opcodes.ts';
import { allocatableClass, commonSubclass } from '../../target/register-classes.ts';
import { subRegisterAt } from '../../target/sub-registers.ts';
import { bankCovers, naturalClass } from './classes.ts';

/** By operand name. Names that the opcode lacks are ignored, and operands that are not named are 0. */
export type NamedSources = Readonly<Partial<Record<OperandName, Source>>>;

/** A destination for a new register that takes its class from the instruction that defines it. */
export const TEMPORARY: Destination = {};

/** One value of a REG_SEQUENCE, and where it goes. */
export type Part = readonly [source: Register | RegisterOperand, index: SubRegisterIndex];

/** Reads `count` dwords of a register, from dword `first`. */
export function dwordsOf(register: Register, first: number, count = 1): RegisterOperand {
  return use(register, { subRegister: subRegisterAt(first, count) });
}

/** Lays values of `width` dwords each side by side, for `regSequence`. */
export function sideBySide(sources: readonly (Register | RegisterOperand)[], width = 1): Part[] {
  return sources.map((source, position) => [source, subRegisterAt(position * width, width)!]);
}

/** Emits machine instructions, and gives their registers the classes that they need. */
export class SelectBuilder extends Builder {
  /** Emits an instruction as `unconstrained` does, and constrains its operands. */
  machine(
    opcode: OpcodeName,
    results: readonly Destination[],
    sources: readonly Source[] | NamedSources,
    extras?: Extras,
  ): Instruction {
    const info = emittedInfo(opcode);
    const instruction = this.addMachine(info, results, sources, extras);
    this.constrainOperands(instruction, info);
    return instruction;
  }

  /**
   * Unless `extras` says otherwise, the instruction has the root's flags, the root's memory operands if it touches
   * memory, and implicit defs that are all dead.
   */
  unconstrained(
    opcode: OpcodeName,
    results: readonly Destination[],
    sources: readonly Source[] | NamedSources,
    extras?: Extras,
  ): Instruction {
    return this.addMachine(emittedInfo(opcode), results, sources, extras);
  }

  /** Emits a machine instruction whose one result is a new register, and returns that. */
  temporary(opcode: OpcodeName, sources: readonly Source[] | NamedSources, extras?: Extras): Register {
    return this.machine(opcode, [TEMPORARY], sources, extras).register(0);
  }

  /** Emits a COPY, constraining nothing. With `dwordsOf`, it copies a sub-register. */
  copy(result: Destination, source: Register | RegisterOperand): Register {
    return this.unconstrained('COPY', [result], [source]).register(0);
  }

  /** Emits a REG_SEQUENCE, constraining nothing. */
  regSequence(result: Destination, parts: readonly Part[]): Instruction {
    const sources = new Array<Source>(2 * parts.length);
    for (let position = 0; position < parts.length; position++) {
      sources[2 * position] = parts[position][0];
      sources[2 * position + 1] = indexOperand(parts[position][1]);
    }
    return this.unconstrained('REG_SEQUENCE', [result], sources);
  }

  /** Constrains the result and the sources of a REG_SEQUENCE or COPY, through further copies if need be. */
  bindClasses(instruction: Instruction, result: RegisterClass, ...sources: RegisterClass[]): Register {
    const register = instruction.register(0);
    this.constrainOperand(instruction, 0, result);
    sources.forEach((wanted, position) => this.constrainOperand(instruction, 1 + 2 * position, wanted));
    return register;
  }

  /** Narrows a register to a class, if its bank or its present class allows that. */
  tryConstrain(register: Register, wanted: RegisterClass | undefined): boolean {
    if (!register.isVirtual) return true;
    if (!wanted || (register.bank && !bankCovers(register.bank, wanted))) return false;
    const narrowed = register.registerClass ? commonSubclass(register.registerClass, wanted) : wanted;
    if (narrowed) this.setClass(register, narrowed);
    return narrowed !== undefined;
  }

  /** Narrows a register to a class. Where that cannot be done, LLVM gives up. */
  constrain(register: Register, wanted: RegisterClass | undefined): void {
    if (this.tryConstrain(register, wanted)) return;
    const home = register.registerClass?.name ?? register.bank;
    throw new Rejection(
      wanted
        ? `${register} is on ${home}, but has to be in the class ${wanted.name}.`
        : `No register class on ${home} has the ${register.bits} bits of ${register}.`,
    );
  }

  /** Narrows one operand to a class, or else passes the value through a copy in that class. */
  constrainOperand(instruction: Instruction, index: number, wanted: RegisterClass): void {
    const register = instruction.register(index);
    if (this.tryConstrain(register, wanted)) return;
    const { isDef } = instruction.operand(index, 'register');
    const { block, cursor } = this;
    const standIn = this.register(wanted);
    if (isDef) this.after(instruction).emit('COPY', [register], [standIn]);
    else this.before(instruction).emit('COPY', [standIn], [register]);
    this.at(block, cursor);
    this.setOperand(instruction, index, standIn);
  }

  /** Constrains each explicit register operand to the class that the opcode asks for. */
  constrainOperands(instruction: Instruction, info = infoOf(instruction)): void {
    const { operands } = instruction;
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (!isRegisterOperand(operand) || operand.isImplicit || !operand.register.isVirtual) continue;
      const accepted = index < info.operands.length ? operandClass(info, index, this.target) : undefined;
      if (!accepted) continue;
      const natural = naturalClass(operand.register, this.target);
      const wanted = allocatableClass((natural && commonSubclass(accepted, natural)) ?? accepted);
      if (wanted && wanted !== operand.register.registerClass) this.constrainOperand(instruction, index, wanted);
    }
  }

  private addMachine(
    info: OpcodeInfo,
    results: readonly Destination[],
    sources: readonly Source[] | NamedSources,
    extras: Extras | undefined,
  ): Instruction {
    const first = results.length;
    const count = isPositional(sources) ? sources.length : info.operands.length - info.defCount;
    const operands = this.startOperands(info, results, count, extras?.dead ?? info.implicitDefs, extras?.implicit);
    if (isPositional(sources)) {
      for (let index = 0; index < count; index++) operands[first + index] = toOperand(sources[index]);
    } else {
      for (let index = 0; index < count; index++) operands[first + index] = immediate(0);
      for (const key in sources) {
        const name = key as OperandName;
        const source = sources[name];
        if (!source) continue;
        const index = info.operandNames.indexOf(name, info.defCount);
        if (index >= 0) operands[first + index - info.defCount] = toOperand(source);
      }
    }
    const memory = extras?.memory ?? (info.mayLoad || info.mayStore ? this.replaced?.memory : undefined);
    return this.add(info, operands, extras?.flags ?? this.inheritedFlags(info), memory);
  }

  private inheritedFlags(info: OpcodeInfo): number {
    if (!this.replaced) return 0;
    const staysQuiet = info.mayRaiseFPException && !infoOf(this.replaced).mayRaiseFPException;
    return this.replaced.flags | (staysQuiet ? Flag.nofpexcept : 0);
  }
}

function isPositional(sources: readonly Source[] | NamedSources): sources is readonly Source[] {
  return Array.isArray(sources);
}

const indexOperand = memoized((index: SubRegisterIndex): Operand => ({ kind: 'subRegisterIndex', index }));
