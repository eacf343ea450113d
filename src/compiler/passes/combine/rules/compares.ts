// Compares whose outcome is known, or that can be simpler or fewer.
import { largest } from '../../../analysis/bit-facts.ts';
import { knownBits } from '../../../analysis/known-bits.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import { constantOf, directConstantOf, producerThroughCopies } from '../../../mir/look.ts';
import { floatPredicate, intPredicate } from '../../../mir/operands.ts';
import type { Register } from '../../../mir/registers.ts';
import type { Found } from '../../../rewrite/matcher.ts';
import {
  acrossCopies,
  anyOf,
  behindCopies,
  constant,
  either,
  named,
  once,
  predicate,
  registerThat,
  tree,
} from '../../../rewrite/patterns.ts';
import type { Pattern } from '../../../rewrite/patterns.ts';
import type { Subtarget } from '../../../target/subtarget.ts';
import { emits, need, patternRule, rule } from '../context.ts';
import { knownOutcome } from '../facts/bounds.ts';
import { exactly, float, floatOf } from '../facts/constants.ts';
import { FLOAT_PREDICATES, inverseInteger, Outcome, outcomesOf, swapped } from '../facts/predicates.ts';
import { Ranges } from '../facts/ranges.ts';
import type { RangeTest } from '../facts/ranges.ts';
import { isReadOnce } from '../facts/readers.ts';

function settledOutcome(root: Instruction, { target }: { target: Subtarget }): boolean | undefined {
  const right = knownBits(root.register(3), target);
  if (!right.zeros && !right.ones) return undefined;
  return knownOutcome(root.operand(1, 'predicate').name, knownBits(root.register(2), target), right);
}

export const settled = rule<boolean>({
  id: 'combine.compare.known',
  opcodes: ['G_ICMP'],
  shape: 'operands whose known bits settle the outcome',
  match: settledOutcome,
  emit: (build, outcome, _context, root) => build.constant(root.register(0), Number(outcome)),
  why: (outcome) => `The known bits of the operands make this compare always ${outcome}.`,
});

export const ofBit = patternRule({
  id: 'combine.compare.of-bit',
  pattern: anyOf(
    tree('G_ICMP', predicate(undefined, 'eq'), 'bit', 1),
    tree('G_ICMP', predicate(undefined, 'ne'), 'bit', 0),
  ),
  guards: [
    {
      needs: ({ root }) => directConstantOf(root.register(3)) !== undefined,
      otherwise: 'The constant is behind another instruction.',
    },
    {
      needs: ({ bit }, { target }) => largest(knownBits(bit, target)) === 1n && !knownBits(bit, target).ones,
      otherwise: 'The value is not known to be 0 or 1.',
    },
    { emits: ({ result, bit }) => ['G_TRUNC', result.type!, bit.type!] },
  ],
  emit: (build, { result, bit }) => build.resize('G_ZEXT', result, bit),
  why: ({ bit }) => `${bit} is 0 or 1, so it is the outcome itself.`,
});

/** A subtraction before a sum, and the right operand before the left. */
function examinedSide({ sources }: Instruction): Instruction | undefined {
  const sides = sources.map(({ definition }) => definition);
  return (
    sides.findLast((side) => side?.opcode === 'G_SUB') ??
    sides.findLast((side) => side?.opcode === 'G_ADD' || side?.opcode === 'G_XOR')
  );
}

export const cancelling = patternRule({
  id: 'combine.compare.cancels',
  pattern: anyOf(
    either('G_ICMP', predicate('test', 'eq', 'ne'), 'shared', named('changed', tree('G_SUB', 'shared', 'change'))),
    either(
      'G_ICMP',
      predicate('test', 'eq', 'ne'),
      'shared',
      named('changed', either(['G_ADD', 'G_XOR'], 'shared', 'change')),
    ),
  ),
  guards: [
    {
      needs: ({ root, changed }) => changed === examinedSide(root),
      otherwise: 'LLVM looks only at the other operand.',
    },
  ],
  emit: (build, { result, test, change }) => build.compare(test, result, change, build.constant(change.type!, 0)),
  why: ({ shared, change }) => `${shared} is on both sides, so they are equal just if ${change} is 0.`,
});

const isWhollyKnown = (register: Register, isConstant: (element: Register) => boolean): boolean =>
  (producerThroughCopies(register, 'G_BUILD_VECTOR')?.sources ?? [register]).every(isConstant);

export const constantToTheRight = (
  [
    ['integer', 'G_ICMP', intPredicate, (element: Register): boolean => constantOf(element) !== undefined],
    ['float', 'G_FCMP', floatPredicate, (element: Register): boolean => floatOf(element) !== undefined],
  ] as const
).map(([name, opcode, operandOf, isConstant]) =>
  patternRule({
    id: `combine.compare.${name}-to-the-right`,
    pattern: tree(
      opcode,
      predicate('test'),
      registerThat('left', 'a constant', (each) => isWhollyKnown(each, isConstant)),
      registerThat('right', 'a variable', (each) => !isWhollyKnown(each, isConstant)),
    ),
    emit: (build, { root, result, test, left, right }) =>
      build.flagged(name === 'float' ? root.flags : 0, opcode, result, operandOf(swapped(test)), right, left),
    why: ({ left }) => `The constant ${left} moves to the right, where later rules look for it.`,
  }),
);

export const ofFloatConstants = patternRule({
  id: 'combine.compare.float-constants',
  pattern: tree('G_FCMP', predicate('test'), float('left', floatOf), float('right', floatOf)),
  guards: [{ emits: ({ result }) => ['G_CONSTANT', result.type!] }],
  emit(build, { result, test, left: { value: a }, right: { value: b } }) {
    const outcome = a < b ? Outcome.less : a > b ? Outcome.greater : a === b ? Outcome.equal : Outcome.unordered;
    build.constant(result, outcomesOf(test) & outcome ? 1 : 0);
  },
  why: () => 'Both operands are constants, so the outcome is worked out now.',
});

export const bothZero = (
  [
    ['and', 'G_AND', 'eq'],
    ['or', 'G_OR', 'ne'],
  ] as const
).map(([name, opcode, test]) =>
  patternRule({
    id: `combine.${name}.tests-for-zero`,
    pattern: acrossCopies(
      tree(
        opcode,
        tree('G_ICMP', predicate(undefined, test), 'a', exactly(0)),
        tree('G_ICMP', predicate(undefined, test), 'b', exactly(0)),
      ),
    ),
    guards: [
      {
        needs: ({ a, b }) => a.type === b.type && !a.type!.element.isPointer,
        otherwise: 'The two values are not integers of one type.',
      },
    ],
    emit(build, { root, result, a, b }) {
      const zero = build.constant(a.type!, 0);
      build.fresh(
        root.flags,
        'G_ICMP',
        result,
        intPredicate(test),
        build.fresh(root.flags, 'G_OR', a.type!, a, b),
        zero,
      );
    },
    why: ({ a, b }) => `${a} and ${b} are both 0 just if their G_OR is, so one compare does.`,
  }),
);

interface Bounds {
  readonly a: Register;
  readonly b: Register;
  readonly first: string;
  readonly second: string;
  readonly low: bigint;
  readonly high: bigint;
}

function withoutOffset(register: Register): [Register, bigint] {
  const sum = producerThroughCopies(register, 'G_ADD');
  const offset = sum && constantOf(sum.register(2));
  return offset === undefined ? [register, 0n] : [sum!.register(1), offset];
}

/** One test of one value, less the bit that is to be ignored, that does the work of both. */
function jointTest({
  root,
  a,
  b,
  first,
  second,
  low,
  high,
}: Found<Bounds>): (RangeTest & { value: Register; ignored?: bigint }) | undefined {
  const [[value, leftOffset], [other, rightOffset]] = [a, b].map((each): [Register, bigint] =>
    a === b ? [each, 0n] : withoutOffset(each),
  );
  if (value !== other || value.type!.isPointer) return undefined;
  const ranges = new Ranges(value.bits);
  // By De Morgan's laws, a G_AND fails on the union of the ranges on which its parts fail.
  const isAnd = root.opcode === 'G_AND';
  const left = ranges.passing({ predicate: isAnd ? inverseInteger(first) : first, bound: low, offset: leftOffset });
  const right = ranges.passing({
    predicate: isAnd ? inverseInteger(second) : second,
    bound: high,
    offset: rightOffset,
  });
  const union = ranges.union(left, right);
  const ignored = union ? undefined : ranges.differingBit(left, right);
  if (!union && !ignored) return undefined;
  const range = union ?? (left.first < right.first ? left : right);
  return { ...ranges.testFor(isAnd ? ranges.inverse(range) : range), value, ignored };
}

export const ofRanges = patternRule({
  id: 'combine.compare.ranges',
  pattern: tree(
    ['G_AND', 'G_OR'],
    behindCopies(once(tree('G_ICMP', predicate('first'), 'a', constant('low')))),
    behindCopies(once(tree('G_ICMP', predicate('second'), 'b', constant('high')))),
  ),
  guards: [
    {
      needs: (found) => jointTest(found) !== undefined,
      otherwise: 'The two compares do not test one value for ranges that join up.',
    },
    { emits: ({ a }) => ['G_AND', a.type!] },
    { emits: ({ a }) => ['G_ADD', a.type!] },
  ],
  emit(build, found) {
    const { value, ignored, offset, bound, predicate: test } = jointTest(found)!;
    const type = value.type!;
    const masked = ignored ? build.value('G_AND', type, value, build.constant(type, ~ignored)) : value;
    const moved = offset
      ? build.flagged(found.root.flags, 'G_ADD', type, masked, build.constant(type, offset))
      : masked;
    build.value('COPY', found.result, build.compare(test, found.result.type!, moved, build.constant(type, bound)));
  },
  why: (found) =>
    `Both compares test ${jointTest(found)!.value} against constants, and one test of a range does the same.`,
});

type FloatTests = { left: Instruction; right: Instruction; a: Register; b: Register; first: string; second: string };

const floatTests: Pattern<FloatTests> = tree(
  ['G_AND', 'G_OR'],
  behindCopies(named('left', once(tree('G_FCMP', predicate('first'), 'a', 'b')))),
  behindCopies(named('right', once(either('G_FCMP', predicate('second'), 'a', 'b')))),
);

function jointOutcomes({ root, right, b, first, second }: Found<FloatTests>): number {
  const others = outcomesOf(right.register(2) === b ? swapped(second) : second);
  return root.opcode === 'G_AND' ? outcomesOf(first) & others : outcomesOf(first) | others;
}

const floatGuards = [
  emits<Found<FloatTests>>(({ result, a }) => ['G_FCMP', result.type!, a.type!]),
  need<Found<FloatTests>>(({ result }) => isReadOnce(result), 'The result is not read exactly once.'),
];

export const floatTestsSettled = patternRule({
  id: 'combine.compare.floats-settled',
  pattern: floatTests,
  guards: [
    ...floatGuards,
    { needs: (found) => jointOutcomes(found) % Outcome.any === 0, otherwise: 'The outcome depends on the values.' },
  ],
  emit: (build, found) =>
    build.value('COPY', found.result, build.constant(found.result.type!, jointOutcomes(found) & 1)),
  why: (found) =>
    `Whatever ${found.a} and ${found.b} are, these two compares together give ${FLOAT_PREDICATES[jointOutcomes(found)]}.`,
});

export const floatTestsJoined = patternRule({
  id: 'combine.compare.floats-joined',
  pattern: floatTests,
  guards: floatGuards,
  emit(build, found) {
    const { result, left, right, a, b } = found;
    const test = floatPredicate(FLOAT_PREDICATES[jointOutcomes(found)]);
    build.value('COPY', result, build.flagged(left.flags | right.flags, 'G_FCMP', result.type!, test, a, b));
  },
  why: (found) =>
    `Both compare ${found.a} with ${found.b}, and the predicate ${FLOAT_PREDICATES[jointOutcomes(found)]} does the work of both.`,
});
