import { Builder } from '../../rewrite/builder.ts';
import type { Pass } from '../../rewrite/pass.ts';
import { RuleSet } from '../../rewrite/rule-set.ts';
import { AgprRoutes } from './agpr-routes.ts';
import { copyRules } from './rules/copies.ts';
import { indirectRules } from './rules/indirect.ts';
import { moveRules } from './rules/moves.ts';
import { standInRules } from './rules/stand-ins.ts';

const rules = new RuleSet([...copyRules, ...moveRules, ...indirectRules, ...standInRules]);
const PSEUDOS = new Set(rules.rules.flatMap(({ opcodes }) => opcodes));

/** Turns the pseudo instructions that outlive register allocation into real ones, from first to last. */
export const expandPseudos: Pass = {
  name: 'postrapseudos',
  rules: rules.rules,
  run(input): void {
    const build = new Builder(input);
    for (const block of input.fn.blocks) {
      const context = { ...input, build, routes: new AgprRoutes(block, input.target) };
      for (const instruction of block.instructions) {
        const isInBundle = instruction.isBundledWithPrevious;
        if (PSEUDOS.has(instruction.opcode) && !isInBundle) rules.apply(instruction, context);
      }
    }
  },
};
