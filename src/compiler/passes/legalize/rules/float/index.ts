import type { LegalizeRule } from '../../context.ts';

export const floatRules: LegalizeRule[] = [];
