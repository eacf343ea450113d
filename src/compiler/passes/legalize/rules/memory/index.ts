import type { LegalizeRule } from '../../context.ts';

export const memoryRules: LegalizeRule[] = [];
