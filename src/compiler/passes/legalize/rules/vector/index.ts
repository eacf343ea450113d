import type { LegalizeRule } from '../../context.ts';
import { bitRangeRules } from './bit-range.ts';
import { buildRules } from './build.ts';
import { elementRules } from './element.ts';
import { mergeRules } from './merge.ts';
import { reduceRules } from './reduce.ts';

export const vectorRules: LegalizeRule[] = [
  ...mergeRules,
  ...buildRules,
  ...bitRangeRules,
  ...elementRules,
  ...reduceRules,
];
