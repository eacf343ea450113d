import type { SelectRule } from '../../context.ts';

export const memoryRules: readonly SelectRule[] = [];
