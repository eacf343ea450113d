import type { IrDefinition } from '../ir/definition.ts';
import type { FunctionProperties } from '../mir/function-info.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { Operation } from '../mir/names.ts';
import type { Subtarget } from '../target/subtarget.ts';
import type { PassFailure } from './failures.ts';
import type { Tracer } from './trace.ts';

/** How many vector registers a function and all that it calls use. Undefined unless that is certain. */
export type CalleeVectors = (name: string) => Readonly<Record<'vgpr' | 'agpr', number>> | undefined;

export interface PassInput {
  readonly fn: MachineFunction;
  readonly target: Subtarget;
  readonly tracer: Tracer;
  readonly calleeVectors?: CalleeVectors;
}

/** As a rule's opcode, stands for every instruction. */
export const ANY_OPCODE = '*';

/** What the coverage table and the fixture test know of a rule. */
export interface RuleSummary {
  readonly id: string;
  /** Opcodes and intrinsic names. Empty for a step of an algorithm, such as removing dead code. */
  readonly opcodes: readonly (Operation | typeof ANY_OPCODE)[];
}

export interface Pass {
  /** As `-run-pass` spells it. */
  readonly name: string;
  /** Everything that may appear as `rule` in its trace. */
  readonly rules: readonly RuleSummary[];
  /**
   * Transforms the function and sets its properties, or throws a `PassFailure`.
   * It must be deterministic and keep no state between runs: explanations replay it.
   */
  run(input: PassInput): void;
}

/** Looks at what a later pass made of the function, and gives the failure to report, if any. */
export type Review = (
  fn: MachineFunction,
  outcome: { readonly failure: PassFailure | undefined; readonly sets: keyof FunctionProperties | undefined },
) => PassFailure | undefined;

/** Changes a function of LLVM IR in place. Where it relies on what later passes do, it returns a review of them. */
export interface IrPass extends Omit<Pass, 'run'> {
  transform(input: Omit<PassInput, 'fn'> & { readonly definition: IrDefinition }): Review | undefined;
}
