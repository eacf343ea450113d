import { Block } from './block.ts';
import { EMPTY_FRAME } from './frame.ts';
import type { Frame } from './frame.ts';
import { DEFAULT_IR_FUNCTION, DEFAULT_MACHINE_INFO } from './function-info.ts';
import type { FunctionProperties, IrFunction, MachineInfo } from './function-info.ts';
import { Instruction } from './instruction.ts';
import type { Opcode, Span } from './instruction.ts';
import type { MemoryOperand } from './memory.ts';
import { isRegisterOperand } from './operands.ts';
import type { Operand } from './operands.ts';
import { raritiesIn, Rarity } from './rarities.ts';
import { VirtualRegister } from './registers.ts';
import type { PhysicalRegister } from './registers.ts';

export interface FunctionLiveIn {
  readonly register: PhysicalRegister;
  readonly virtual?: VirtualRegister;
}

/** The `preferred-register` and `flags` of the `registers:` list, kept for printing. */
export interface RegisterHints {
  readonly preferred: string;
  readonly flags: readonly string[];
}

/** A key of the header that LLVM 22 lacks. */
export interface UnknownKey {
  /** The keys that lead to its mapping, or to the list that has it. */
  readonly parents: readonly string[];
  /** In a list, the `id` or `reg` of the entry. */
  readonly entry: string | undefined;
  readonly key: string;
  readonly value: unknown;
}

/** What the directives around assembly say of its registers. */
export interface StatedUsage {
  /** The highest in each file plus one, with those of all that it calls. */
  readonly used: Readonly<Record<'sgpr' | 'vgpr' | 'agpr', number>> | undefined;
  readonly usesVcc: boolean;
  readonly usesFlatScratch: boolean;
  /** What the kernel's descriptor asks the GPU for, used or not. `vgpr` includes the AGPRs' share. */
  readonly claimed: Readonly<Record<'sgpr' | 'vgpr', number>>;
}

const NO_MEMORY: readonly MemoryOperand[] = [];

/** One function. Its methods keep def and use lists current but record nothing: passes go through the builder. */
export class MachineFunction {
  /** In layout order. */
  blocks: Block[] = [];
  /** Indexed by id. */
  readonly registers: VirtualRegister[] = [];
  /** By register id. */
  hints: ReadonlyMap<number, RegisterHints> = new Map();
  liveIns: readonly FunctionLiveIn[] = [];
  frame: Frame = EMPTY_FRAME;
  info: MachineInfo = DEFAULT_MACHINE_INFO;
  ir: IrFunction = DEFAULT_IR_FUNCTION;
  /** The other keys of the YAML document, kept so that llc can carry on from what we print. */
  header: Readonly<Record<string, unknown>> = {};
  /** A copy of the function has none. */
  unknownKeys: readonly UnknownKey[] = [];
  span: Span | undefined = undefined;
  /** Only assembly has it. */
  stated: StatedUsage | undefined = undefined;
  properties: FunctionProperties = {
    legalized: false,
    regBankSelected: false,
    selected: false,
    failedISel: false,
    tracksRegLiveness: false,
    isSSA: true,
    noPhis: false,
    noVRegs: false,
  };
  /** The bits of `Rarity` for every instruction that the function has ever held. */
  rarities = 0;
  nextInstructionId = 0;
  nextBlockNumber = 0;
  nextLlcBlockNumber = 0;
  /** While a pass is traced, the definitions that the current rule has looked at. See look.ts. */
  readLog: Instruction[] | undefined = undefined;

  constructor(readonly name: string) {}

  /** A copy, in layout order. */
  get instructions(): Instruction[] {
    const instructions: Instruction[] = [];
    for (const block of this.blocks) {
      for (let instruction = block.first; instruction; instruction = instruction.next) instructions.push(instruction);
    }
    return instructions;
  }

  /** False only if it has no such thing. */
  mayHave(rarity: keyof typeof Rarity): boolean {
    return (this.rarities & Rarity[rarity]) !== 0;
  }

  createRegister(label?: string): VirtualRegister {
    const register = new VirtualRegister(this.registers.length, label);
    this.registers.push(register);
    return register;
  }

  /** A new block, laid out after `after` or last. */
  createBlock(after?: Block): Block {
    const block = new Block(this, this.nextBlockNumber++, this.nextLlcBlockNumber++);
    if (after) this.blocks.splice(this.blocks.indexOf(after) + 1, 0, block);
    else this.blocks.push(block);
    return block;
  }

  createInstruction(opcode: Opcode, operands: readonly Operand[], flags = 0, memory = NO_MEMORY): Instruction {
    return new Instruction(this.nextInstructionId++, opcode, operands, flags, memory);
  }

  /** Inserts before `before`, or at the end of the block. */
  insert(instruction: Instruction, block: Block, before?: Instruction): void {
    block.link(instruction, before);
    const { operands } = instruction;
    for (let index = 0; index < operands.length; index++) attach(instruction, operands[index]);
    this.rarities |= raritiesIn(instruction.description, operands);
  }

  remove(instruction: Instruction): void {
    instruction.block?.unlink(instruction);
    const { operands } = instruction;
    for (let index = 0; index < operands.length; index++) detach(instruction, operands[index]);
  }

  setOpcode(instruction: Instruction, opcode: Opcode): void {
    instruction.description = opcode;
    this.rarities |= raritiesIn(opcode, []);
  }

  /** Operands that stay keep their place in the lists of users, on which the order of some rewrites depends. */
  setOperands(instruction: Instruction, operands: readonly Operand[]): void {
    const old = instruction.operands;
    instruction.operands = operands;
    this.rarities |= raritiesIn(instruction.description, operands);
    for (let index = 0; index < old.length; index++) {
      if (old[index] !== operands[index]) detach(instruction, old[index], operands);
    }
    for (let index = 0; index < operands.length; index++) {
      if (operands[index] !== old[index]) attach(instruction, operands[index]);
    }
  }
}

function attach(instruction: Instruction, operand: Operand): void {
  if (!isRegisterOperand(operand) || !operand.register.isVirtual) return;
  const { register } = operand;
  if (operand.isDef) return register.addDefinition(instruction);
  register.addUser(instruction);
  if (!instruction.isDebug) register.useCount++;
}

function detach(instruction: Instruction, operand: Operand, remaining?: readonly Operand[]): void {
  if (!isRegisterOperand(operand) || !operand.register.isVirtual) return;
  const { register } = operand;
  if (operand.isDef) return register.removeDefinition(instruction);
  if (!instruction.isDebug) register.useCount--;
  if (!remaining || !reads(remaining, register)) register.removeUser(instruction);
}

function reads(operands: readonly Operand[], register: VirtualRegister): boolean {
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    if (isRegisterOperand(operand) && operand.register === register && !operand.isDef) return true;
  }
  return false;
}
