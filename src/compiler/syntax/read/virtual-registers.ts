import type { MachineFunction } from '../../mir/function.ts';
import type { Span } from '../../mir/instruction.ts';
import type { Bank, VirtualRegister } from '../../mir/registers.ts';
import { findRegisterClass, REGISTER_CLASS_NAMES } from '../../target/register-classes.ts';
import { ReadError, endOf, unknownName } from '../diagnostics.ts';

const BANKS: readonly string[] = ['sgpr', 'vgpr', 'agpr', 'vcc'];

/** The virtual registers of one function, by the way the text spells them. */
export class RegisterTable {
  /** Registers whose class or bank is not yet known, each with its first mention. */
  private readonly undeclared = new Map<VirtualRegister, Span>();
  private readonly bySpelling = new Map<string | number, VirtualRegister>();

  /** Registers below `keptNumbers` keep the number that the text gives them, so that messages match the text. */
  constructor(
    private readonly fn: MachineFunction,
    private readonly keptNumbers: number,
  ) {
    for (let id = 0; id < keptNumbers; id++) fn.createRegister();
  }

  get isEmpty(): boolean {
    return this.bySpelling.size === 0;
  }

  find(spelling: string | number): VirtualRegister | undefined {
    return this.bySpelling.get(spelling);
  }

  /** `span` is given when this first mention says nothing of the class or bank. */
  add(spelling: string | number, span?: Span): VirtualRegister {
    const register =
      typeof spelling === 'number' && spelling < this.keptNumbers
        ? this.fn.registers[spelling]
        : this.fn.createRegister(typeof spelling === 'string' ? spelling : undefined);
    this.bySpelling.set(spelling, register);
    if (span) this.undeclared.set(register, span);
    return register;
  }

  isGeneric(register: VirtualRegister): boolean {
    return !register.registerClass && !this.undeclared.has(register);
  }

  /** Gives a register the class or bank `name`, or `_` for neither. */
  declare(register: VirtualRegister, name: string, isNew: boolean, span: () => Span): void {
    const bank = BANKS.includes(name) ? (name as Bank) : undefined;
    const registerClass = bank || name === '_' ? undefined : findRegisterClass(name);
    if (!bank && !registerClass && name !== '_') {
      throw unknownName('register class or bank', name, [...BANKS, ...REGISTER_CLASS_NAMES], span());
    }
    if (registerClass && !registerClass.isAllocatable) {
      throw new ReadError(`a virtual register cannot have the class ${name}, which is not allocatable`, span());
    }
    const isFirst = isNew || this.undeclared.delete(register);
    if (!isFirst && (register.bank !== bank || register.registerClass !== registerClass)) {
      const earlier = register.registerClass?.name ?? register.bank ?? '_';
      const fix = { title: `Change to ${earlier}`, span: span(), text: earlier };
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
