// The algebra of compare predicates.

/** Indexed by the outcomes that they accept. */
export const FLOAT_PREDICATES = 'false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true'.split(' ');
export const Outcome = { equal: 1, greater: 2, less: 4, unordered: 8, any: 15 } as const;

export const outcomesOf = (predicate: string): number => FLOAT_PREDICATES.indexOf(predicate);
export const inverseFloat = (predicate: string): string => FLOAT_PREDICATES[Outcome.any ^ outcomesOf(predicate)];

const OPPOSITES: Readonly<Record<string, string>> = { eq: 'ne', ne: 'eq', lt: 'ge', ge: 'lt', gt: 'le', le: 'gt' };

export const inverseInteger = (predicate: string): string => predicate.slice(0, -2) + OPPOSITES[predicate.slice(-2)];

/** The predicate that gives the same answer with the operands exchanged. */
export function swapped(predicate: string): string {
  return predicate.replace(/[lg](?=[te]$)/, (letter) => (letter === 'l' ? 'g' : 'l'));
}
