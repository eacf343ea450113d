// The plain data that a timeline gives, and that views hand on as it is.
import type { Candidate } from '../rewrite/explanation.ts';
import type { OutlineChange } from '../rewrite/trace.ts';

/** Ancestry across a stage, by instruction ids. In one language, an instruction keeps its id for as long as it exists. */
export interface Link {
  /** Undefined for an instruction made from nothing. */
  readonly before: number | undefined;
  /** Undefined for an instruction that left nothing behind. */
  readonly after: number | undefined;
  /** `folded`: the earlier instruction was looked at by the rewrite, and then erased as dead. */
  readonly kind: 'same' | 'changed' | 'rewritten' | 'folded' | 'added' | 'removed';
  /** The `step` of the rewrite that best explains it, for `explain`. */
  readonly step: number | undefined;
}

export interface Stop {
  readonly kind: 'rejected' | 'not modelled';
  readonly message: string;
  /** The instruction at which the stage stopped: its id, its text, and the source line that it comes from. */
  readonly instruction?: number;
  readonly text?: string;
  readonly line?: number;
  readonly candidates: readonly Candidate[];
  /** llc stops with an error here, whatever `-global-isel-abort` says. */
  readonly isFatal?: boolean;
  /** What is not modelled is only how to fit the code into its register budget. */
  readonly isOverBudget?: boolean;
}

export interface RewriteView {
  readonly rule: string;
  readonly why: string;
  /** The text of the rewrite's root as the rule saw it. */
  readonly root: string | undefined;
}

export interface ExplanationView extends RewriteView {
  /** What it changed besides instructions. */
  readonly outline: readonly OutlineChange[];
  readonly candidates: readonly Candidate[];
}
