// Changes a function of LLVM IR in traced steps.
import type { IrBlock } from '../ir/block.ts';
import { HEADER_ID } from '../ir/definition.ts';
import type { IrDefinition } from '../ir/definition.ts';
import type { IrGlobal } from '../ir/global.ts';
import { poisonOf } from '../ir/constants.ts';
import type { InstructionRecipe, IrInstruction } from '../ir/instruction.ts';
import { EMPTY_NODE, withAttached } from '../ir/metadata.ts';
import { VOID } from '../ir/types.ts';
import type { IrValue, Local, LocalValue } from '../ir/values.ts';
import type { Tracer } from './trace.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { Cursor } from './ir-cursor.ts';

/** A phi's value when control comes from a block. */
export type Input = readonly [value: IrValue, from: IrBlock];

const HEADER = { id: HEADER_ID };

export class IrEditor<Rule extends string> {
  private root: IrInstruction | undefined = undefined;

  constructor(
    readonly definition: IrDefinition,
    readonly target: Subtarget,
    private readonly tracer: Tracer,
  ) {}

  /** What it makes takes its place in the source from `root`, or with none from the function's first line. */
  step<Result>(rule: Rule, root: IrInstruction | undefined, why: () => string, change: () => Result): Result {
    if (!this.tracer.isOpen) this.root = root;
    return this.tracer.rewrite({ rule, root: root ?? HEADER, why }, change);
  }

  before(instruction: IrInstruction): Cursor {
    return new Cursor(this, instruction.block!, instruction);
  }

  /** Before its terminator, if it has one. */
  atEnd(block: IrBlock): Cursor {
    return new Cursor(this, block, block.terminator);
  }

  afterPhis(block: IrBlock): Cursor {
    return new Cursor(this, block, block.firstNonPhi);
  }

  add(recipe: InstructionRecipe, name: string, block: IrBlock, before?: IrInstruction): IrInstruction {
    const made = this.definition.createInstruction(recipe, name);
    const location = made.isPhi ? undefined : this.root?.attached('dbg');
    if (location) made.metadata = withAttached(made.metadata, 'dbg', location);
    this.definition.insert(made, block, before);
    return this.created(made);
  }

  phi(block: IrBlock, inputs: readonly Input[], name: string): IrInstruction {
    const [operands, blocks] = [inputs.map(([value]) => value), inputs.map(([, from]) => from)];
    return this.add({ opcode: 'phi', type: operands[0].type, operands, blocks }, name, block, block.firstNonPhi);
  }

  /** Laid out before `before`, or last. */
  addBlock(name: string, before?: IrBlock): IrBlock {
    return this.created(this.definition.createBlock(name, before));
  }

  addBlockAfter(name: string, previous: IrBlock): IrBlock {
    const { blocks } = this.definition;
    return this.addBlock(name, blocks[blocks.lastIndexOf(previous) + 1]);
  }

  /** Moves the instruction and all after it to a new block. The old one is left with no terminator. */
  splitBefore(instruction: IrInstruction, name: string): IrBlock {
    const head = instruction.block!;
    const tail = this.addBlockAfter(name, head);
    for (const successor of new Set(head.successors)) this.renameSource(successor, head, tail);
    for (let next: IrInstruction | undefined = instruction; next;) {
      const moved: IrInstruction = next;
      next = moved.next;
      this.definition.insert(moved, tail);
    }
    return tail;
  }

  /** Tells the phis of `block` that what came from one block now comes from another. */
  renameSource(block: IrBlock, old: IrBlock, current: IrBlock): void {
    for (const phi of block.phis)
      this.setInputs(
        phi,
        inputsOf(phi).map(([value, from]) => [value, from === old ? current : from]),
      );
  }

  /** Only debug records, and code that goes too, may still use it. */
  remove(instruction: IrInstruction): void {
    if (instruction.type !== VOID) this.replaceUses(instruction, poisonOf(instruction.type));
    this.definition.remove(instruction);
    this.tracer.noteRemoved(instruction);
  }

  removeBlocks(blocks: ReadonlySet<IrBlock>): void {
    for (const block of blocks) {
      for (const instruction of block.instructions) this.remove(instruction);
      this.tracer.noteRemoved(block);
    }
    this.definition.removeBlocks(blocks);
  }

  replace(instruction: IrInstruction, value: IrValue): void {
    this.replaceUses(instruction, value);
    this.remove(instruction);
  }

  replaceUses(from: LocalValue, to: IrValue): void {
    for (const user of this.definition.replaceUses(from, to)) this.touch(user);
  }

  edit(instruction: IrInstruction, operands: readonly IrValue[]): void {
    this.definition.setOperands(instruction, operands);
    this.touch(instruction);
  }

  setInputs(phi: IrInstruction, inputs: readonly Input[]): void {
    this.definition.setBlocks(
      phi,
      inputs.map(([, from]) => from),
    );
    this.edit(
      phi,
      inputs.map(([value]) => value),
    );
  }

  /** Makes a `br` go to one block, or to the first of two where the condition holds. */
  setBranch(branch: IrInstruction, targets: readonly IrBlock[], condition?: IrValue): void {
    this.definition.setBlocks(branch, targets);
    this.edit(branch, condition ? [condition] : []);
    branch.metadata = withAttached(branch.metadata, 'prof', undefined);
  }

  reorder(blocks: IrBlock[]): void {
    for (const [index, block] of blocks.entries()) if (block !== this.definition.blocks[index]) this.touch(block);
    this.definition.blocks = blocks;
  }

  mark(instruction: IrInstruction, kind: string): void {
    instruction.metadata = withAttached(instruction.metadata, kind, EMPTY_NODE);
    this.touch(instruction);
  }

  setSymbol(symbol: IrGlobal): void {
    this.definition.symbol = symbol;
    this.tracer.noteEdit('changed', HEADER);
  }

  /** Records a change that the caller has made. */
  touch(local: Local): void {
    this.tracer.noteEdit('changed', local);
  }

  private created<Thing extends Local>(local: Thing): Thing {
    // A span of its own, by which the MIR that is made of it is told from that of its siblings.
    const { span } = this.root ?? this.definition.symbol;
    local.span = span && { ...span };
    this.tracer.noteCreated(local);
    return local;
  }
}

export function inputsOf({ operands, blocks }: IrInstruction): Input[] {
  return operands.map((value, index) => [value, blocks[index]]);
}

/** `x.lcssa` for `%x`, and `lcssa.7` for `%7`, since a name cannot start with a digit. */
export function nameAfter({ name, isNumbered }: Local, word: string): string {
  if (isNumbered || /^\d/.test(name)) return `${word}.${name}`;
  return name.startsWith(`${word}.`) ? name : `${name.replace(/\.(flow|lcssa)\d*$/, '')}.${word}`;
}
