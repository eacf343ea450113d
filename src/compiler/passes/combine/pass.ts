import type { Pass } from '../../rewrite/pass.ts';
import { RuleSet } from '../../rewrite/rule-set.ts';
import { CombineBuilder } from './builder.ts';
import { Combiner, DEAD_CODE } from './combiner.ts';
import type { CombineContext, CombineRule, Legality } from './context.ts';
import { rulesOf } from './order.ts';
import type { Turn } from './order.ts';

export function combiner(name: string, turn: Turn, legality: Legality): Pass {
  const rules = rulesOf(turn);
  const ruleSet = new RuleSet<CombineContext, CombineRule>(rules);
  const isBeforeLegalizer = turn === 1;
  return {
    name,
    rules: [...rules, DEAD_CODE],
    run(input): void {
      const { fn, target, tracer } = input;
      const build = new CombineBuilder(input, isBeforeLegalizer);
      new Combiner(ruleSet, { fn, target, tracer, build, isBeforeLegalizer, legality }).run();
    },
  };
}
