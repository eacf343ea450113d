import { NotModelled } from '../../rewrite/failures.ts';
import type { Pass, RuleSummary } from '../../rewrite/pass.ts';
import type { IrDefinition } from '../../syntax/ir/tree.ts';

export const TRANSLATE_RULES: RuleSummary[] = [];

export function translate(definition: IrDefinition): Pass {
  return {
    name: 'irtranslator',
    rules: TRANSLATE_RULES,
    run(): void {
      throw new NotModelled(definition.notModelled ?? 'LLVM IR');
    },
  };
}
