import type { LegalizeRule } from '../../context.ts';

export const intrinsicRules: LegalizeRule[] = [];
