import { GENERIC_ACCESSES } from './accesses.ts';
import { ADDRESSES } from './addresses.ts';
import { BLOCKS_OF_MEMORY } from './blocks-of-memory.ts';
import { MASK_STEERING } from './branches.ts';
import { bufferMeaning } from './buffers.ts';
import { CROSS_LANE } from './cross-lane.ts';
import { GENERIC_ARITHMETIC } from './generic-arithmetic.ts';
import { imageMeaning } from './images.ts';
import { indirectMeaning } from './indirect.ts';
import type { Meaning } from './meaning.ts';
import { hintMeaning, MOVES } from './moves.ts';
import { scalarMeaning } from './scalar-unit.ts';
import { accessMeaning } from './selected-accesses.ts';
import { spillMeaning } from './spills.ts';
import { TARGET_OPERATIONS } from './target-operations.ts';
import { vectorMeaning } from './vector-unit.ts';
import { reductionMeaning, WHOLE_WAVE_CODE } from './whole-wave.ts';

const meanings = new Map(
  Object.entries({
    ...GENERIC_ARITHMETIC,
    ...GENERIC_ACCESSES,
    ...ADDRESSES,
    ...BLOCKS_OF_MEMORY,
    ...MOVES,
    ...MASK_STEERING,
    ...CROSS_LANE,
    ...WHOLE_WAVE_CODE,
    ...TARGET_OPERATIONS,
  }),
);

/** Machine opcodes come in families, whose meaning is worked out from the name. */
const FAMILIES = [
  hintMeaning,
  spillMeaning,
  reductionMeaning,
  indirectMeaning,
  accessMeaning,
  bufferMeaning,
  imageMeaning,
  scalarMeaning,
  vectorMeaning,
];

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
