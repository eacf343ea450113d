import { accessMeaning, GENERIC_ACCESSES } from './accesses.ts';
import { MASK_STEERING } from './branches.ts';
import { CROSS_LANE } from './cross-lane.ts';
import { GENERIC_ARITHMETIC } from './generic-arithmetic.ts';
import { imageMeaning } from './images.ts';
import { indirectMeaning } from './indirect.ts';
import type { Meaning } from './meaning.ts';
import { MOVES } from './moves.ts';
import { scalarMeaning } from './scalar-unit.ts';
import { TARGET_OPERATIONS } from './target-operations.ts';
import { vectorMeaning } from './vector-unit.ts';

const meanings = new Map(
  Object.entries({
    ...GENERIC_ARITHMETIC,
    ...GENERIC_ACCESSES,
    ...MOVES,
    ...MASK_STEERING,
    ...CROSS_LANE,
    ...TARGET_OPERATIONS,
  }),
);

/** Machine opcodes come in families, whose meaning is worked out from the name. */
const FAMILIES = [indirectMeaning, accessMeaning, imageMeaning, scalarMeaning, vectorMeaning];

/** By opcode or intrinsic. Undefined for branches, returns and phis, and for what is not modelled. */
export function meaningOf(operation: string): Meaning | undefined {
  if (!meanings.has(operation)) {
    meanings.set(
      operation,
      FAMILIES.reduce<Meaning | undefined>((found, family) => found ?? family(operation), undefined),
    );
  }
  return meanings.get(operation);
}
