import type { Operation } from '../../../../mir/names.ts';
import type { SelectRule } from '../../context.ts';
import { noFormRule, operationsOf } from '../forms.ts';
import { arithmeticRules } from './arithmetic.ts';
import { canonicalizeRules } from './canonicalize.ts';
import { compareRules } from './compare.ts';
import { conversionRules } from './conversions.ts';
import { idiomRules } from './idioms.ts';
import { minMaxRules } from './min-max.ts';
import { mixedPrecisionRules } from './mixed.ts';
import { SCALAR_FORMS, VECTOR_FORMS } from './operations.ts';
import { signRules } from './sign.ts';

const FULLY_MODELLED: readonly Operation[] = [
  ...operationsOf([...VECTOR_FORMS, ...SCALAR_FORMS]),
  'G_FNEG',
  'G_FABS',
  'G_FCMP',
  'G_FCANONICALIZE',
  'G_AMDGPU_CLAMP',
  'G_IS_FPCLASS',
  'G_FPOW',
  'llvm.amdgcn.class',
];

export const floatRules: readonly SelectRule[] = [
  ...mixedPrecisionRules,
  ...minMaxRules,
  ...canonicalizeRules,
  ...idiomRules,
  ...conversionRules,
  ...arithmeticRules,
  ...signRules,
  ...compareRules,
  noFormRule('float.unsupported', FULLY_MODELLED),
];
