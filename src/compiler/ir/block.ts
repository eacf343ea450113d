import type { IrDefinition } from './definition.ts';
import type { IrInstruction } from './instruction.ts';
import { Local } from './values.ts';

export class IrBlock extends Local {
  first: IrInstruction | undefined = undefined;
  last: IrInstruction | undefined = undefined;
  /** How many edges come from each block. The function keeps it current as terminators change. */
  readonly edgesIn = new Map<IrBlock, number>();

  constructor(
    id: number,
    readonly parent: IrDefinition,
  ) {
    super(id);
  }

  get terminator(): IrInstruction | undefined {
    return this.last?.isTerminator ? this.last : undefined;
  }

  /** One for each edge, so a block may come twice. */
  get successors(): readonly IrBlock[] {
    return this.terminator?.blocks ?? [];
  }

  /** A copy, with each block once. */
  get predecessors(): IrBlock[] {
    return [...this.edgesIn.keys()];
  }

  /** A copy, so it is safe to rewrite while walking it. */
  get instructions(): IrInstruction[] {
    const instructions: IrInstruction[] = [];
    for (let instruction = this.first; instruction; instruction = instruction.next) instructions.push(instruction);
    return instructions;
  }

  get phis(): IrInstruction[] {
    const phis: IrInstruction[] = [];
    for (let instruction = this.first; instruction?.isPhi; instruction = instruction.next) phis.push(instruction);
    return phis;
  }

  get firstNonPhi(): IrInstruction | undefined {
    let instruction = this.first;
    while (instruction?.isPhi) instruction = instruction.next;
    return instruction;
  }
}
