import type { LegalizeRule } from '../../context.ts';
import { arithmeticRules } from './arithmetic.ts';
import { classRules } from './classes.ts';
import { divisionRules } from './division.ts';
import { exponentialRules } from './exponentials.ts';
import { exponentRules } from './exponents.ts';
import { extremeRules } from './extremes.ts';
import { integerConversionRules } from './integer-conversions.ts';
import { logarithmRules } from './logarithms.ts';
import { precisionRules } from './precision.ts';
import { rootRules } from './roots.ts';
import { roundingRules } from './rounding.ts';
import { trigonometryRules } from './trigonometry.ts';

export const floatRules: LegalizeRule[] = [
  ...arithmeticRules,
  ...classRules,
  ...divisionRules,
  ...exponentialRules,
  ...exponentRules,
  ...extremeRules,
  ...integerConversionRules,
  ...logarithmRules,
  ...precisionRules,
  ...rootRules,
  ...roundingRules,
  ...trigonometryRules,
];
