import { largest } from '../../../analysis/bit-facts.ts';
import type { KnownBits } from '../../../analysis/bit-facts.ts';

/** The least and the greatest value that the known bits allow. */
export function boundsOf(known: KnownBits, isSigned: boolean): [bigint, bigint] {
  const { ones, zeros, width } = known;
  if (!isSigned) return [ones, largest(known)];
  const openSign = (1n << BigInt(width - 1)) & ~(ones | zeros);
  return [BigInt.asIntN(width, ones | openSign), BigInt.asIntN(width, largest(known) & ~openSign)];
}

/** The outcome of a compare, if the known bits settle it. */
export function knownOutcome(predicate: string, left: KnownBits, right: KnownBits): boolean | undefined {
  const [[leftLeast, leftMost], [rightLeast, rightMost]] = [left, right].map((each) =>
    boundsOf(each, predicate[0] === 's'),
  );
  if (predicate.length === 2) {
    if ((left.ones & right.zeros) | (left.zeros & right.ones)) return predicate === 'ne';
    return leftLeast === leftMost && rightLeast === rightMost ? predicate === 'eq' : undefined;
  }
  const relation = predicate.slice(1);
  if (relation === 'lt' || relation === 'ge')
    return leftMost < rightLeast ? relation === 'lt' : leftLeast >= rightMost ? relation === 'ge' : undefined;
  return leftLeast > rightMost ? relation === 'gt' : leftMost <= rightLeast ? relation === 'le' : undefined;
}
