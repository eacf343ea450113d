import type { SelectRule } from '../context.ts';
import { floatRules } from './float/index.ts';
import { intrinsicRules } from './intrinsics/index.ts';
import { memoryRules } from './memory/index.ts';

/** In order of priority. */
export const selectionRules: readonly SelectRule[] = [...memoryRules, ...floatRules, ...intrinsicRules];
