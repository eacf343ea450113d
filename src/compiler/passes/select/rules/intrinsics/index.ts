import type { SelectRule } from '../../context.ts';
import { noFormRule, operationsOf } from '../forms.ts';
import { arithmeticIntrinsicRules } from './arithmetic.ts';
import { dataShareRules } from './data-share.ts';
import { imageRule, imageStatusRule } from './images.ts';
import { laneRules, READ_LANE_FORMS } from './lanes.ts';
import { maskRules } from './masks.ts';
import { matrixRules } from './matrices.ts';
import { programControlRules } from './program-control.ts';
import { reductionRules } from './reductions.ts';

export const intrinsicRules: readonly SelectRule[] = [
  ...arithmeticIntrinsicRules,
  ...laneRules,
  ...maskRules,
  ...programControlRules,
  ...dataShareRules,
  ...reductionRules,
  ...matrixRules,
  imageStatusRule,
  imageRule,
  noFormRule('intrinsic.unsupported', operationsOf(READ_LANE_FORMS)),
];
