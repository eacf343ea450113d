import type { SelectRule } from '../../context.ts';

export const floatRules: readonly SelectRule[] = [];
