import type { LegalizeRule } from '../../context.ts';
import { addRules } from './add.ts';
import { bitCountRules } from './bit-count.ts';
import { bitwiseRules } from './bitwise.ts';
import { compareRules } from './compare.ts';
import { divideRules } from './divide.ts';
import { funnelRules } from './funnel.ts';
import { multiplyRules } from './multiply.ts';
import { pointerRules } from './pointer.ts';
import { resizeRules } from './resize.ts';
import { saturateRules } from './saturate.ts';
import { shiftRules } from './shift.ts';

export const integerRules: LegalizeRule[] = [
  ...addRules,
  ...multiplyRules,
  ...divideRules,
  ...saturateRules,
  ...shiftRules,
  ...funnelRules,
  ...bitCountRules,
  ...bitwiseRules,
  ...compareRules,
  ...resizeRules,
  ...pointerRules,
];
