import { Block } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { Instruction } from '../mir/instruction.ts';
import type { MemoryOperand } from '../mir/memory.ts';
import { def, immediate, integer, use, withRegister } from '../mir/operands.ts';
import type { Operand, RegisterOperand } from '../mir/operands.ts';
import { isRegister } from '../mir/registers.ts';
import type { Bank, Register, RegisterClass, VirtualRegister } from '../mir/registers.ts';
import { LowLevelType } from '../mir/types.ts';
import { memoized } from '../target/decode.ts';
import { opcodeInfo } from '../target/opcodes.ts';
import type { Subtarget } from '../target/subtarget.ts';
import type { PassInput } from './pass.ts';
import type { Tracer } from './trace.ts';

export interface RegisterTraits {
  readonly type?: LowLevelType;
  readonly bank?: Bank;
  readonly registerClass?: RegisterClass;
}

/** What a new virtual register is to be. */
export type RegisterRecipe = LowLevelType | RegisterClass | RegisterTraits;
/** An existing register, or the recipe for a new one. */
export type Destination = Register | RegisterOperand | RegisterRecipe;
/** A number stands for a plain immediate. */
export type Source = Register | Operand | Block | number | bigint;

export interface Extras {
  readonly flags?: number;
  readonly memory?: readonly MemoryOperand[];
  /** Implicit operands to follow the opcode's own. */
  readonly implicit?: readonly RegisterOperand[];
  /** The opcode's implicit defs that are to be marked dead. */
  readonly dead?: readonly Register[];
}

export type Edit = Partial<Pick<Instruction, 'opcode' | 'operands' | 'flags' | 'memory'>>;

/** For worklists and tables that must follow the function's changes. */
export interface ChangeObserver {
  created?(instruction: Instruction): void;
  erasing?(instruction: Instruction): void;
  changing?(instruction: Instruction): void;
  changed?(instruction: Instruction): void;
}

/** The only way in which a pass changes a function. Every change lands in the open rewrite. */
export class Builder {
  readonly fn: MachineFunction;
  readonly target: Subtarget;
  readonly observers: ChangeObserver[] = [];
  /** New instructions go into `block`, before `cursor` or at the end. */
  block: Block;
  cursor: Instruction | undefined = undefined;
  protected readonly tracer: Tracer;
  private doomedRoot: Instruction | undefined = undefined;
  private attachments: readonly string[] | undefined = undefined;

  constructor({ fn, target, tracer }: PassInput) {
    this.fn = fn;
    this.target = target;
    this.tracer = tracer;
    this.block = fn.blocks[0];
  }

  at(block: Block, before?: Instruction): this {
    this.block = block;
    this.cursor = before;
    return this;
  }

  before(instruction: Instruction): this {
    return this.at(instruction.block!, instruction);
  }

  after(instruction: Instruction): this {
    return this.at(instruction.block!, instruction.next);
  }

  /** For the driver: runs `emit` before `root`, and then erases the root unless it was edited or kept. */
  replacing(root: Instruction, keepsRoot: boolean, emit: () => void): void {
    const { doomedRoot, attachments } = this;
    this.doomedRoot = keepsRoot ? undefined : root;
    this.attachments = root.attachments?.filter((text) => text.startsWith('debug-location'));
    this.before(root);
    emit();
    if (this.doomedRoot && !root.isErased) this.erase(root);
    this.doomedRoot = doomedRoot === root ? undefined : doomedRoot;
    this.attachments = attachments;
  }

  keepRoot(): void {
    this.doomedRoot = undefined;
  }

  register(recipe: RegisterRecipe): VirtualRegister {
    const register = this.fn.createRegister();
    if (recipe instanceof LowLevelType) register.type = recipe;
    else if ('isAllocatable' in recipe) register.registerClass = recipe;
    else {
      register.type = recipe.type;
      register.bank = recipe.bank;
      register.registerClass = recipe.registerClass;
    }
    return register;
  }

  /** Inserts an instruction, with the implicit operands that its opcode has. */
  emit(opcode: string, results: readonly Destination[], sources: readonly Source[], extras?: Extras): Instruction {
    const operands: Operand[] = [];
    for (const result of results) operands.push(this.resultOperand(result));
    for (const source of sources) operands.push(toOperand(source));
    if (!opcode.startsWith('G_')) completeOperands(opcode, operands, extras?.dead);
    if (extras?.implicit) operands.push(...extras.implicit);
    return this.insert(opcode, operands, extras?.flags, extras?.memory);
  }

  /** Inserts an instruction with exactly these operands. */
  insert(opcode: string, operands: readonly Operand[], flags?: number, memory?: readonly MemoryOperand[]): Instruction {
    const instruction = this.fn.createInstruction(opcodeInfo(opcode)?.name ?? opcode, operands, flags, memory);
    instruction.attachments = this.attachments;
    this.fn.insert(instruction, this.block, this.cursor);
    this.tracer.noteCreated(instruction);
    for (const observer of this.observers) observer.created?.(instruction);
    return instruction;
  }

  /** Emits an instruction with one result, and returns that. */
  value(opcode: string, result: Destination, ...sources: Source[]): Register {
    return this.emit(opcode, [result], sources).register(0);
  }

  /** A G_CONSTANT of scalar or pointer type. */
  constant(result: Register | LowLevelType | RegisterTraits, value: number | bigint): Register {
    const type = result instanceof LowLevelType ? result : result.type!;
    return this.value('G_CONSTANT', result, integer(type.bits, value));
  }

  erase(instruction: Instruction): void {
    for (const observer of this.observers) observer.erasing?.(instruction);
    if (this.cursor === instruction) this.cursor = instruction.next;
    this.tracer.noteRemoved(instruction);
    this.fn.remove(instruction);
  }

  /** Edits an instruction in place. */
  edit(instruction: Instruction, { opcode, operands, flags, memory }: Edit): void {
    if (instruction === this.doomedRoot) this.keepRoot();
    for (const observer of this.observers) observer.changing?.(instruction);
    instruction.opcode = opcode ?? instruction.opcode;
    instruction.flags = flags ?? instruction.flags;
    instruction.memory = memory ?? instruction.memory;
    if (operands) this.fn.setOperands(instruction, operands);
    this.tracer.noteEdit('changed', instruction);
    for (const observer of this.observers) observer.changed?.(instruction);
  }

  /** Replaces one operand. A bare register takes over the flags of the register operand that it replaces. */
  setOperand(instruction: Instruction, index: number, source: Source): void {
    const old = instruction.operands[index];
    const operand = isRegister(source) && old.kind === 'register' ? withRegister(old, source) : toOperand(source);
    this.edit(instruction, { operands: instruction.operands.with(index, operand) });
  }

  /** Moves an instruction to where the builder stands. */
  move(instruction: Instruction): void {
    if (instruction === this.doomedRoot) this.keepRoot();
    if (instruction === this.cursor) return;
    instruction.block?.unlink(instruction);
    this.block.link(instruction, this.cursor);
    this.tracer.noteEdit('changed', instruction);
  }

  /** Makes every reader of `from` read `to`. */
  replaceUses(from: VirtualRegister, to: Register): void {
    for (const user of [...from.users]) {
      const operands = user.operands.map((operand) =>
        operand.kind === 'register' && operand.register === from && !operand.isDef
          ? withRegister(operand, to)
          : operand,
      );
      this.edit(user, { operands });
    }
  }

  setType(register: VirtualRegister, type: LowLevelType | undefined): void {
    this.retype(register, type, register.bank, register.registerClass);
  }

  setBank(register: VirtualRegister, bank: Bank): void {
    this.retype(register, register.type, bank, undefined);
  }

  setClass(register: VirtualRegister, registerClass: RegisterClass): void {
    this.retype(register, register.type, undefined, registerClass);
  }

  private retype(register: VirtualRegister, type?: LowLevelType, bank?: Bank, registerClass?: RegisterClass): void {
    if (register.type === type && register.bank === bank && register.registerClass === registerClass) return;
    register.type = type;
    register.bank = bank;
    register.registerClass = registerClass;
    for (const definition of register.definitions) this.tracer.noteEdit('retyped', definition);
  }

  private resultOperand(result: Destination): RegisterOperand {
    if (isRegister(result)) return def(result);
    if (result instanceof LowLevelType) return def(this.register(result));
    if ('isDef' in result) return result.isDef ? result : def(result.register, result);
    return def(this.register(result));
  }
}

export function toOperand(source: Source): Operand {
  if (typeof source !== 'object') return immediate(source);
  if (source instanceof Block) return { kind: 'block', block: source };
  return isRegister(source) ? use(source) : source;
}

const implicitUse = memoized((register: Register) => use(register, { isImplicit: true }));
const implicitDef = memoized((register: Register) => def(register, { isImplicit: true }));
const deadImplicitDef = memoized((register: Register) => def(register, { isImplicit: true, isDead: true }));

/** Adds what the opcode's description implies: early-clobber marks, and implicit defs and uses. */
function completeOperands(opcode: string, operands: Operand[], dead?: readonly Register[]): Operand[] {
  const info = opcodeInfo(opcode);
  if (!info) throw new Error(`A rule emits ${opcode}, which is no opcode.`);
  for (let index = 0; index < info.defCount; index++) {
    const operand = operands[index];
    if (info.operands[index]?.isEarlyClobber && operand?.kind === 'register') {
      operands[index] = def(operand.register, { ...operand, isEarlyClobber: true });
    }
  }
  for (const register of info.implicitDefs) {
    operands.push(dead?.includes(register) ? deadImplicitDef(register) : implicitDef(register));
  }
  for (const register of info.implicitUses) operands.push(implicitUse(register));
  return operands;
}
