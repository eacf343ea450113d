import { ruleMaker } from '../../rewrite/rule.ts';
import type { Guard, Rule, RuleContext } from '../../rewrite/rule.ts';
import type { SelectBuilder } from './builder.ts';

export interface SelectContext extends RuleContext {
  readonly build: SelectBuilder;
}

export type SelectRule = Rule<SelectContext>;
export type SelectGuard<Match = unknown> = Guard<Match, SelectContext>;

export const rule = ruleMaker<SelectContext>();
