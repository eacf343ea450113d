import type { SelectRule } from '../../context.ts';
import { addFoldRules } from './add-folds.ts';
import { maskRules } from './bit-fields.ts';
import { bitOrderRules } from './bit-order.ts';
import { carryRules } from './carry.ts';
import { conditionRules } from './conditions.ts';
import { dotProductRules } from './dot-products.ts';
import { freeZeroRules } from './free-zeros.ts';
import { logicRules } from './logic.ts';
import { operationRules } from './operations.ts';
import { orderingRules } from './ordering.ts';
import { pointerRules } from './pointers.ts';
import { shiftRules } from './shifts.ts';
import { truthTableRules } from './truth-table.ts';

/** Folds come before the plain forms that they outrank. */
export const integerRules: readonly SelectRule[] = [
  ...truthTableRules,
  ...dotProductRules,
  ...maskRules,
  ...addFoldRules,
  ...orderingRules,
  ...logicRules,
  ...shiftRules,
  ...operationRules,
  ...freeZeroRules,
  ...bitOrderRules,
  ...carryRules,
  ...pointerRules,
  ...conditionRules,
];
