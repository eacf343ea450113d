// One function, in whichever language a stage leaves it.
import { cloneFunction } from '../mir/clone.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { Span } from '../mir/instruction.ts';
import type { Review } from '../rewrite/pass.ts';
import type { IrBlockRows, IrRow } from '../syntax/ir/rows.ts';
import type { IrDefinition } from '../ir/definition.ts';

interface Reviewed {
  /** Left by an earlier pass, and run after each later one. */
  review?: Review;
}

export interface MirCode extends Reviewed {
  readonly language: 'mir';
  readonly fn: MachineFunction;
}

export interface IrCode extends Reviewed {
  readonly language: 'ir';
  /** Absent in a log, whose IR is only shown. */
  readonly definition?: IrDefinition;
  readonly rows: readonly IrRow[];
  readonly blocks?: readonly IrBlockRows[];
}

/** Each language numbers its instructions from 0, so an id means nothing in code of another language. */
export type Code = MirCode | IrCode;

export type Language = Code['language'];

export function mirOf(code: Code | undefined): MachineFunction | undefined {
  return code?.language === 'mir' ? code.fn : undefined;
}

/** What has an id: instructions, or rows of LLVM IR. */
export function partsOf(code: Code): readonly { readonly id: number; readonly span?: Span }[] {
  return code.language === 'ir' ? code.rows : code.fn.instructions;
}

/** Code that passes may change, while the original stays. The runner itself copies LLVM IR. */
export function copyOf<Kind extends Code>(code: Kind): Kind {
  return code.language === 'mir' ? { ...code, fn: cloneFunction(code.fn) } : code;
}
