import type { LegalizeRule } from '../../context.ts';

export const integerRules: LegalizeRule[] = [];
