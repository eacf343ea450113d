import { Flag } from '../../mir/instruction.ts';
import type { Instruction } from '../../mir/instruction.ts';
import { use } from '../../mir/operands.ts';
import type { RegisterOperand } from '../../mir/operands.ts';
import type { Register, RegisterClass, SubRegisterIndex } from '../../mir/registers.ts';
import { Builder } from '../../rewrite/builder.ts';
import type { Destination, Extras, Source } from '../../rewrite/builder.ts';
import { Rejection } from '../../rewrite/failures.ts';
import { opcodeInfo, operandClass } from '../../target/opcodes.ts';
import type { OpcodeInfo } from '../../target/opcodes.ts';
import { allocatableClass, commonSubclass } from '../../target/register-classes.ts';
import { subRegisterAt } from '../../target/sub-registers.ts';
import { bankCovers, naturalClass } from './classes.ts';

/** By operand name. Names that the opcode lacks are ignored, and operands that are not named are 0. */
export type NamedSources = Readonly<Record<string, Source | undefined>>;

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
  /** The instruction being replaced, for as long as new instructions take over its flags and memory operands. */
  private donor: Instruction | undefined = undefined;

  override replacing(root: Instruction, keepsRoot: boolean, emit: () => void): void {
    const { donor } = this;
    this.donor = root;
    super.replacing(root, keepsRoot, emit);
    this.donor = donor;
  }

  /** For the rest of this rewrite, new instructions get no flags (not even `nofpexcept`) or memory from the root. */
  inheritNothing(): this {
    this.donor = undefined;
    return this;
  }

  /** Emits an instruction as `unconstrained` does, and constrains its operands. */
  machine(
    opcode: string,
    results: readonly Destination[],
    sources: readonly Source[] | NamedSources,
    extras?: Extras,
  ): Instruction {
    const instruction = this.unconstrained(opcode, results, sources, extras);
    this.constrainOperands(instruction);
    return instruction;
  }

  /**
   * Unless `extras` says otherwise, the instruction has the root's flags, the root's memory operands if it touches
   * memory, and implicit defs that are all dead.
   */
  unconstrained(
    opcode: string,
    results: readonly Destination[],
    sources: readonly Source[] | NamedSources,
    extras?: Extras,
  ): Instruction {
    const info = opcodeInfo(opcode);
    if (!info) throw new Error(`A rule emits ${opcode}, which is no opcode.`);
    return this.emit(info.name, results, isPositional(sources) ? sources : inOperandOrder(info, sources), {
      flags: this.inheritedFlags(info),
      memory: info.mayLoad || info.mayStore ? this.donor?.memory : undefined,
      dead: info.implicitDefs,
      ...extras,
    });
  }

  /** Emits a machine instruction whose one result is a new register, and returns that. */
  temporary(opcode: string, sources: readonly Source[] | NamedSources, extras?: Extras): Register {
    return this.machine(opcode, [TEMPORARY], sources, extras).register(0);
  }

  /** Emits a COPY, constraining nothing. With `dwordsOf`, it copies a sub-register. */
  copy(result: Destination, source: Register | RegisterOperand): Register {
    return this.unconstrained('COPY', [result], [source]).register(0);
  }

  /** Emits a REG_SEQUENCE, constraining nothing. */
  regSequence(result: Destination, parts: readonly Part[]): Instruction {
    const sources: Source[] = [];
    for (const [source, index] of parts) sources.push(source, { kind: 'subRegisterIndex', index });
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
    const { register, isDef } = instruction.operand(index, 'register');
    if (this.tryConstrain(register, wanted)) return;
    const { block, cursor } = this;
    const standIn = this.register(wanted);
    if (isDef) this.after(instruction).emit('COPY', [register], [standIn]);
    else this.before(instruction).emit('COPY', [standIn], [register]);
    this.at(block, cursor);
    this.setOperand(instruction, index, standIn);
  }

  /** Constrains each explicit register operand to the class that the opcode asks for. */
  constrainOperands(instruction: Instruction): void {
    const info = opcodeInfo(instruction.opcode)!;
    const { operands } = instruction;
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind !== 'register' || operand.isImplicit || !operand.register.isVirtual) continue;
      const accepted = index < info.operands.length ? operandClass(info, index, this.target) : undefined;
      if (!accepted) continue;
      const natural = naturalClass(operand.register, this.target);
      const wanted = allocatableClass((natural && commonSubclass(accepted, natural)) ?? accepted);
      if (wanted) this.constrainOperand(instruction, index, wanted);
    }
  }

  private inheritedFlags(info: OpcodeInfo): number {
    if (!this.donor) return 0;
    const staysQuiet = info.mayRaiseFPException && !opcodeInfo(this.donor.opcode)?.mayRaiseFPException;
    return this.donor.flags | (staysQuiet ? Flag.nofpexcept : 0);
  }
}

function isPositional(sources: readonly Source[] | NamedSources): sources is readonly Source[] {
  return Array.isArray(sources);
}

function inOperandOrder(info: OpcodeInfo, sources: NamedSources): Source[] {
  return info.operands.slice(info.defCount).map(({ name }) => sources[name ?? ''] ?? 0);
}
