// The rows that tables are made of. `index` is a type index, as in `Query.types`.
import { powerOfTwoAtLeast, roundUp } from '../../mir/rounding.ts';
import { typesThat } from '../../mir/type-tests.ts';
import { LowLevelType, scalar } from '../../mir/types.ts';
import { isPowerOfTwo, isSmallOddVector, isVector, narrowerThan, typeIs, widerThan } from './conditions.ts';
import type { Condition, Query } from './conditions.ts';
import { flatten } from './table.ts';
import type { Expansion, RetypeAction, Row, Rows, Way } from './table.ts';

/** A fixed type, or one worked out from the type that is to change. */
type NewType = LowLevelType | ((type: LowLevelType, query: Query) => LowLevelType);
type RetypingRow = Extract<Row, { action: RetypeAction }>;
type RowMaker = (index: number, to: NewType, ...conditions: Condition[]) => RetypingRow;

/** As a part of a rule's id: s32, p1, v2s16. */
const wordFor = (type: LowLevelType): string => (type.isVector ? `v${type.length}${type.element}` : type.text);

const towards = (index: number, goal: string): string => `${index === 0 ? '' : 'second-'}to-${goal}`;

/** Tells a row from others of its table that do the same. */
export const variant = (name: string, row: Row): Row => ({ ...row, variant: name });

const retyping =
  (action: RetypeAction): RowMaker =>
  (index, to, ...conditions) => ({
    action,
    index,
    conditions,
    variant: to instanceof LowLevelType ? towards(index, wordFor(to)) : undefined,
    to: (query) => (to instanceof LowLevelType ? to : to(query.types[index], query)),
  });

export const widen = retyping('widen');
export const narrow = retyping('narrow');
/** To fewer elements. */
export const split = retyping('split');
/** To more elements. */
export const pad = retyping('pad');
export const bitcast = retyping('bitcast');

export const legal = (...conditions: Condition[]): Row => ({ action: 'legal', conditions });
export const legalFor = (...types: LowLevelType[]): Row =>
  variant(types.map(wordFor).join('-'), legal(typeIs(0, ...types)));
export const unsupported = (...conditions: Condition[]): Row => ({ action: 'unsupported', conditions });

/** Replaces the instruction by others. `name` ends the rule's id, and `how` completes "G_ABS …". */
export function lower(name: string, how: string, expand: Expansion, ...conditions: Condition[]): Row {
  return { action: 'lower', name, how, expand, conditions };
}

/** A row that changes a type in its own way, if these further conditions hold. */
export function inItsWay(name: string, row: RetypingRow, way: Way, ...conditions: Condition[]): Row {
  return { ...row, way, variant: name, conditions: [...row.conditions, ...conditions] };
}

/** Rows that count only under a condition. */
export function when(condition: Condition, ...rows: Rows[]): Row[] {
  return flatten(rows).map((row) => ({ ...row, conditions: [condition, ...row.conditions] }));
}

export const atLeast = (index: number, type: LowLevelType): Row => widen(index, type, narrowerThan(index, type.bits));
export const atMost = (index: number, type: LowLevelType): RetypingRow =>
  narrow(index, type, widerThan(index, type.bits));

export function clamp(index: number, least: LowLevelType, most: LowLevelType): Row[] {
  return [atLeast(index, least), atMost(index, most)];
}

/** Widens a scalar whose size is no power of two to one that is, of `leastBits` or more. */
export function toPowerOfTwo(index: number, leastBits = 0): Row {
  const isIrregular = typeIs(
    index,
    typesThat('a scalar whose size is no power of two', (type) => type.isScalar && !isPowerOfTwo(type.bits)),
  );
  const row = widen(index, (type) => scalar(Math.max(powerOfTwoAtLeast(type.bits), leastBits)), isIrregular);
  return variant(towards(index, 'power-of-two'), row);
}

export function toMultipleOf(index: number, bits: number): Row {
  const isIrregular = typeIs(
    index,
    typesThat(`a scalar whose size is no multiple of ${bits}`, (type) => type.isScalar && type.bits % bits !== 0),
  );
  return variant(
    towards(index, `multiple-of-${bits}`),
    widen(index, (type) => scalar(roundUp(type.bits, bits)), isIrregular),
  );
}

export const scalarize = (index: number): Row =>
  variant(
    towards(index, 'elements'),
    split(index, (type) => type.element, isVector(index)),
  );

export const padSmallOddVector = (index: number): Row =>
  variant(
    towards(index, 'even-length'),
    pad(index, (type) => type.withLength(type.length + 1), isSmallOddVector(index)),
  );

/** Splits a longer vector of `piece`'s elements; what is left over makes a shorter piece. */
export function piecesUpTo(index: number, piece: LowLevelType): RetypingRow {
  const isLonger = typeIs(
    index,
    typesThat(
      `a vector of more than ${piece.length} ${piece.element}`,
      (type) => type.element === piece.element && type.length > piece.length,
    ),
  );
  return split(index, piece, isLonger);
}

/** Like `piecesUpTo`, but pads first, so that nothing is left over. */
export function piecesOfExactly(index: number, piece: LowLevelType): Row[] {
  const isUneven = typeIs(
    index,
    typesThat(
      `a vector of ${piece.element} that does not divide into ${piece}`,
      (type) => type.isVector && type.element === piece.element && type.length % piece.length !== 0,
    ),
  );
  return [
    variant(
      towards(index, `multiple-of-${wordFor(piece)}`),
      pad(index, (type) => type.withLength(roundUp(type.length, piece.length)), isUneven),
    ),
    piecesUpTo(index, piece),
  ];
}

/** Like `atLeast`, and also for the elements of a vector. */
export function elementsAtLeast(index: number, element: LowLevelType): Row {
  const isNarrower = typeIs(
    index,
    typesThat(`made of values of under ${element.bits} bits`, (type) => type.element.bits < element.bits),
  );
  return variant(
    towards(index, `${element}-elements`),
    widen(index, (type) => type.withElement(element), isNarrower),
  );
}
