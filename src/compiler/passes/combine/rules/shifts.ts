// Shifts, and what they add up to.
import { leadingOnes, leadingZeros, lowMask, trailingZeros } from '../../../analysis/bit-facts.ts';
import { knownBits } from '../../../analysis/known-bits.ts';
import type { OpcodeName } from '../../../mir/names.ts';
import type { Register } from '../../../mir/registers.ts';
import { ANY_SCALAR } from '../../../mir/type-tests.ts';
import { scalar } from '../../../mir/types.ts';
import { typed } from '../../../rewrite/guards.ts';
import type { Found } from '../../../rewrite/matcher.ts';
import {
  acrossCopies,
  allOf,
  anyOf,
  behindCopies,
  constant,
  either,
  named,
  once,
  tree,
} from '../../../rewrite/patterns.ts';
import type { Pattern } from '../../../rewrite/patterns.ts';
import type { Subtarget } from '../../../target/subtarget.ts';
import type { CombineBuilder } from '../builder.ts';
import { need, patternRule } from '../context.ts';
import type { CombineRule } from '../context.ts';
import { constantOrSplat, constants, directOrSplat, unsigned, widthOf } from '../facts/constants.ts';
import { shiftAmountType } from '../facts/costs.ts';
import { isReadOnce } from '../facts/readers.ts';

const SHIFTS = ['G_SHL', 'G_LSHR', 'G_ASHR'] as const;
const ALL_SHIFTS = [...SHIFTS, 'G_SSHLSAT', 'G_USHLSAT'] as const;

type Chain = { value: Register; first: bigint; second: bigint; amount: Register };

const chainOf = (opcodes: readonly OpcodeName[]): Pattern<Chain> =>
  anyOf(
    ...opcodes.map((opcode) =>
      tree(opcode, tree(opcode, 'value', constant('first')), allOf('amount', constant('second'))),
    ),
  );
const totalOf = ({ first, second, amount }: Chain): bigint => unsigned(first + second, amount);
const passesWidth = (found: Chain): boolean => totalOf(found) >= widthOf(found.value);

export const chainToZero = patternRule({
  id: 'combine.shift.chain-to-zero',
  pattern: chainOf(['G_SHL', 'G_LSHR']),
  guards: [need<Chain>(passesWidth, 'Together they leave some bits.')],
  emit: (build, { result }) => build.constant(result, 0),
  why: (found) => `Two shifts by ${totalOf(found)} in all leave none of the ${widthOf(found.result)} bits.`,
});

export const chain = patternRule({
  id: 'combine.shift.chain',
  pattern: chainOf(ALL_SHIFTS),
  guards: [
    {
      needs: (found) => found.root.opcode !== 'G_USHLSAT' || !passesWidth(found),
      otherwise: 'No one shift saturates in the same way.',
    },
  ],
  emit(build, found) {
    const { root, value, amount } = found;
    build.reshape(root, [
      value,
      build.constant(amount.type!, passesWidth(found) ? widthOf(value) - 1 : totalOf(found)),
    ]);
  },
  why: ({ first, second }) => `Shifts by ${first} and then ${second} are one shift.`,
});

export const throughLogic = patternRule({
  id: 'combine.shift.through-logic',
  pattern: anyOf(
    ...ALL_SHIFTS.map((opcode) =>
      tree(
        opcode,
        named(
          'logic',
          once(
            either(['G_AND', 'G_OR', 'G_XOR'], named('inner', once(tree(opcode, 'value', constant('first')))), 'other'),
          ),
        ),
        allOf('amount', constant('second', { noun: 'a constant other than 0', test: (value) => value !== 0n })),
      ),
    ),
  ),
  guards: [
    {
      needs: ({ first, second, result }) => BigInt.asUintN(64, first + second) < widthOf(result),
      otherwise: 'Together they shift by the whole width.',
    },
  ],
  emit(build, { root, result, logic, inner, value, other, amount, first, second }) {
    const merged = build.value(root.opcode, result.type!, value, build.constant(amount.type!, first + second));
    build.erase(inner);
    build.value(logic.opcode, result, merged, build.value(root.opcode, result.type!, other, amount));
    build.erase(logic);
  },
  why: ({ logic, value }) => `The shift moves inside the ${logic.opcode}, where it merges with the shift of ${value}.`,
});

export const throughConstant = patternRule({
  id: 'combine.shift.through-constant',
  pattern: tree(
    'G_SHL',
    named('inner', once(tree(['G_ADD', 'G_OR'], 'value', allOf('term', directOrSplat('known'))))),
    allOf('amount', directOrSplat('count')),
  ),
  emit(build, { result, inner, value, term, amount }) {
    build.value(inner.opcode, result, ...[value, term].map((each) => build.value('G_SHL', result.type!, each, amount)));
  },
  why: ({ inner, known }) =>
    `The shift moves inside the ${inner.opcode}, which leaves the shifted ${known} outermost, where it may become an offset.`,
});

type ConstantShift = Found<{ value: Register; amounts: bigint[] }>;

/** The bit that a shift brings in, and how many bits at that end are known to equal it. */
function fillOf({ root, value }: ConstantShift, target: Subtarget): { bit: number; count: number } {
  const known = knownBits(value, target);
  if (root.opcode === 'G_SHL') return { bit: 0, count: trailingZeros(known) };
  return root.opcode === 'G_ASHR' && leadingOnes(known)
    ? { bit: 1, count: leadingOnes(known) }
    : { bit: 0, count: leadingZeros(known) };
}

const byConstants = tree(
  SHIFTS,
  'value',
  constants('amounts', 'a constant', () => true),
);
const losesAll = need<ConstantShift>((found, { target }) => {
  const kept = widthOf(found.value) - fillOf(found, target).count;
  return found.amounts.every((amount) => amount >= kept);
}, 'It may keep a bit that is not known.');

export const tooFar = patternRule({
  id: 'combine.shift.too-far',
  pattern: byConstants,
  guards: [
    {
      needs: ({ value, amounts }) => amounts.at(-1)! >= widthOf(value),
      otherwise: 'The amount is less than the width.',
    },
    losesAll,
  ],
  emit: (build, { result }) => build.undefined(result),
  why: ({ value }) => `A shift by ${widthOf(value)} or more has no defined result.`,
});

export const leavesNothing = patternRule({
  id: 'combine.shift.leaves-nothing',
  pattern: byConstants,
  guards: [losesAll],
  emit: (build, found) => build.constant(found.result, -fillOf(found, build.target).bit),
  why: (found, { target }) =>
    `Every bit of ${found.value} that is not known to be ${fillOf(found, target).bit} is shifted out.`,
});

export const beforeExtension = patternRule({
  id: 'combine.shift.before-extension',
  pattern: tree('G_SHL', tree(['G_ANYEXT', 'G_ZEXT', 'G_SEXT'], 'narrow'), constantOrSplat('count')),
  guards: [
    { emits: ({ narrow }, { target }) => ['G_SHL', narrow.type!, shiftAmountType(narrow.type!, target)] },
    {
      needs: ({ narrow, count }, { target }) =>
        count < widthOf(narrow) && count <= leadingZeros(knownBits(narrow, target)),
      otherwise: 'The narrow shift might lose a set bit.',
    },
  ],
  emit(build, { root, result, narrow, count }) {
    build.value(
      'G_ZEXT',
      result,
      build.flagged(root.flags, 'G_SHL', narrow.type!, narrow, build.constant(narrow.type!, count)),
    );
  },
  why: ({ narrow, count }) =>
    `The top ${count} bits of ${narrow} are known to be 0, so it is shifted as ${narrow.type} and extended afterwards.`,
});

const firstShift = behindCopies(tree('G_LSHR', 'value', allOf('amount', directOrSplat('first'))));
const acrossTruncation = tree(
  'G_LSHR',
  allOf('narrow', behindCopies(tree('G_TRUNC', allOf('wide', firstShift)))),
  directOrSplat('second'),
);
type Across = Chain & { wide: Register };
const staysInside = need<Across>(
  ({ first, second, wide }) => first >= 0n && second >= 0n && first + second < widthOf(wide),
  'Together they shift by the whole width.',
);
const shiftOnce = (build: CombineBuilder, { wide, value, amount, first, second }: Across): Register =>
  build.value('G_LSHR', wide.type!, value, build.constant(amount.type!, first + second));

export const ofTopPart = patternRule({
  id: 'combine.shift.of-top-part',
  pattern: acrossTruncation,
  guards: [
    staysInside,
    {
      needs: ({ first, wide, result }) => Number(first) + widthOf(result) === widthOf(wide),
      otherwise: 'The truncation does not keep just the top bits.',
    },
  ],
  emit: (build, found) => build.value('G_TRUNC', found.result, shiftOnce(build, found)),
  why: ({ first, second }) => `The truncation cuts off only zeros, so the shifts by ${first} and ${second} are one.`,
});

export const ofMiddlePart = patternRule({
  id: 'combine.shift.of-middle-part',
  pattern: acrossTruncation,
  guards: [
    staysInside,
    {
      needs: ({ narrow, wide }) => isReadOnce(narrow) && isReadOnce(wide),
      otherwise: 'Something else reads the first shift.',
    },
  ],
  emit(build, found) {
    const { result, wide, second } = found;
    const shifted = shiftOnce(build, found);
    const mask = build.constant(wide.type!, lowMask(Math.max(0, widthOf(result) - Number(second))));
    build.value('G_TRUNC', result, build.value('G_AND', wide.type!, shifted, mask));
  },
  why: ({ first, second }) =>
    `The shifts by ${first} and ${second} become one, and a mask clears what the truncation cut off.`,
});

export const upAndDown = patternRule({
  id: 'combine.shift.sign-extends',
  pattern: tree('G_ASHR', tree('G_SHL', 'value', directOrSplat('count')), directOrSplat('count')),
  guards: [{ emits: ({ value }) => ['G_SEXT_INREG', value.type!] }],
  emit: (build, { result, value, count }) => build.value('G_SEXT_INREG', result, value, widthOf(value) - Number(count)),
  why: ({ value, count }) =>
    `Shifting up and back down by ${count} sign-extends the low ${widthOf(value) - Number(count)} bits of ${value}.`,
});

export const betweenReversals = (
  [
    ['left', 'G_SHL', 'G_LSHR'],
    ['right', 'G_LSHR', 'G_SHL'],
  ] as const
).map(([name, opcode, opposite]) =>
  patternRule({
    id: `combine.shift.reversed-${name}`,
    pattern: acrossCopies(tree('G_BITREVERSE', tree(opcode, tree('G_BITREVERSE', 'value'), 'amount'))),
    guards: [{ emits: ({ value, amount }) => [opposite, value.type!, amount.type!] }],
    emit: (build, { root, result, value, amount }) => build.fresh(root.flags, opposite, result, value, amount),
    why: () => `A shift to the ${name} between two reversals is a shift the other way.`,
  }),
);

interface Halves {
  readonly low: Register;
  readonly high: Register;
  /** The amount, less the width of a half. */
  readonly excess: number;
  by(half: Register, count: number): Register;
  zero(): Register;
}

function pastHalf(name: string, opcode: OpcodeName, halvesOf: (halves: Halves) => Register[]): CombineRule {
  return patternRule({
    id: `combine.shift.${name}-past-half`,
    pattern: tree(opcode, 'value', constant('count')),
    guards: [
      typed(0, ANY_SCALAR),
      {
        needs: ({ value: { bits }, count }) => bits > 32 && count >= bits / 2 && count < bits,
        otherwise: 'It is no shift of a wide value by half its width or more.',
      },
    ],
    emit(build, { result, value, count }) {
      const half = scalar(value.bits / 2);
      const [low, high] = build.unmerge(half, value);
      const by = (part: Register, amount: number): Register =>
        amount ? build.value(opcode, half, part, build.constant(half, amount)) : part;
      build.merge(
        result,
        halvesOf({ low, high, excess: Number(count) - half.bits, by, zero: () => build.constant(half, 0) }),
      );
    },
    why: ({ value, count }) =>
      `A shift by ${count} keeps bits of only one half of ${value}, and a shift of ${value.bits / 2} bits is faster.`,
  });
}

export const wideByHalves = [
  pastHalf('left', 'G_SHL', ({ low, excess, by, zero }) => [by(low, excess), zero()].reverse()),
  pastHalf('right', 'G_LSHR', ({ high, excess, by, zero }) => [by(high, excess), zero()]),
  pastHalf('signed', 'G_ASHR', ({ high, excess, by }) => {
    const sign = by(high, high.bits - 1);
    return [excess === high.bits - 1 ? sign : by(high, excess), sign];
  }),
];
