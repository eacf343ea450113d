import type { LegalizeRule } from '../../context.ts';

export const vectorRules: LegalizeRule[] = [];
