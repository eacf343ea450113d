import { ruleMakers } from '../../rewrite/rule-makers.ts';
import type { Guard, Rule, RuleContext } from '../../rewrite/rule.ts';
import type { SelectBuilder } from './builder.ts';

export interface SelectContext extends RuleContext {
  readonly build: SelectBuilder;
}

export interface SelectFields {
  /**
   * What LLVM does with `killed` on a source of the root. With `stays on data`, the address is taken apart and loses it.
   * Left out, it depends on more than the rule, and such input is not modelled.
   */
  readonly killed?: 'handed on' | 'stays on data' | 'left alone';
}

export type SelectRule = Rule<SelectContext> & SelectFields;
export type SelectGuard<Match = unknown> = Guard<Match, SelectContext>;

export const { rule, patternRule } = ruleMakers<SelectContext, SelectFields>();
