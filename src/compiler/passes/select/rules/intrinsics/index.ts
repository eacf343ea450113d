import type { SelectRule } from '../../context.ts';
import { noFormRule, operationsOf } from '../forms.ts';
import { arithmeticIntrinsicRules } from './arithmetic.ts';
import { byteFloatRules } from './byte-floats.ts';
import { halfDotRules } from './half-dot.ts';
import { interpolationRules } from './interpolation.ts';
import { ldsUnitRules } from './lds-unit.ts';
import { dataShareRules } from './data-share.ts';
import { imageRule, imageStatusRule } from './images.ts';
import { laneRules, READ_LANE_FORMS } from './lanes.ts';
import { maskRules } from './masks.ts';
import { matrixRules } from './matrices.ts';
import { programControlRules } from './program-control.ts';
import { reductionRules } from './reductions.ts';
import { waveMatrixRules } from './wave-matrices.ts';

export const intrinsicRules: readonly SelectRule[] = [
  ...arithmeticIntrinsicRules,
  ...laneRules,
  ...maskRules,
  ...programControlRules,
  ...dataShareRules,
  ...reductionRules,
  ...byteFloatRules,
  ...halfDotRules,
  ...interpolationRules,
  ...ldsUnitRules,
  ...matrixRules,
  ...waveMatrixRules,
  imageStatusRule,
  imageRule,
  noFormRule('intrinsic.unsupported', operationsOf(READ_LANE_FORMS)),
];
