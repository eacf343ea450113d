import type { Instruction } from '../mir/instruction.ts';
import { Matcher } from './matcher.ts';
import type { Found } from './matcher.ts';
import { describePattern, operationsOf } from './patterns.ts';
import type { Pattern } from './patterns.ts';
import { failingGuard } from './rule.ts';
import type { Rule, RuleBody, RuleContext } from './rule.ts';

export type PatternRule<Context extends RuleContext, Captures> = {
  /** Where it fits in several ways, the first that passes the guards is taken. */
  readonly pattern: Pattern<Captures>;
} & RuleBody<Context, Found<NoInfer<Captures>>>;

/** Each infers what its rule matches, and then hides that type. `Fields` are those that a pass adds to its rules. */
export interface RuleMakers<Context extends RuleContext, Fields> {
  rule<Match = Instruction>(rule: Rule<Context, Match> & Fields): Rule<Context> & Fields;
  patternRule<Captures>(rule: PatternRule<Context, Captures> & Fields): Rule<Context> & Fields;
}

export function ruleMakers<Context extends RuleContext, Fields = unknown>(): RuleMakers<Context, Fields> {
  return {
    rule: (rule) => rule as Rule<Context> & Fields,
    patternRule: (rule) => fromPattern(rule) as Rule<Context> & Fields,
  };
}

function fromPattern<Context extends RuleContext, Captures>(
  rule: PatternRule<Context, Captures>,
): Rule<Context, Found<Captures>> {
  const { pattern, guards } = rule;
  const matcher = new Matcher(pattern);
  const find = (root: Instruction, context: Context): Found<Captures> | undefined =>
    matcher.find(root, context.target, guards && ((found) => !failingGuard(guards, root, context, found)));
  return {
    ...rule,
    opcodes: operationsOf(pattern),
    get shape() {
      return `the shape ${describePattern(pattern)}`;
    },
    match: (root, context) => (matcher.mayFit(root) ? find(root, context) : undefined),
    allows: (operation, origins) => matcher.allows(operation, origins),
    mismatch: (root, { target }) => matcher.mismatch(root, target),
  };
}
