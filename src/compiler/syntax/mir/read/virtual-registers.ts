import type { MachineFunction } from '../../../mir/function.ts';
import type { Span } from '../../../mir/instruction.ts';
import type { Bank, VirtualRegister } from '../../../mir/registers.ts';
import { findRegisterClass, REGISTER_CLASS_NAMES } from '../../../target/register-classes.ts';
import { ReadError, endOf, unknownName } from '../../diagnostics.ts';

const BANKS: readonly Bank[] = ['sgpr', 'vgpr', 'agpr', 'vcc'];

/** The virtual registers of one function, by the way the text spells them. */
export class RegisterTable {
  /** Registers whose class or bank is not yet known, each with its first mention. */
  private readonly undeclared = new Map<VirtualRegister, Span>();
  private readonly bySpelling = new Map<string | number, VirtualRegister>();
  /** Stands in for `bySpelling` below `keptNumbers`: 1 for a register that the text has mentioned. */
  private readonly isMentioned: Uint8Array;
  private count = 0;

  /** Registers below `keptNumbers` keep the number that the text gives them, so that messages match the text. */
  constructor(
    private readonly fn: MachineFunction,
    private readonly keptNumbers: number,
  ) {
    this.isMentioned = new Uint8Array(keptNumbers);
    for (let id = 0; id < keptNumbers; id++) fn.createRegister();
  }

  get isEmpty(): boolean {
    return this.count === 0;
  }

  find(spelling: string | number): VirtualRegister | undefined {
    if (typeof spelling === 'string' || spelling >= this.keptNumbers) return this.bySpelling.get(spelling);
    return this.isMentioned[spelling] ? this.fn.registers[spelling] : undefined;
  }

  /** `span` is given when this first mention says nothing of the class or bank. */
  add(spelling: string | number, span?: Span): VirtualRegister {
    if (typeof spelling === 'number' && spelling < this.keptNumbers) this.isMentioned[spelling] = 1;
    else this.bySpelling.set(spelling, this.fn.createRegister(typeof spelling === 'string' ? spelling : undefined));
    const register = this.find(spelling)!;
    register.llcNumber = this.count++;
    if (span) this.undeclared.set(register, span);
    return register;
  }

  isGeneric(register: VirtualRegister): boolean {
    return !register.registerClass && !this.undeclared.has(register);
  }

  /** Gives a register the class or bank `name`, or `_` for neither. */
  declare(register: VirtualRegister, name: string, isNew: boolean, span: Span): void {
    // The literal, unlike the text's copy of it, compares by address from here on.
    const bank = name === '_' ? undefined : BANKS.find((each) => each === name);
    const registerClass = bank || name === '_' ? undefined : findRegisterClass(name);
    if (!bank && !registerClass && name !== '_') {
      throw unknownName('register class or bank', name, [...BANKS, ...REGISTER_CLASS_NAMES], span);
    }
    if (registerClass && !registerClass.isAllocatable) {
      throw new ReadError(`a virtual register cannot have the class ${name}, which is not allocatable`, span);
    }
    const isFirst = isNew || this.undeclared.delete(register);
    if (!isFirst && (register.bank !== bank || register.registerClass !== registerClass)) {
      const earlier = register.registerClass?.name ?? register.bank ?? '_';
      const fix = { title: `Change to ${earlier}`, span, text: earlier };
      throw new ReadError(`${register.name} is '${name}' here, but '${earlier}' earlier`, fix.span, fix);
    }
    register.bank = bank;
    register.registerClass = registerClass;
  }

  /** One error for each register whose class or bank the function never gives. */
  *undeclaredErrors(): Generator<ReadError> {
    for (const [register, span] of this.undeclared) {
      if (register.definition) {
        const text = register.type ? ':_' : ':_(s32)';
        const fix = { title: `Add '${text}'`, span: endOf(span), text };
        yield new ReadError(`${register.name} has no class or bank`, span, fix);
      } else if (register.label) {
        const defined = this.fn.registers.filter((other) => other.label && other.definition);
        const { diagnostic } = unknownName('register', register.name, defined.map(String), span);
        yield diagnostic.fix ? new ReadError(diagnostic.message, span, diagnostic.fix) : neverDefined(register, span);
      } else yield neverDefined(register, span);
    }
  }
}

function neverDefined(register: VirtualRegister, span: Span): ReadError {
  return new ReadError(`${register.name} is used but never defined`, span);
}
