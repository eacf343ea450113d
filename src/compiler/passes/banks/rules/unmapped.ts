import type { Rule } from '../../../rewrite/rule.ts';
import { generic } from '../bank-rule.ts';
import { UNMAPPED_INTRINSICS } from './intrinsics.ts';

const ALWAYS_LOWERED = generic(`SDIV UDIV`);

export const unmappedRules: Rule[] = [
  {
    id: 'banks.unmapped',
    opcodes: [...ALWAYS_LOWERED, ...UNMAPPED_INTRINSICS],
    reject: (_match, _context, root) =>
      `This pass knows no banks for ${root.operation}: it expects an earlier pass, such as the legalizer, to replace it.`,
  },
];
