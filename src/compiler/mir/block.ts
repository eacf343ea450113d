import type { MachineFunction } from './function.ts';
import type { Instruction, Span } from './instruction.ts';
import type { PhysicalRegister } from './registers.ts';

export interface LiveIn {
  readonly register: PhysicalRegister;
  readonly laneMask?: bigint;
}

export interface Edge {
  readonly block: Block;
  /** Out of 2^31. Undefined when unknown, in which case the edges share what is left. */
  readonly probability?: number;
}

/** What assembly needs in place of MIR's implicit operands and `IMPLICIT_DEF`. Each is a single register. */
export interface Exit {
  /** Read by code that the function lacks, such as its caller. */
  readonly handedOn: readonly PhysicalRegister[];
  /** These hold nothing here, even if a successor reads what another way leaves in them. */
  readonly empty: readonly PhysicalRegister[];
}

/** Leaves room for insertions that are whole numbers too, which take no memory of their own. */
const ORDER_GAP = 1024;
/** Well above the rounding error of the largest `order`. */
const LEAST_ORDER_GAP = 2 ** -16;

export class Block {
  first: Instruction | undefined = undefined;
  last: Instruction | undefined = undefined;
  liveIns: readonly LiveIn[] = [];
  /** Set these with `setEdges`, which keeps `predecessors` current. */
  edges: readonly Edge[] = [];
  readonly predecessors: Block[] = [];
  /** The `entry` of `bb.0.entry`. */
  label: string | undefined = undefined;
  /** What the header has in parentheses: `%ir-block.3`, `align 16`. */
  attributes: readonly string[] = [];
  span: Span | undefined = undefined;
  exit: Exit | undefined = undefined;

  constructor(
    readonly parent: MachineFunction,
    /** The N of `bb.N` as the user wrote it. A block that a pass adds has a higher one than any of those. */
    readonly number: number,
    /** The N that llc prints: it numbers blocks afresh as it reads them. Only whole files are printed with it. */
    public llcNumber: number,
  ) {}

  get name(): string {
    return `%bb.${this.number}`;
  }

  get successors(): Block[] {
    return this.edges.map((edge) => edge.block);
  }

  /** A copy, so it is safe to rewrite while walking it. */
  get instructions(): Instruction[] {
    const instructions: Instruction[] = [];
    for (let instruction = this.first; instruction; instruction = instruction.next) instructions.push(instruction);
    return instructions;
  }

  get firstNonPhi(): Instruction | undefined {
    let instruction = this.first;
    while (instruction?.isPhi) instruction = instruction.next;
    return instruction;
  }

  setEdges(edges: readonly Edge[]): void {
    const added = edges.map((edge) => edge.block);
    for (const { block } of this.edges) {
      const kept = added.indexOf(block);
      if (kept >= 0) added.splice(kept, 1);
      else block.predecessors.splice(block.predecessors.indexOf(this), 1);
    }
    for (const block of added) block.predecessors.push(this);
    this.edges = edges;
  }

  /** Whether `earlier` comes before `later`, both being in this block. */
  precedes(earlier: Instruction, later: Instruction): boolean {
    if (earlier.order === undefined) this.orderRunAround(earlier);
    if (later.order === undefined) this.orderRunAround(later);
    return earlier.order! < later.order!;
  }

  /** Splices in before `before`, or at the end. Use `MachineFunction.insert`, which also records uses. */
  link(instruction: Instruction, before: Instruction | undefined): void {
    const after = before ? before.previous : this.last;
    instruction.block = this;
    instruction.previous = after;
    instruction.next = before;
    if (after) after.next = instruction;
    else this.first = instruction;
    if (before) before.previous = instruction;
    else this.last = instruction;
    // Appending is how a block is read, and numbering it now saves a walk later.
    instruction.order = before ? undefined : orderAfter(after);
  }

  unlink(instruction: Instruction): void {
    const { previous, next } = instruction;
    if (previous) previous.next = next;
    else this.first = next;
    if (next) next.previous = previous;
    else this.last = previous;
    instruction.block = instruction.previous = instruction.next = undefined;
  }

  toString(): string {
    return this.name;
  }

  /** Numbers the instructions around this one that lack an `order`, or the whole block if no numbers are free there. */
  private orderRunAround(instruction: Instruction): void {
    let [start, end, count] = [instruction, instruction.next, 1];
    for (; start.previous && start.previous.order === undefined; count++) start = start.previous;
    for (; end && end.order === undefined; count++) end = end.next;
    let order = start.previous?.order ?? (end ? end.order! - (count + 1) * ORDER_GAP : 0);
    // Rewrites insert runs in order, so most of the gap is left for what follows.
    const share = end && start.previous ? (end.order! - order) / (count + 15) : ORDER_GAP;
    const isCrowded = share < LEAST_ORDER_GAP;
    const step = isCrowded ? ORDER_GAP : Math.floor(share) || share;
    if (isCrowded) [start, end, order] = [this.first!, undefined, 0];
    for (let each: Instruction | undefined = start; each !== end; each = each!.next) each!.order = order += step;
  }
}

function orderAfter(last: Instruction | undefined): number | undefined {
  if (!last) return 0;
  return last.order === undefined ? undefined : last.order + ORDER_GAP;
}
