// Conditions and rows about how a type sits in a register tuple.
import { typesThat } from '../../../../mir/type-tests.ts';
import { S16, S32, vector } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import { typeInContext, typeIs } from '../../conditions.ts';
import type { Condition } from '../../conditions.ts';
import { isClassType, isRegisterType, TUPLE_DWORDS } from '../../register-types.ts';
import { pad, piecesUpTo, variant } from '../../rows.ts';
import type { Row, Rows } from '../../table.ts';

export const fitsClass = (index: number): Condition =>
  typeInContext(index, 'the type of a register class', (type, { target }) => isClassType(type, target.usesRealTrue16));

export const fillsRegisters = (index: number): Condition =>
  typeInContext(
    index,
    'a whole number of registers',
    (type, { target }) => isRegisterType(type) || (target.usesRealTrue16 && type === S16),
  );

export const hasTupleSize = ({ bits }: LowLevelType): boolean => TUPLE_DWORDS.includes(bits / 32);

export function padToTuple(index: number): Row {
  const isBetweenSizes = typeIs(
    index,
    typesThat('between the sizes of two tuples', (type) => isRegisterType(type) && !hasTupleSize(type)),
  );
  const nextTuple = ({ bits, element }: LowLevelType): LowLevelType =>
    element.withLength(
      TUPLE_DWORDS.map((dwords) => (32 * dwords) / element.bits).find(
        (length) => length * element.bits > bits && Number.isInteger(length),
      )!,
    );
  return variant('to-tuple', pad(index, nextTuple, isBetweenSizes));
}

/** For a vector of dwords that has no class of its own. */
export const dwordVectorLengths: Rows = [
  pad(
    0,
    vector(16, S32),
    typeIs(
      0,
      typesThat('a vector of under 16 s32', (type) => type.isVector && type.element === S32 && type.length < 16),
    ),
  ),
  piecesUpTo(0, vector(32, S32)),
];
