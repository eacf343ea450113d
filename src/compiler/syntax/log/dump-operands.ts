// The operands of a dump. The dump may be another LLVM's, so what we do not know is kept, and never an error.
import type { MachineFunction } from '../../mir/function.ts';
import { memoryOperand } from '../../mir/memory.ts';
import type { MemoryOperand } from '../../mir/memory.ts';
import { Mark, registerOperand, withFlags } from '../../mir/operands.ts';
import type { Operand } from '../../mir/operands.ts';
import type { Bank, RegisterClass, SubRegisterIndex, VirtualRegister } from '../../mir/registers.ts';
import { findPhysicalRegister } from '../../target/physical-registers.ts';
import { findRegisterClass } from '../../target/register-classes.ts';
import { findSubRegisterIndex } from '../../target/sub-registers.ts';
import type { Subtarget } from '../../target/subtarget.ts';
import { ReadError, quote } from '../diagnostics.ts';
import { BlockTable } from '../mir/read/blocks.ts';
import { Unmodelled } from '../mir/read/context.ts';
import type { BodyContext } from '../mir/read/context.ts';
import { readMemoryOperands } from '../mir/read/memory.ts';
import { readOperand } from '../mir/read/operands.ts';
import { REGISTER_FLAGS } from '../mir/read/register-operands.ts';
import { Scanner } from '../mir/read/scanner.ts';
import { readType } from '../mir/read/types.ts';
import { RegisterTable } from '../mir/read/virtual-registers.ts';

const REGISTER =
  /^((?:[a-z-]+ )*)(?:%(\d+|(?!(?:bb|ir|subreg|stack|const)\b)[A-Za-z_]\w*)(?:\.(\w+))?(?::(\w+))?|\$(\w+))(?:\(tied-def (\d+)\))?(?:\((.*)\))?$/;
const METADATA_ADDRESS = /, ![\w.]{1,20} <0x[\da-f]+>/g;
const BANKS: readonly Bank[] = ['sgpr', 'vgpr', 'agpr', 'vcc'];
/** A register with a higher number is kept by name, so that no list is as long as its number. */
const HIGHEST_KEPT_NUMBER = 2 ** 16;

/** Operands that are the same in every dump of a function, by their text. */
export class SharedOperands {
  readonly plain = new Map<string, Operand>();
  readonly memory = new Map<string, readonly MemoryOperand[]>();
}

export class DumpOperands {
  readonly blocks: BlockTable;
  /** What the figures take for granted about the things that we do not know. */
  readonly assumptions = new Set<string>();
  private readonly own = new Map<string, Operand>();
  private readonly byName = new Map<string, VirtualRegister>();
  private readonly context: Omit<BodyContext, 'scanner'>;

  constructor(
    private readonly fn: MachineFunction,
    target: Subtarget,
    private readonly shared: SharedOperands,
  ) {
    this.blocks = new BlockTable(fn);
    this.context = {
      target,
      fn,
      registers: new RegisterTable(fn, 0),
      blocks: this.blocks,
      stack: { read: readStackObject },
      names: { value: () => undefined, block: () => undefined },
      note: () => undefined,
      pending: [],
      accesses: new Map(),
    };
  }

  /** `text` starts with `def ` for an operand to the left of `=`. */
  operand(text: string): Operand {
    const known = this.shared.plain.get(text) ?? this.own.get(text);
    if (known) return known;
    const parts = REGISTER.exec(text);
    const operand = (parts ? this.register(parts) : this.other(text)) ?? { kind: 'opaque', text };
    // An operand that we do not know is met afresh in each dump, whose assumptions must name it.
    const isOwn = operand.kind === 'register' ? operand.register.isVirtual : ['block', 'opaque'].includes(operand.kind);
    (isOwn ? this.own : this.shared.plain).set(text, operand);
    return operand;
  }

  memory(text: string): readonly MemoryOperand[] {
    let memory = this.shared.memory.get(text);
    if (!memory) {
      const plain = text.replace(METADATA_ADDRESS, '');
      memory = this.whole(plain, readMemoryOperands) ?? [memoryOperand({ unread: plain })];
      this.shared.memory.set(text, memory);
    }
    return memory;
  }

  /** Undefined unless the reader of MIR takes all of the text. */
  whole<Result>(text: string, read: (context: BodyContext) => Result): Result | undefined {
    const scanner = new Scanner(text, 0, 1);
    try {
      const result = read({ ...this.context, scanner });
      return scanner.isAtLineEnd ? result : undefined;
    } catch (error) {
      if (error instanceof ReadError || error instanceof Unmodelled) return undefined;
      throw error;
    }
  }

  private other(text: string): Operand | undefined {
    if (text.startsWith('<regmask')) return { kind: 'opaque', text: '<regmask>' };
    if (
      /^(?:-?\d|%(?:bb|subreg|stack|fixed-stack)\.|[@i]|float|double|half|bfloat|shufflemask|target-flags)/.test(text)
    )
      return this.whole(text, readOperand);
    if (/(?:^| )(?:%\d|\$[a-z])/.test(text.replace(/".*"/, ''))) this.setAside(text);
    return undefined;
  }

  private register([text, flags, number, part, className, name, tiedTo, type]: RegExpExecArray): Operand | undefined {
    const register = number === undefined ? findPhysicalRegister(name) : this.virtual(number, className, type);
    if (!register) return this.setAside(`$${name}`);
    let marks = 0;
    for (const flag of flags ? flags.trimEnd().split(' ') : []) {
      if (!REGISTER_FLAGS.has(flag)) this.assumptions.add(`The flag in ${quote(text)} is unknown, and is left out.`);
      marks |= REGISTER_FLAGS.get(flag) ?? 0;
    }
    const operand = registerOperand(register, marks, part ? this.subRegister(part, register.bits) : undefined);
    return tiedTo === undefined || marks & Mark.isDef ? operand : withFlags(operand, { tiedTo: Number(tiedTo) });
  }

  private virtual(number: string, className: string | undefined, type: string | undefined): VirtualRegister {
    const { fn, byName } = this;
    const id = Number(number);
    // Numbered registers come first, so that each has its number for an id.
    if (id <= HIGHEST_KEPT_NUMBER && byName.size === 0) while (fn.registers.length <= id) fn.createRegister();
    let register = fn.registers[id];
    if (!register || register.label !== undefined)
      byName.set(number, (register = byName.get(number) ?? fn.createRegister(number)));
    if (className && className !== '_' && !register.registerClass) {
      register.bank = BANKS.find((bank) => bank === className);
      if (!register.bank) register.registerClass = findRegisterClass(className) ?? this.foreignClass(className);
    }
    if (type) register.type ??= this.whole(type, ({ scanner }) => readType(scanner));
    return register;
  }

  private foreignClass(name: string): RegisterClass {
    const bits = Number(/_(\d\d+)(?=_|$)/.exec(name)?.[1] ?? 32);
    const file = /^a(?:gpr|reg)/.test(name) ? 'agpr' : /^a?v/.test(name) ? 'vgpr' : 'sgpr';
    this.assumptions.add(
      `The class ${quote(name)} is unknown, and is taken for ${bits} bits of ${file.toUpperCase()}s.`,
    );
    return { name, bits, file, isAllocatable: true };
  }

  private subRegister(name: string, bits: number): SubRegisterIndex {
    const known = findSubRegisterIndex(name);
    if (known) return known;
    this.assumptions.add(`The part ${quote(name)} is unknown, and is taken for the whole register.`);
    return { name, number: 0, offset: 0, bits: bits || 32 };
  }

  private setAside(text: string): undefined {
    this.assumptions.add(`The operand ${quote(text)} is unknown, and is not counted.`);
    return undefined;
  }
}

/** Enough of an object to spell it. */
const readStackObject: BodyContext['stack']['read'] = (scanner) => {
  const [, fixed, id, name = ''] = /^%(fixed-)?stack\.(\d+)\.?(.*)/.exec(scanner.match(STACK_OBJECT) ?? '') ?? [];
  if (id === undefined) return undefined;
  const isFixed = fixed !== undefined;
  return { id: Number(id), isFixed, name, kind: 'default', offset: 0, size: 0, alignment: 1, carried: {} };
};

const STACK_OBJECT = /%(?:fixed-)?stack\.\d+[\w.$-]*/y;
