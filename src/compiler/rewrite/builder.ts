import { Block } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { Instruction } from '../mir/instruction.ts';
import type { MemoryOperand } from '../mir/memory.ts';
import type { OpcodeName } from '../mir/names.ts';
import {
  def,
  immediate,
  integer,
  isRegisterOperand,
  RegisterOperand,
  use,
  withFlags,
  withRegister,
} from '../mir/operands.ts';
import type { Operand } from '../mir/operands.ts';
import { isRegister } from '../mir/registers.ts';
import type { Bank, Register, RegisterClass, VirtualRegister } from '../mir/registers.ts';
import { LowLevelType } from '../mir/types.ts';
import { impliedOperands, opcodeInfo } from '../target/opcodes.ts';
import type { OpcodeInfo } from '../target/opcodes.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { OutlineBuilder } from './outline.ts';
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
  readonly outline: OutlineBuilder;
  readonly observers: ChangeObserver[] = [];
  /** New instructions go into `block`, before `cursor` or at the end. */
  block: Block;
  cursor: Instruction | undefined = undefined;
  protected readonly tracer: Tracer;
  /** The root of the rule that is running, unless that rule inherits nothing from it. */
  protected replaced: Instruction | undefined = undefined;
  private doomedRoot: Instruction | undefined = undefined;
  protected attachments: readonly string[] | undefined = undefined;
  private laggingAttachments: readonly string[] | undefined = undefined;

  constructor({ fn, target, tracer }: PassInput) {
    this.fn = fn;
    this.target = target;
    this.tracer = tracer;
    this.outline = new OutlineBuilder(fn, tracer);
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

  /** Stands before another instruction than the root, and gives what it makes that one's debug location. */
  inPlaceOf(instruction: Instruction): this {
    this.attachments = instruction.attachments?.filter(isDebugLocation);
    return this.before(instruction);
  }

  /** What `make` builds gets the debug location that was in force at the previous call, where llc has yet to move on. */
  lagging(make: () => void): void {
    const { attachments } = this;
    this.attachments = this.laggingAttachments;
    make();
    this.attachments = attachments;
    this.laggingAttachments = attachments?.filter(isDebugLocation);
  }

  /** Gives an instruction another debug location, in the words of its attachment. */
  relocate(instruction: Instruction, location: string): void {
    instruction.attachments = [...(instruction.attachments ?? []).filter((each) => !isDebugLocation(each)), location];
    this.tracer.noteEdit('changed', instruction);
  }

  /** For the driver: runs a rule's `emit` before `root`, and then erases the root unless it was edited or kept. */
  replacing<Match, Context>(
    root: Instruction,
    { keepsRoot, inheritsNothing }: { readonly keepsRoot: boolean; readonly inheritsNothing: boolean },
    emit: (build: this, match: Match, context: Context, root: Instruction) => void,
    match: Match,
    context: Context,
  ): void {
    const { doomedRoot, attachments, replaced } = this;
    this.doomedRoot = keepsRoot ? undefined : root;
    this.replaced = inheritsNothing ? undefined : root;
    this.attachments = root.attachments?.filter((each) => isDebugLocation(each) || each.startsWith('mmra'));
    this.before(root);
    emit(this, match, context, root);
    if (this.doomedRoot && !root.isErased) this.erase(root);
    this.doomedRoot = doomedRoot === root ? undefined : doomedRoot;
    this.attachments = attachments;
    this.replaced = replaced;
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
  emit(opcode: OpcodeName, results: readonly Destination[], sources: readonly Source[], extras?: Extras): Instruction {
    const info = emittedInfo(opcode);
    const operands = this.startOperands(info, results, sources.length, extras?.dead, extras?.implicit);
    for (let index = 0; index < sources.length; index++) operands[results.length + index] = toOperand(sources[index]);
    return this.add(info, operands, extras?.flags, extras?.memory);
  }

  /** Inserts an instruction with exactly these operands. */
  insert(
    opcode: OpcodeName,
    operands: readonly Operand[],
    flags?: number,
    memory?: readonly MemoryOperand[],
  ): Instruction {
    return this.add(emittedInfo(opcode), operands.slice(), flags, memory);
  }

  protected add(
    opcode: OpcodeInfo,
    operands: Operand[],
    flags?: number,
    memory?: readonly MemoryOperand[],
  ): Instruction {
    const instruction = this.fn.createInstruction(opcode, operands, flags, memory);
    // A generic constant may come to serve many lines, so it has no location.
    if (this.attachments && opcode.name !== 'G_CONSTANT' && opcode.name !== 'G_FCONSTANT')
      instruction.attachments = touchesMemory(opcode) ? this.attachments : this.attachments.filter(isDebugLocation);
    this.fn.insert(instruction, this.block, this.cursor);
    this.tracer.noteCreated(instruction);
    const { observers } = this;
    for (let index = 0; index < observers.length; index++) observers[index].created?.(instruction);
    return instruction;
  }

  /** The results and the implicit operands, with a gap between them for the caller to fill with the sources. */
  protected startOperands(
    info: OpcodeInfo,
    results: readonly Destination[],
    sourceCount: number,
    dead: readonly Register[] | undefined,
    implicit: readonly RegisterOperand[] | undefined,
  ): Operand[] {
    const implied = impliedOperands(info, dead);
    let end = results.length + sourceCount;
    const operands = new Array<Operand>(end + implied.length + (implicit?.length ?? 0));
    for (let index = 0; index < results.length; index++) {
      const operand = this.resultOperand(results[index]);
      const isEarlyClobber = index < info.defCount && info.operands[index].isEarlyClobber;
      operands[index] = isEarlyClobber ? withFlags(operand, { isEarlyClobber }) : operand;
    }
    for (let index = 0; index < implied.length; index++) operands[end++] = implied[index];
    if (implicit) for (const operand of implicit) operands[end++] = operand;
    return operands;
  }

  /** Emits an instruction with one result, and returns that. */
  value(opcode: OpcodeName, result: Destination, ...sources: Source[]): Register {
    return this.emit(opcode, [result], sources).register(0);
  }

  /** A G_CONSTANT of scalar or pointer type. */
  constant(result: Register | LowLevelType | RegisterTraits, value: number | bigint): Register {
    const type = result instanceof LowLevelType ? result : result.type!;
    return this.value('G_CONSTANT', result, integer(type.bits, value));
  }

  erase(instruction: Instruction): void {
    const { observers } = this;
    for (let index = 0; index < observers.length; index++) observers[index].erasing?.(instruction);
    if (this.cursor === instruction) this.cursor = instruction.next;
    this.tracer.noteRemoved(instruction);
    this.fn.remove(instruction);
  }

  /** Edits an instruction in place. */
  edit(instruction: Instruction, { opcode, operands, flags, memory }: Edit): void {
    if (instruction === this.doomedRoot) this.keepRoot();
    for (const observer of this.observers) observer.changing?.(instruction);
    if (opcode) this.fn.setOpcode(instruction, emittedInfo(opcode));
    instruction.flags = flags ?? instruction.flags;
    instruction.memory = memory ?? instruction.memory;
    if (operands) this.fn.setOperands(instruction, operands);
    this.tracer.noteEdit('changed', instruction);
    for (const observer of this.observers) observer.changed?.(instruction);
  }

  /** Replaces one operand. A bare register takes over the flags of the register operand that it replaces. */
  setOperand(instruction: Instruction, index: number, source: Source): void {
    const old = instruction.operands[index];
    const operand = isRegister(source) && isRegisterOperand(old) ? withRegister(old, source) : toOperand(source);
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
    for (const user of from.users) {
      const operands = user.operands.map((operand) =>
        isRegisterOperand(operand) && operand.register === from && !operand.isDef ? withRegister(operand, to) : operand,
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
    if (!this.tracer.isRecording) return;
    for (const definition of register.definitions) this.tracer.noteEdit('retyped', definition);
  }

  private resultOperand(result: Destination): RegisterOperand {
    if (isRegister(result)) return def(result);
    if (result instanceof RegisterOperand) return result.isDef ? result : withFlags(result, { isDef: true });
    return def(this.register(result));
  }
}

/** Only these keep the annotations that relax the memory model. */
function touchesMemory({ mayLoad, mayStore, hasSideEffects }: OpcodeInfo): boolean {
  return mayLoad || mayStore || hasSideEffects;
}

function isDebugLocation(attachment: string): boolean {
  return attachment.startsWith('debug-location');
}

export function toOperand(source: Source): Operand {
  if (typeof source !== 'object') return immediate(source);
  if (isRegister(source)) return use(source);
  return source instanceof Block ? { kind: 'block', block: source } : source;
}

export function emittedInfo(opcode: OpcodeName): OpcodeInfo {
  const info = opcodeInfo(opcode);
  if (!info) throw new Error(`A rule emits ${opcode}, which is no opcode.`);
  return info;
}
