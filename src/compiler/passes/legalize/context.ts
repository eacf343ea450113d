import type { OpcodeName } from '../../mir/names.ts';
import type { LowLevelType } from '../../mir/types.ts';
import type { CseBuilder } from '../../rewrite/cse-builder.ts';
import { ruleMakers } from '../../rewrite/rule-makers.ts';
import type { Rule, RuleContext } from '../../rewrite/rule.ts';

export type Action = 'legal' | 'widen' | 'narrow' | 'split' | 'pad' | 'bitcast' | 'lower' | 'unsupported';

/** What a table says is to be done, and to the type with which index. */
export interface Verdict {
  readonly action: Action;
  readonly index?: number;
}

export interface LegalizeContext extends RuleContext {
  readonly build: CseBuilder;
  /** What the tables would do with an instruction that has these types. */
  verdictOn(opcode: OpcodeName, ...types: LowLevelType[]): Verdict;
}

export type LegalizeRule = Rule<LegalizeContext>;

export const { rule } = ruleMakers<LegalizeContext>();
