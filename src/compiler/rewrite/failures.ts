import type { Instruction, Span } from '../mir/instruction.ts';
import type { Candidate } from './explanation.ts';

/** Ends a pass early. The driver fills in the instruction and the candidates when a rule throws one. */
export abstract class PassFailure extends Error {
  candidates: readonly Candidate[] = [];
  /** Of the LLVM IR that it is about, where no instruction of MIR is. */
  span: Span | undefined = undefined;

  constructor(
    message: string,
    public instruction?: Instruction,
  ) {
    super(message);
  }
}

/** LLVM is known to give up here and set `failedISel`. The message is a sentence that says why. */
export class Rejection extends PassFailure {}

/** llc is known to stop with an error here, whatever `-global-isel-abort` says. The message is a sentence. */
export class FatalError extends PassFailure {}

/** We do not know what LLVM does. The message is a noun phrase: "G_FREM on vectors". */
export class NotModelled extends PassFailure {}

/** Our allocator finds no way to keep to a budget. Nothing is known of what llc would do. The message is a clause. */
export class BudgetNotMet extends NotModelled {}
