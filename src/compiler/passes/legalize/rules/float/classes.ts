// G_IS_FPCLASS. A GPU with no 16-bit instructions tests a half by comparing its bits as an integer.
import type { Instruction } from '../../../../mir/instruction.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S1, S16, S32, S64 } from '../../../../mir/types.ts';
import type { CseBuilder } from '../../../../rewrite/cse-builder.ts';
import { both, either, has16Bit, instructionIs, typeIs } from '../../conditions.ts';
import type { LegalizeRule } from '../../context.ts';
import { legal, lower, scalarize } from '../../rows.ts';
import { table } from '../../table.ts';

/** Bits of the mask. */
export const FloatClass = {
  signallingNaN: 0x1,
  quietNaN: 0x2,
  negativeInfinity: 0x4,
  negativeNormal: 0x8,
  negativeDenormal: 0x10,
  negativeZero: 0x20,
  positiveZero: 0x40,
  positiveDenormal: 0x80,
  positiveNormal: 0x100,
  positiveInfinity: 0x200,
  zero: 0x60,
} as const;

const ALL_CLASSES = 0x3ff;
const [SIGN, INFINITY, QUIET_BIT, SMALLEST_NORMAL] = [0x8000, 0x7c00, 0x200, 0x400];

/** A half as an integer, and the tests that can be made of it. */
class HalfBits {
  readonly bits: Register;
  readonly size: Register;
  readonly isNegative: Register;

  constructor(
    private readonly build: CseBuilder,
    value: Register,
  ) {
    this.bits = build.value('COPY', S16, value);
    // LLVM makes these ahead of need, which settles where they stand.
    for (const constant of [SIGN, SIGN - 1, INFINITY, 0]) build.constant(S16, constant);
    this.size = build.value('G_AND', S16, this.bits, build.constant(S16, SIGN - 1));
    this.isNegative = build.compare('ne', S1, this.bits, this.size);
  }

  is(value: Register, predicate: string, limit: number): Register {
    return this.build.compare(predicate, S1, value, this.build.constant(S16, limit));
  }

  isWithin(value: Register, start: number, end: number): Register {
    return this.is(this.build.value('G_SUB', S16, value, this.build.constant(S16, start)), 'ult', end - start);
  }

  and(left: Register, right: Register): Register {
    return this.build.value('G_AND', S1, left, right);
  }

  get exponent(): Register {
    return this.build.value('G_AND', S16, this.bits, this.build.constant(S16, INFINITY));
  }

  get isPositive(): Register {
    return this.build.value('G_XOR', S1, this.isNegative, this.build.constant(S1, -1));
  }
}

const { negativeInfinity, negativeNormal, negativeDenormal, negativeZero, signallingNaN, quietNaN } = FloatClass;
const { positiveInfinity, positiveNormal, positiveDenormal, positiveZero, zero } = FloatClass;
const POSITIVE_FINITE = positiveZero | positiveDenormal | positiveNormal;
const NEGATIVE_FINITE = negativeZero | negativeDenormal | negativeNormal;
const FINITE = POSITIVE_FINITE | NEGATIVE_FINITE;

type Test = readonly [classes: number, emit: (half: HalfBits) => Register, among?: number];

/** In order, each test takes its classes if they are all still wanted, and no other class of `among` is. */
const TESTS: readonly Test[] = [
  [FINITE, (half) => half.is(half.size, 'ult', INFINITY)],
  [POSITIVE_FINITE, (half) => half.is(half.bits, 'ult', INFINITY), FINITE],
  [NEGATIVE_FINITE, (half) => half.and(half.is(half.size, 'ult', INFINITY), half.isNegative), FINITE],
  [zero | positiveDenormal | negativeDenormal, (half) => half.is(half.exponent, 'eq', 0)],
  [zero, (half) => half.is(half.size, 'eq', 0)],
  [positiveZero, (half) => half.is(half.bits, 'eq', 0)],
  [negativeZero, (half) => half.is(half.bits, 'eq', SIGN)],
  [positiveDenormal | negativeDenormal, (half) => half.isWithin(half.size, 1, SMALLEST_NORMAL)],
  [positiveDenormal, (half) => half.isWithin(half.bits, 1, SMALLEST_NORMAL)],
  [negativeDenormal, (half) => half.and(half.isWithin(half.size, 1, SMALLEST_NORMAL), half.isNegative)],
  [positiveInfinity | negativeInfinity, (half) => half.is(half.size, 'eq', INFINITY)],
  [positiveInfinity, (half) => half.is(half.bits, 'eq', INFINITY)],
  [negativeInfinity, (half) => half.is(half.bits, 'eq', SIGN | INFINITY)],
  [signallingNaN | quietNaN, (half) => half.is(half.size, 'ugt', INFINITY)],
  [quietNaN, (half) => half.is(half.size, 'uge', INFINITY | QUIET_BIT)],
  [
    signallingNaN,
    (half) => half.and(half.is(half.size, 'ugt', INFINITY), half.is(half.size, 'ult', INFINITY | QUIET_BIT)),
  ],
  [positiveNormal | negativeNormal, (half) => half.isWithin(half.size, SMALLEST_NORMAL, INFINITY)],
  [positiveNormal, (half) => half.and(half.isWithin(half.size, SMALLEST_NORMAL, INFINITY), half.isPositive)],
  [negativeNormal, (half) => half.and(half.isWithin(half.size, SMALLEST_NORMAL, INFINITY), half.isNegative)],
];

function testBits(build: CseBuilder, root: Instruction): void {
  let wanted = Number(root.immediate(2));

  const half = new HalfBits(build, root.register(1));
  let answer = build.constant(S1, 0);
  for (const [classes, test, among = classes] of TESTS) {
    if ((wanted & among) !== classes) continue;
    answer = build.value('G_OR', S1, answer, test(half));
    wanted &= ~classes;
  }
  build.value('COPY', root.register(0), answer);
}

const isForegone = instructionIs(
  (root) => [0, ALL_CLASSES].includes(Number(root.immediate(2))),
  'the mask has every class or none',
  'the mask has only some classes',
);

const answerAtOnce = (build: CseBuilder, root: Instruction): unknown =>
  build.constant(root.register(0), Number(root.immediate(2) !== 0n));

export const classRules: LegalizeRule[] = table({
  family: 'float.class',
  opcodes: ['G_IS_FPCLASS'],
  rows: [
    legal(typeIs(0, S1), either(typeIs(1, S32, S64), both(typeIs(1, S16), has16Bit))),
    scalarize(0),
    lower('constant', 'is a constant', answerAtOnce, typeIs(0, S1), typeIs(1, S16), isForegone),
    lower('by-bits', 'compares the bits of the half as an integer', testBits, typeIs(0, S1), typeIs(1, S16)),
  ],
});
