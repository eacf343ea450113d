import { NO_ATTRIBUTES } from './attributes.ts';
import type { Attributes } from './attributes.ts';
import { IrBlock } from './block.ts';
import type { IrGlobal } from './global.ts';
import { IrInstruction } from './instruction.ts';
import type { InstructionRecipe } from './instruction.ts';
import type { IrModule } from './module.ts';
import { VOID } from './types.ts';
import type { FunctionType } from './types.ts';
import { isLocal } from './values.ts';
import type { IrArgument, IrValue, Local, LocalValue } from './values.ts';

/** The id of a function's first line. */
export const HEADER_ID = 0;

/** A function with a body, in SSA form. Its methods keep users and predecessors current, and record nothing. */
export class IrDefinition {
  arguments: readonly IrArgument[] = [];
  /** In layout order, the entry first. */
  blocks: IrBlock[] = [];
  /** Of the next argument, block or instruction. */
  nextInstructionId = HEADER_ID + 1;
  /** Each name in use, and the last number that was put after it to make another. */
  private names: Map<string, number> | undefined = undefined;

  constructor(
    /** Shared by every clone, and by the module's other functions. */
    readonly module: IrModule,
    /** Its name, type and attributes. To change those, put another here. */
    public symbol: IrGlobal,
  ) {}

  get name(): string {
    return this.symbol.name;
  }

  get type(): FunctionType {
    return this.symbol.valueType as FunctionType;
  }

  get convention(): string {
    return this.symbol.signature.convention;
  }

  get attributes(): Attributes {
    return this.symbol.signature.attributes;
  }

  /** A copy, in layout order. */
  get instructions(): IrInstruction[] {
    const instructions: IrInstruction[] = [];
    for (const block of this.blocks) for (let each = block.first; each; each = each.next) instructions.push(each);
    return instructions;
  }

  /** Arguments, then each block and its instructions. */
  get locals(): (IrArgument | IrBlock | IrInstruction)[] {
    const locals: (IrArgument | IrBlock | IrInstruction)[] = [...this.arguments];
    for (const block of this.blocks) {
      locals.push(block);
      for (let each = block.first; each; each = each.next) locals.push(each);
    }
    return locals;
  }

  attributesOf({ index }: IrArgument): Attributes {
    return this.symbol.signature.argumentAttributes[index] ?? NO_ATTRIBUTES;
  }

  /** `wanted`, with a number after it if the function has had that name. */
  freshName(wanted: string): string {
    const names = (this.names ??= new Map(this.locals.map(({ name }) => [name, 0])));
    let name = wanted;
    for (let count = names.get(wanted) ?? 0; names.has(name); names.set(wanted, count)) name = `${wanted}${++count}`;
    names.set(name, 0);
    return name;
  }

  /** Laid out before `before`, or last. */
  createBlock(name: string, before?: IrBlock): IrBlock {
    const block = this.named(new IrBlock(this.nextInstructionId++, this), name);
    this.blocks.splice(before ? this.blocks.lastIndexOf(before) : this.blocks.length, 0, block);
    return block;
  }

  /** With their instructions. Nothing that stays may lead to them or use their values. */
  removeBlocks(doomed: ReadonlySet<IrBlock>): void {
    for (const block of doomed) while (block.last) this.remove(block.last);
    this.blocks = this.blocks.filter((block) => !doomed.has(block));
  }

  /** It is in no block until it is inserted. */
  createInstruction(recipe: InstructionRecipe, name = 'value'): IrInstruction {
    const instruction = new IrInstruction(this.nextInstructionId++, recipe);
    return recipe.type === VOID ? instruction : this.named(instruction, name);
  }

  /** Inserts before `before`, or at the end of the block. An instruction that is in a block moves. */
  insert(instruction: IrInstruction, block: IrBlock, before?: IrInstruction): void {
    if (instruction === before) return;
    if (instruction.block) this.remove(instruction);
    const previous = before ? before.previous : block.last;
    instruction.block = block;
    instruction.previous = previous;
    instruction.next = before;
    if (previous) previous.next = instruction;
    else block.first = instruction;
    if (before) before.previous = instruction;
    else block.last = instruction;
    countUses(instruction, 1);
    countEdges(instruction, 1);
  }

  /** Its users still name it: replace its uses first, with poison if only debug records are left. */
  remove(instruction: IrInstruction): void {
    const { block, previous, next } = instruction;
    if (!block) return;
    countUses(instruction, -1);
    countEdges(instruction, -1);
    if (previous) previous.next = next;
    else block.first = next;
    if (next) next.previous = previous;
    else block.last = previous;
    instruction.block = instruction.previous = instruction.next = undefined;
  }

  setOperands(instruction: IrInstruction, operands: readonly IrValue[]): void {
    countUses(instruction, -1);
    instruction.operands = operands;
    countUses(instruction, 1);
  }

  /** Of a terminator or a phi. The phis of a terminator's old and new successors are the caller's to mend. */
  setBlocks(instruction: IrInstruction, blocks: readonly IrBlock[]): void {
    countEdges(instruction, -1);
    instruction.blocks = blocks;
    countEdges(instruction, 1);
  }

  /** Debug records follow. Returns the instructions that changed. */
  replaceUses(from: LocalValue, to: IrValue): IrInstruction[] {
    const users = from.allUsers;
    for (const user of users) {
      const operands = user.operands.map((operand) => (operand === from ? to : operand));
      this.setOperands(user, operands);
    }
    return users;
  }

  private named<Thing extends Local>(local: Thing, name: string): Thing {
    local.name = this.freshName(name || 'value');
    return local;
  }
}

function countUses(user: IrInstruction, change: 1 | -1): void {
  if (!user.block) return;
  for (const operand of user.operands) if (isLocal(operand)) operand.countUse(user, change);
}

function countEdges({ block, blocks, isPhi }: IrInstruction, change: 1 | -1): void {
  if (!block || isPhi) return;
  for (const { edgesIn } of blocks) {
    const count = (edgesIn.get(block) ?? 0) + change;
    if (count > 0) edgesIn.set(block, count);
    else edgesIn.delete(block);
  }
}
