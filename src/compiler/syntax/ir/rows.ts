/** A function's first line, a label or an instruction, with the names and numbers that the source has. */
export interface IrRow {
  readonly id: number;
  readonly text: string;
  /** Of the source. */
  readonly line: number;
}
