// One function, in whichever language a stage leaves it.
import { cloneFunction } from '../mir/clone.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { IrRow } from '../syntax/ir/rows.ts';
import type { IrDefinition } from '../ir/definition.ts';

export interface MirCode {
  readonly language: 'mir';
  readonly fn: MachineFunction;
}

export interface IrCode {
  readonly language: 'ir';
  /** Absent in a log, whose IR is only shown. */
  readonly definition?: IrDefinition;
  readonly rows: readonly IrRow[];
}

/** Each language numbers its instructions from 0, so an id means nothing in code of another language. */
export type Code = MirCode | IrCode;

export type Language = Code['language'];

export function mirOf(code: Code | undefined): MachineFunction | undefined {
  return code?.language === 'mir' ? code.fn : undefined;
}

/** Code that passes may change, while the original stays. No pass changes LLVM IR. */
export function copyOf<Kind extends Code>(code: Kind): Kind {
  return code.language === 'mir' ? { ...code, fn: cloneFunction(code.fn) } : code;
}
