import type { Span } from '../../mir/instruction.ts';

/** A function's first line, a label or an instruction, with the names and numbers that the source has. */
export interface IrRow {
  readonly id: number;
  readonly text: string;
  /** Of the source. */
  readonly line: number;
  /** The very object that is the `origin` of the rewrites which translate it. */
  readonly span?: Span;
}

export interface IrBlockRows {
  readonly name: string;
  /** Its label, or the function's first line if it has none. */
  readonly firstRow: number;
  readonly lastRow: number;
  /** Places in the list of blocks. */
  readonly successors: readonly number[];
  readonly hasDivergentBranch: boolean;
}
