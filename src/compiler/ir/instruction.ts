import type { IrBlock } from './block.ts';
import { attached, NO_ATTACHMENTS } from './metadata.ts';
import type { Attachments, MetadataNode } from './metadata.ts';
import { NO_DETAILS, NO_FLAGS, TERMINATORS } from './operation.ts';
import type { Details, IrFlag, IrOpcode, IrOperation } from './operation.ts';
import type { IrType } from './types.ts';
import { LocalValue } from './values.ts';
import type { IrValue } from './values.ts';

/** What a new instruction is to be. */
export type InstructionRecipe = Pick<IrOperation, 'opcode' | 'type' | 'operands'> &
  Partial<Pick<IrInstruction, 'flags' | 'details' | 'blocks' | 'metadata'>>;

const IS_TERMINATOR: ReadonlySet<string> = new Set(TERMINATORS);
const NO_BLOCKS: readonly IrBlock[] = [];

/** An instruction, or a debug record such as `#dbg_value`. Set `operands` and `blocks` through its function. */
export class IrInstruction extends LocalValue implements IrOperation {
  readonly opcode: IrOpcode;
  operands: readonly IrValue[];
  /** Where a terminator may go, the default of a `switch` first; or where each operand of a phi comes from. */
  blocks: readonly IrBlock[];
  flags: readonly IrFlag[];
  details: Details;
  metadata: Attachments;
  readonly isDebug: boolean;
  /** Undefined once erased. */
  block: IrBlock | undefined = undefined;
  previous: IrInstruction | undefined = undefined;
  next: IrInstruction | undefined = undefined;

  constructor(id: number, recipe: InstructionRecipe) {
    super(id, recipe.type);
    this.opcode = recipe.opcode;
    this.operands = recipe.operands;
    this.blocks = recipe.blocks ?? NO_BLOCKS;
    this.flags = recipe.flags ?? NO_FLAGS;
    this.details = recipe.details ?? NO_DETAILS;
    this.metadata = recipe.metadata ?? NO_ATTACHMENTS;
    this.isDebug = this.details.debug !== undefined;
  }

  get kind(): 'instruction' {
    return 'instruction';
  }

  get isErased(): boolean {
    return this.block === undefined;
  }

  get isTerminator(): boolean {
    return IS_TERMINATOR.has(this.opcode);
  }

  get isPhi(): boolean {
    return this.opcode === 'phi';
  }

  get callee(): IrValue | undefined {
    return this.details.call && this.operands.at(-1);
  }

  /** Of a call. */
  get arguments(): readonly IrValue[] {
    return this.operands.slice(0, this.details.call?.argumentCount ?? 0);
  }

  /** The address that it loads from or stores to. */
  get address(): IrValue | undefined {
    if (this.opcode === 'store') return this.operands[1];
    return ['load', 'atomicrmw', 'cmpxchg'].includes(this.opcode) ? this.operands[0] : undefined;
  }

  /** What a memory instruction loads or stores. */
  get accessType(): IrType {
    return this.opcode === 'load' ? this.type : this.operands[this.opcode === 'store' ? 0 : 1].type;
  }

  has(flag: IrFlag): boolean {
    return this.flags.includes(flag);
  }

  attached(kind: string): MetadataNode | undefined {
    return attached(this.metadata, kind);
  }

  /** Of a phi. */
  incomingFrom(block: IrBlock): IrValue | undefined {
    return this.operands[this.blocks.indexOf(block)];
  }
}
