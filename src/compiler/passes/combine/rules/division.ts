// Division is dozens of instructions on a GPU, so it is avoided wherever the divisor allows.
import { bitLength, largest, leadingZeros } from '../../../analysis/bit-facts.ts';
import { knownBits } from '../../../analysis/known-bits.ts';
import { Flag } from '../../../mir/instruction.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import { directConstantOf, throughCopies } from '../../../mir/look.ts';
import type { Register } from '../../../mir/registers.ts';
import { S1, scalar } from '../../../mir/types.ts';
import type { LowLevelType } from '../../../mir/types.ts';
import type { Found } from '../../../rewrite/matcher.ts';
import { allOf, registerThat, tree } from '../../../rewrite/patterns.ts';
import type { Pattern } from '../../../rewrite/patterns.ts';
import type { Subtarget } from '../../../target/subtarget.ts';
import type { CombineBuilder } from '../builder.ts';
import { emits, isLegal, need, patternRule, rule } from '../context.ts';
import type { CombineRule } from '../context.ts';
import { constants, isPowerOfTwo, unsigned } from '../facts/constants.ts';
import { shiftAmountType } from '../facts/costs.ts';
import { areEqual, readersOf } from '../facts/readers.ts';
import { modularInverse, signedReciprocal, trailingZerosOf, unsignedReciprocal } from '../facts/reciprocals.ts';

type Division = Found<{ value: Register; divisor: Register; divisors: bigint[] }>;

const DIVISIONS = [
  {
    name: 'signed',
    quotient: 'G_SDIV',
    remainder: 'G_SREM',
    both: 'G_SDIVREM',
    high: 'G_SMULH',
    shift: 'G_ASHR',
    quotientOf: signedQuotient,
  },
  {
    name: 'unsigned',
    quotient: 'G_UDIV',
    remainder: 'G_UREM',
    both: 'G_UDIVREM',
    high: 'G_UMULH',
    shift: 'G_LSHR',
    quotientOf: unsignedQuotient,
  },
] as const;

export const withRemainder = DIVISIONS.map(({ name, quotient, remainder, both }) =>
  rule<Instruction>({
    id: `combine.divide.${name}-with-remainder`,
    opcodes: [quotient, remainder],
    shape: 'both the quotient and the remainder of the same operands in one block',
    match: (root) =>
      readersOf(root.register(1)).find(
        ({ opcode, block, sources }) =>
          opcode === (root.opcode === quotient ? remainder : quotient) &&
          block === root.block &&
          sources.every((source, index) => areEqual(root.sources[index], source)),
      ),
    guards: [{ emits: (other) => [both, other.type(0)] }],
    emit(build, other, _context, root) {
      const first = root.block!.precedes(root, other) ? root : other;
      const results = [root.register(0), other.register(0)];
      build.inPlaceOf(first).emit(both, root.opcode === quotient ? results : results.reverse(), first.sources);
      build.erase(root);
      build.erase(other);
    },
    why: (other, _context, root) => `One division gives both ${root.register(0)} and ${other.register(0)}.`,
  }),
);

function hasOneBitSet(register: Register, target: Subtarget): boolean {
  const { definition } = throughCopies(register);
  const shifted = /^G_(SHL|LSHR)$/.test(definition?.opcode ?? '')
    ? directConstantOf(definition!.register(1))
    : undefined;
  if (shifted === (definition?.opcode === 'G_SHL' ? 1n : -(1n << BigInt(register.bits - 1)))) return true;
  if (definition?.opcode.startsWith('G_BUILD_VECTOR'))
    return definition.sources.every((each) => hasOneBitSet(each, target));
  const known = knownBits(register, target);
  return known.ones === largest(known) && isPowerOfTwo(known.ones);
}

export const remainderAsMask = patternRule({
  id: 'combine.remainder.power-of-two',
  pattern: tree('G_UREM', 'value', registerThat('divisor', 'known to be a power of two', hasOneBitSet)),
  emit(build, { result, value, divisor }) {
    build.value('G_AND', result, value, build.value('G_ADD', result.type!, divisor, build.constant(result.type!, -1)));
  },
  why: ({ value, divisor }) => `${divisor} is a power of two, so the remainder is the low bits of ${value}.`,
});

const isInexact = need<Division>(({ root }) => !root.has('exact'), 'The flag exact allows something shorter.');
const isExact = need<Division>(({ root }) => root.has('exact'), 'It has no flag exact.');
const isNotForSize = need<unknown>(
  (_match, { fn }) => !fn.ir.attributes.has('minsize'),
  'The function is marked minsize.',
);

function divisorThat(
  noun: string,
  test: (value: bigint, register: Register) => boolean,
): Pattern<{ divisor: Register; divisors: bigint[] }> {
  return allOf('divisor', constants('divisors', noun, test));
}

const NONZERO = divisorThat('a constant other than 0', (value) => value !== 0n);

export const unsignedByPowerOfTwo = patternRule({
  id: 'combine.divide.unsigned-power-of-two',
  pattern: tree('G_UDIV', 'value', divisorThat('a power of two', isPowerOfTwo)),
  guards: [isInexact],
  emit(build, { result, value, divisor }) {
    build.value('G_LSHR', result, value, build.value('G_CTTZ', shiftAmountType(result.type!, build.target), divisor));
  },
  why: () => 'Dividing by a power of two is a shift.',
});

export const signedByPowerOfTwo = patternRule({
  id: 'combine.divide.signed-power-of-two',
  pattern: tree(
    'G_SDIV',
    'value',
    divisorThat(
      'a power of two or its negation',
      (value, register) => isPowerOfTwo(value) || isPowerOfTwo(unsigned(-value, register)),
    ),
  ),
  guards: [isInexact],
  emit(build, { result, value, divisor }) {
    const type = result.type!;
    const [amountType, flagType] = [shiftAmountType(type, build.target), type.withElement(S1)];
    const zero = build.constant(type, 0);
    const width = build.constant(amountType, type.element.bits);
    const shift = build.value('G_CTTZ', amountType, divisor);
    const kept = build.value('G_SUB', amountType, width, shift);
    const sign = build.value('G_ASHR', type, value, build.constant(amountType, type.element.bits - 1));
    const biased = build.value('G_ADD', type, value, build.value('G_LSHR', type, sign, kept));
    const shifted = build.value('G_ASHR', type, biased, shift);
    const units = [1, -1].map((unit) => build.constant(type, unit));
    const isUnit = build.value('G_OR', flagType, ...units.map((unit) => build.compare('eq', flagType, divisor, unit)));
    const quotient = build.value('G_SELECT', type, isUnit, value, shifted);
    const negated = build.value('G_SUB', type, build.constant(type, 0), quotient);
    build.value('G_SELECT', result, build.compare('slt', flagType, divisor, zero), negated, quotient);
  },
  why: () => 'Dividing by a power of two is a shift, after a bias that makes negative values round towards zero.',
});

/** Makes a constant of each type from each element's row of values. */
function constantColumns(build: CombineBuilder, types: LowLevelType[], rows: (number | bigint)[][]): Register[] {
  const cells = rows.map((row) => row.map((value, column) => build.constant(types[column].element, value)));
  return types.map((type, column) =>
    type.isVector
      ? build.merge(
          type,
          cells.map((row) => row[column]),
        )
      : cells[0][column],
  );
}

export const exactByConstant = DIVISIONS.map(({ name, quotient, shift }) =>
  patternRule({
    id: `combine.divide.${name}-exact`,
    pattern: tree(quotient, 'value', NONZERO),
    guards: [isExact, isNotForSize],
    emit(build, { result, value, divisors }) {
      const type = result.type!;
      const { bits } = type.element;
      const rows = divisors.map((divisor) => {
        const zeros = trailingZerosOf(divisor);
        return [
          zeros,
          modularInverse((name === 'signed' ? BigInt.asIntN(bits, divisor) : divisor) >> BigInt(zeros), bits),
        ];
      });
      const [amount, inverse] = constantColumns(build, [shiftAmountType(type, build.target), type], rows);
      const odd = rows.some(([zeros]) => zeros) ? build.flagged(Flag.exact, shift, type, value, amount) : value;
      build.forward(result, build.value('G_MUL', type, odd, inverse));
    },
    why: () =>
      'The flag exact promises no remainder, so multiplying by the modular inverse of the divisor gives the quotient.',
  }),
);

function unsignedQuotient(build: CombineBuilder, { value, divisor, divisors }: Division): Register {
  const type = value.type!;
  const { bits } = type.element;
  const amountType = shiftAmountType(type, build.target);
  const spare = leadingZeros(knownBits(value, build.target));
  const plans = divisors.map((each) => unsignedReciprocal(each, bits, Math.min(spare, bits - bitLength(each))));
  const [preShift, multiplier, half, postShift] = constantColumns(
    build,
    [amountType, type, type, amountType],
    plans.map((plan) => [plan.preShift, plan.multiplier, plan.overflows ? 1n << BigInt(bits - 1) : 0, plan.postShift]),
  );
  let quotient = build.value('G_UMULH', type, build.value('G_LSHR', type, value, preShift), multiplier);
  if (plans.some(({ overflows }) => overflows)) {
    const gap = build.value('G_SUB', type, value, quotient);
    const halved = type.isVector
      ? build.value('G_UMULH', type, gap, half)
      : build.value('G_LSHR', type, gap, build.constant(amountType, 1));
    quotient = build.value('G_ADD', type, halved, quotient);
  }
  quotient = build.value('G_LSHR', type, quotient, postShift);
  const isOne = build.compare('eq', type.withElement(S1), divisor, build.constant(type, 1));
  return build.value('G_SELECT', type, isOne, value, quotient);
}

function signedQuotient(build: CombineBuilder, { value, divisors }: Division): Register {
  const type = value.type!;
  const { bits } = type.element;
  const amountType = shiftAmountType(type, build.target);
  const plans = divisors.map((each) => signedReciprocal(BigInt.asIntN(bits, each), bits));
  const [multiplier, correction, shift, roundingMask] = constantColumns(
    build,
    [type, type, amountType, type],
    plans.map((plan) => [plan.multiplier, plan.correction, plan.shift, plan.roundingMask]),
  );
  const high = build.value('G_SMULH', type, value, multiplier);
  const corrected = build.value('G_ADD', type, high, build.value('G_MUL', type, value, correction));
  const floor = build.value('G_ASHR', type, corrected, shift);
  const isNegative = build.value('G_LSHR', type, floor, build.constant(amountType, bits - 1));
  return build.value('G_ADD', type, floor, build.value('G_AND', type, isNegative, roundingMask));
}

const hasHighProduct = need<Division>(({ result }, context) => {
  const type = result.type!;
  const wide = type.withElement(scalar(2 * type.element.bits));
  return (
    isLegal(context, ['G_SMULH', type]) || isLegal(context, ['G_MUL', wide]) || (wide.isScalar && wide.bits % 32 !== 0)
  );
}, 'The GPU has no instruction for the high half of such a product.');

export const byConstant = DIVISIONS.flatMap(({ name, quotient, remainder, high, quotientOf }): CombineRule[] => {
  const guards = [
    isNotForSize,
    emits<Division>(({ result }) => [high, result.type!]),
    ...(name === 'signed' ? [hasHighProduct] : []),
  ];
  return [
    patternRule({
      id: `combine.divide.${name}-constant`,
      pattern: tree(quotient, 'value', NONZERO),
      guards,
      emit: (build, found) => build.forward(found.result, quotientOf(build, found)),
      why: () =>
        'The divisor is a constant, so the high half of a product with its scaled reciprocal gives the quotient.',
    }),
    patternRule({
      id: `combine.remainder.${name}-constant`,
      pattern: tree(remainder, 'value', NONZERO),
      guards,
      emit(build, found) {
        const { result, value, divisor } = found;
        const multiple = build.value('G_MUL', result.type!, quotientOf(build, found), divisor);
        build.forward(result, build.value('G_SUB', result.type!, value, multiple));
      },
      why: () =>
        'The divisor is a constant, so a product with its scaled reciprocal gives the quotient, and that the remainder.',
    }),
  ];
});

export const highProductAsShift = patternRule({
  id: 'combine.multiply.high-power-of-two',
  pattern: tree(
    'G_UMULH',
    'value',
    divisorThat('a power of two above 1', (value) => value > 1n && isPowerOfTwo(value)),
  ),
  guards: [
    { emits: ({ result }, { target }) => ['G_LSHR', result.type!, shiftAmountType(result.type!, target)] },
    { emits: ({ result }) => ['G_CTLZ', result.type!, result.type!] },
  ],
  emit(build, { result, value, divisor }) {
    const type = result.type!;
    const zeros = build.value('G_CTLZ', type, divisor);
    const power = build.value('G_SUB', type, build.constant(type, type.element.bits - 1), zeros);
    const amount = build.value('G_SUB', type, build.constant(type, type.element.bits), power);
    build.value('G_LSHR', result, value, build.resize('G_ZEXT', shiftAmountType(type, build.target), amount));
  },
  why: ({ value }) =>
    `The high half of a product with a power of two is the top bits of ${value}, which a shift gives.`,
});
