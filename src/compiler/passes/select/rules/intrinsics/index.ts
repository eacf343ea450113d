import type { SelectRule } from '../../context.ts';

export const intrinsicRules: readonly SelectRule[] = [];
