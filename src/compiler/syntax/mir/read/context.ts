import type { MachineFunction } from '../../../mir/function.ts';
import type { MemoryOperand } from '../../../mir/memory.ts';
import type { Operand } from '../../../mir/operands.ts';
import type { Subtarget } from '../../../target/subtarget.ts';
import type { Diagnostic } from '../../diagnostics.ts';
import type { BlockTable } from './blocks.ts';
import type { IrNames } from './ir-names.ts';
import type { Scanner } from './scanner.ts';
import type { StackTable } from './stack.ts';
import type { RegisterTable } from './virtual-registers.ts';

/** Says how something was read. Of the notes on one `topic`, only the first in a text is kept. */
export type Note = (topic: string, note: Omit<Diagnostic, 'severity'>) => void;

/** What the parts of the reader share while they read one body. */
export interface BodyContext {
  readonly scanner: Scanner;
  readonly target: Subtarget;
  readonly fn: MachineFunction;
  readonly registers: RegisterTable;
  readonly blocks: BlockTable;
  readonly stack: Pick<StackTable, 'read'>;
  readonly names: Pick<IrNames, 'value' | 'block'>;
  readonly note: Note;
  /** Room for the operands of the instruction being read, which then gets a list of the exact size. */
  readonly pending: Operand[];
  /** Memory operands by their text, where that runs to the end of a line. A few spellings serve a whole body. */
  readonly accesses: Map<string, readonly MemoryOperand[]>;
}

/** The text is good MIR, but needs something that this engine lacks. */
export class Unmodelled extends Error {}
