import type { SelectRule } from '../context.ts';
import { controlRules } from './control/flow.ts';
import { stackRules } from './control/stack.ts';
import { dataRules, packedConstantRules } from './data/index.ts';
import { floatRules } from './float/index.ts';
import { integerRules } from './integer/index.ts';
import { intrinsicRules } from './intrinsics/index.ts';
import { memoryRules } from './memory/index.ts';
import { rejectionRules } from './rejections.ts';

/** In order of priority. */
export const selectionRules: readonly SelectRule[] = [
  ...packedConstantRules,
  ...memoryRules,
  ...floatRules,
  ...integerRules,
  ...dataRules,
  ...controlRules,
  ...stackRules,
  ...intrinsicRules,
  ...rejectionRules,
];
