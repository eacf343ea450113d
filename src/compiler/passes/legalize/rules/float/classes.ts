import { S1, S16, S32, S64 } from '../../../../mir/types.ts';
import { both, either, has16Bit, oneOf } from '../../conditions.ts';
import type { LegalizeRule } from '../../context.ts';
import { legal, scalarize } from '../../rows.ts';
import { table } from '../../table.ts';

/** Bits of the mask of G_IS_FPCLASS. */
export const FloatClass = { zero: 0x60, positiveInfinity: 0x200 } as const;

export const classRules: LegalizeRule[] = table({
  family: 'float.class',
  opcodes: ['G_IS_FPCLASS'],
  rows: [legal(oneOf(0, S1), either(oneOf(1, S32, S64), both(oneOf(1, S16), has16Bit))), scalarize(0)],
});
