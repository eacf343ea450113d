import { Block } from './block.ts';
import { DEFAULT_IR_FUNCTION, DEFAULT_MACHINE_INFO } from './function-info.ts';
import type { FunctionProperties, IrFunction, MachineInfo, StackObject } from './function-info.ts';
import { Instruction } from './instruction.ts';
import type { Span } from './instruction.ts';
import type { MemoryOperand } from './memory.ts';
import type { Operand } from './operands.ts';
import { VirtualRegister } from './registers.ts';
import type { PhysicalRegister } from './registers.ts';

export interface FunctionLiveIn {
  readonly register: PhysicalRegister;
  readonly virtual?: VirtualRegister;
}

const NO_MEMORY: readonly MemoryOperand[] = [];

/** One function. Its methods keep def and use lists current but record nothing: passes go through the builder. */
export class MachineFunction {
  /** In layout order. */
  blocks: Block[] = [];
  /** Indexed by id. */
  readonly registers: VirtualRegister[] = [];
  liveIns: readonly FunctionLiveIn[] = [];
  stackObjects: readonly StackObject[] = [];
  info: MachineInfo = DEFAULT_MACHINE_INFO;
  ir: IrFunction = DEFAULT_IR_FUNCTION;
  /** The other keys of the YAML document, kept so that llc can carry on from what we print. */
  header: Readonly<Record<string, unknown>> = {};
  span: Span | undefined = undefined;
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
  nextInstructionId = 0;
  nextBlockNumber = 0;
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

  createRegister(label?: string): VirtualRegister {
    const register = new VirtualRegister(this.registers.length, label);
    this.registers.push(register);
    return register;
  }

  /** A new block, laid out after `after` or last. */
  createBlock(after?: Block): Block {
    const block = new Block(this, this.nextBlockNumber++);
    if (after) this.blocks.splice(this.blocks.indexOf(after) + 1, 0, block);
    else this.blocks.push(block);
    return block;
  }

  createInstruction(opcode: string, operands: readonly Operand[], flags = 0, memory = NO_MEMORY): Instruction {
    // A list that grew by pushes keeps spare room, which its copy does not.
    return new Instruction(this.nextInstructionId++, opcode, operands.slice(), flags, memory);
  }

  /** Inserts before `before`, or at the end of the block. */
  insert(instruction: Instruction, block: Block, before?: Instruction): void {
    block.link(instruction, before);
    for (const operand of instruction.operands) attach(instruction, operand);
  }

  remove(instruction: Instruction): void {
    instruction.block?.unlink(instruction);
    for (const operand of instruction.operands) detach(instruction, operand);
  }

  /** Operands that stay keep their place in the lists of users, on which the order of some rewrites depends. */
  setOperands(instruction: Instruction, operands: readonly Operand[]): void {
    const old = instruction.operands;
    instruction.operands = operands;
    for (let index = 0; index < old.length; index++) {
      if (old[index] !== operands[index]) detach(instruction, old[index], operands);
    }
    for (let index = 0; index < operands.length; index++) {
      if (operands[index] !== old[index]) attach(instruction, operands[index]);
    }
  }
}

function attach(instruction: Instruction, operand: Operand): void {
  if (operand.kind !== 'register' || !operand.register.isVirtual) return;
  const { register } = operand;
  if (operand.isDef) {
    // A push would reserve room for many, and nearly every register has one.
    if (register.definitions.length === 0) register.definitions = [instruction];
    else register.definitions.push(instruction);
    return;
  }
  register.users.add(instruction);
  if (!instruction.isDebug) register.useCount++;
}

function detach(instruction: Instruction, operand: Operand, remaining?: readonly Operand[]): void {
  if (operand.kind !== 'register' || !operand.register.isVirtual) return;
  const { register } = operand;
  if (operand.isDef) {
    const { definitions } = register;
    if (definitions.length === 1) definitions.pop();
    else definitions.splice(definitions.indexOf(instruction), 1);
    return;
  }
  if (!instruction.isDebug) register.useCount--;
  if (!remaining || !reads(remaining, register)) register.users.delete(instruction);
}

function reads(operands: readonly Operand[], register: VirtualRegister): boolean {
  return operands.some((operand) => operand.kind === 'register' && operand.register === register && !operand.isDef);
}
