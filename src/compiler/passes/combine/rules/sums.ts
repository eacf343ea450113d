// Sums, differences and products of integers.
import { bitLength } from '../../../analysis/bit-facts.ts';
import { Flag } from '../../../mir/instruction.ts';
import { directConstantOf } from '../../../mir/look.ts';
import { integer } from '../../../mir/operands.ts';
import type { Register } from '../../../mir/registers.ts';
import { acrossCopies, allOf, constant, either, once, registerThat, tree } from '../../../rewrite/patterns.ts';
import type { Pattern } from '../../../rewrite/patterns.ts';
import { isLegal, need, patternRule } from '../context.ts';
import type { CombineRule } from '../context.ts';
import { constantOrSplatOf, copied, directOrSplatOf, exactly, isPowerOfTwo, unsigned } from '../facts/constants.ts';

const ZERO = exactly(0, directConstantOf);

export const ofPointer = patternRule({
  id: 'combine.add.pointer',
  pattern: either('G_ADD', tree('G_PTRTOINT', 'base'), 'offset'),
  guards: [
    {
      needs: ({ base, result }) => base.bits === result.bits,
      otherwise: 'The pointer and the integer differ in size.',
    },
  ],
  emit: (build, { result, base, offset }) =>
    build.value('G_PTRTOINT', result, build.value('G_PTR_ADD', base.type!, base, offset)),
  why: ({ base, offset }) => `${offset} is added to the pointer ${base} itself, where addressing modes can find it.`,
});

export const ofNegation = patternRule({
  id: 'combine.add.negation',
  pattern: either('G_ADD', tree('G_SUB', ZERO, 'right'), 'left'),
  emit: (build, { result, left, right }) => build.value('G_SUB', result, left, right),
  why: ({ right }) => `Adding the negation of ${right} is subtracting it.`,
});

/** All but `left` and `right` cancels out. */
function difference(name: string, pattern: Pattern<{ left: Register; right: Register }>): CombineRule {
  return patternRule({
    id: `combine.add.${name}`,
    pattern: acrossCopies(pattern),
    emit: (build, { root, result, left, right }) => build.fresh(root.flags, 'G_SUB', result, left, right),
    why: ({ left, right }) => `The other terms cancel, which leaves ${left} minus ${right}.`,
  });
}

export const negatedLeft = difference('negated-left', tree('G_ADD', tree('G_SUB', exactly(0), 'right'), 'left'));
export const negatedRight = difference('negated-right', tree('G_ADD', 'left', tree('G_SUB', exactly(0), 'right')));
export const ofDifferences = difference(
  'differences',
  either('G_ADD', tree('G_SUB', 'left', 'term'), tree('G_SUB', 'term', 'right')),
);
export const ofSubtractedSum = difference(
  'subtracted-sum',
  tree('G_ADD', 'term', tree('G_SUB', 'left', either('G_ADD', 'term', 'right'))),
);

/** Two constants become one. `form` says how it then meets the value. */
function merged(
  name: string,
  pattern: Pattern<{ value: Register; inner: bigint; outer: bigint }>,
  form: 'value + constant' | 'value - constant' | 'constant - value',
  total: (inner: bigint, outer: bigint) => bigint,
): CombineRule {
  return patternRule({
    id: `combine.constants.${name}`,
    pattern,
    emit(build, { result, value, inner, outer }) {
      const sources = [value, build.constant(result.type!, total(inner, outer))];
      build.emit(
        form.includes('+') ? 'G_ADD' : 'G_SUB',
        [result],
        form.startsWith('value') ? sources : sources.reverse(),
      );
    },
    why: ({ value, inner, outer }) =>
      `The two constants make one: ${form.replace('constant', String(total(inner, outer))).replace('value', () => value.name)}.`,
  });
}

const [inner, outer] = [copied('inner'), copied('outer')];
const plusInner = once(tree('G_ADD', 'value', inner));
const minusInner = once(tree('G_SUB', 'value', inner));

export const minusPlus = merged('minus-plus', tree('G_ADD', minusInner, outer), 'value + constant', (a, b) => b - a);
export const plusMinus = merged('plus-minus', tree('G_SUB', plusInner, outer), 'value + constant', (a, b) => a - b);
export const minusMinus = merged('minus-minus', tree('G_SUB', minusInner, outer), 'value - constant', (a, b) => a + b);
export const fromSum = merged('from-sum', tree('G_SUB', outer, plusInner), 'constant - value', (a, b) => b - a);
export const fromMinus = merged(
  'from-minus',
  tree('G_SUB', once(tree('G_SUB', inner, 'value')), outer),
  'constant - value',
  (a, b) => a - b,
);

const isConstant = (register: Register): boolean => constantOrSplatOf(register) !== undefined;
const offsetValue = tree(
  'G_ADD',
  registerThat('value', 'a variable', (register) => !isConstant(register)),
  registerThat('offset', 'a constant', isConstant),
);

export const constantsTogether = patternRule({
  id: 'combine.add.constants-together',
  pattern: either('G_ADD', offsetValue, registerThat('other', 'a constant', isConstant)),
  emit: (build, { result, value, offset, other }) =>
    build.value('G_ADD', result, value, build.value('G_ADD', result.type!, offset, other)),
  why: ({ value }) => `The two constants are added to each other first, and then to ${value}.`,
});

export const constantLast = patternRule({
  id: 'combine.add.constant-last',
  pattern: either('G_ADD', once(offsetValue), 'other'),
  emit: (build, { result, value, offset, other }) =>
    build.value('G_ADD', result, build.value('G_ADD', result.type!, value, other), offset),
  why: ({ offset }) => `The constant ${offset} is added last, where it may merge with another or become an offset.`,
});

const termsCancel = need<{ term: Register; again: Register }>(
  ({ term, again }) =>
    term === again || (directOrSplatOf(term) !== undefined && directOrSplatOf(term) === directOrSplatOf(again)),
  'Neither term of the sum is the other operand.',
);

export const sumLessTerm = patternRule({
  id: 'combine.subtract.term-from-sum',
  pattern: tree('G_SUB', either('G_ADD', 'value', 'term'), 'again'),
  guards: [termsCancel],
  emit: (build, { result, value }) => build.value('COPY', result, value),
  why: ({ term, value }) => `${term} is added and then subtracted, which leaves ${value}.`,
});

export const termLessSum = patternRule({
  id: 'combine.subtract.sum-from-term',
  pattern: tree('G_SUB', 'again', either('G_ADD', 'value', 'term')),
  guards: [termsCancel],
  emit: (build, { result, value }) => build.value('G_SUB', result, build.constant(result.type!, 0), value),
  why: ({ term, value }) => `${term} cancels, which leaves the negation of ${value}.`,
});

const OPPOSITE_EXTREMES = [
  ['G_SMIN', 'G_SMAX'],
  ['G_SMAX', 'G_SMIN'],
  ['G_UMIN', 'G_UMAX'],
  ['G_UMAX', 'G_UMIN'],
] as const;

export const negatedExtremes = OPPOSITE_EXTREMES.map(([opcode, opposite]) =>
  patternRule({
    id: `combine.subtract.negated-${opcode.slice(2).toLowerCase()}`,
    pattern: tree('G_SUB', ZERO, once(either(opcode, 'value', allOf('negated', tree('G_SUB', ZERO, 'value'))))),
    guards: [
      {
        needs: ({ result }, context) => isLegal(context, [opposite, result.type!]),
        otherwise: `${opposite} is not legal for this type.`,
      },
    ],
    emit: (build, { result, value, negated }) => build.value(opposite, result, value, negated),
    why: ({ value }) => `Negating one of ${value} and its negation gives the other, which ${opposite} picks.`,
  }),
);

export const negatedBit = patternRule({
  id: 'combine.subtract.negated-bit',
  pattern: acrossCopies(tree('G_SUB', exactly(0), once(tree('G_AND', 'value', exactly(1))))),
  guards: [{ emits: ({ value }) => ['G_SEXT_INREG', value.type!] }],
  emit: (build, { root, result, value }) => build.fresh(root.flags, 'G_SEXT_INREG', result, value, 1),
  why: ({ value }) => `Negating the lowest bit of ${value} copies it into every bit.`,
});

export const subtractedConstant = patternRule({
  id: 'combine.subtract.constant',
  pattern: tree('G_SUB', 'value', copied('amount')),
  guards: [{ emits: ({ result }) => ['G_ADD', result.type!] }, { emits: ({ result }) => ['G_CONSTANT', result.type!] }],
  emit(build, { root, result, value, amount }) {
    const lost = Flag.nuw | (amount === -(1n << BigInt(result.bits - 1)) ? Flag.nsw : 0);
    build.reshape(root, [value, build.constant(result.type!, -amount)], { opcode: 'G_ADD', flags: root.flags & ~lost });
  },
  why: ({ amount }) =>
    `Subtracting ${amount} is written as adding ${-amount}, so that later rules need to know only that form.`,
});

export const timesMinusOne = patternRule({
  id: 'combine.multiply.minus-one',
  pattern: tree('G_MUL', 'value', exactly(-1)),
  emit: (build, { root, result, value }) =>
    build.fresh(root.flags, 'G_SUB', result, build.constant(result.type!, 0), value),
  why: ({ value }) => `Multiplying ${value} by -1 is subtracting it from 0.`,
});

export const timesPowerOfTwo = patternRule({
  id: 'combine.multiply.power-of-two',
  pattern: tree(
    'G_MUL',
    'value',
    constant('factor', { noun: 'a power of two', test: (value, register) => isPowerOfTwo(unsigned(value, register)) }),
  ),
  emit(build, { root, result, value, factor }) {
    const shift = bitLength(unsigned(factor, result)) - 1;
    const amount = build.fresh(0, 'G_CONSTANT', result.type!, integer(result.bits, shift));
    build.reshape(root, [value, amount], { opcode: 'G_SHL', flags: root.flags & ~(factor < 0n ? Flag.nsw : 0) });
  },
  why: ({ result, factor }) => `Multiplying by ${unsigned(factor, result)} is a shift, which is cheaper.`,
});
