// Floating-point operations that have a cheaper equal.
import { bitLength } from '../../../analysis/bit-facts.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import type { Register } from '../../../mir/registers.ts';
import { S32 } from '../../../mir/types.ts';
import {
  acrossCopies,
  allOf,
  anyOf,
  behindCopies,
  either,
  once,
  registerLeaf,
  rest,
  tree,
} from '../../../rewrite/patterns.ts';
import { isInlineFloat } from '../../../target/inline-constants.ts';
import { patternRule, rule } from '../context.ts';
import { copied, exactFloat, floatOrSplatOf } from '../facts/constants.ts';
import type { FloatConstant } from '../facts/constants.ts';
import { readersOf } from '../facts/readers.ts';

export const negatedTerm = (
  [
    ['add', either('G_FADD', 'left', tree('G_FNEG', 'right')), 'G_FSUB'],
    ['subtract', tree('G_FSUB', 'left', tree('G_FNEG', 'right')), 'G_FADD'],
  ] as const
).map(([name, pattern, opposite]) =>
  patternRule({
    id: `combine.float.${name}-negated`,
    pattern,
    guards: [{ emits: ({ result }) => [opposite, result.type!] }],
    emit: (build, { root, left, right }) => build.reshape(root, [left, right], { opcode: opposite }),
    why: ({ right }) => `A ${opposite} of ${right} itself needs no negation.`,
  }),
);

export const negatedFactors = patternRule({
  id: 'combine.float.both-negated',
  pattern: tree(['G_FMUL', 'G_FDIV', 'G_FMAD', 'G_FMA'], tree('G_FNEG', 'a'), tree('G_FNEG', 'b'), rest('addend')),
  emit: (build, { root, a, b, addend }) => build.reshape(root, [a, b, ...addend]),
  why: ({ a, b }) => `The negations of ${a} and ${b} cancel.`,
});

export const subtractedFromZero = patternRule({
  id: 'combine.float.from-zero',
  pattern: tree('G_FSUB', allOf('zero', anyOf(exactFloat(-0), exactFloat(0))), 'value'),
  guards: [
    {
      needs: ({ root, zero }) => root.has('nsz') || Object.is(floatOrSplatOf(zero)!.value, -0),
      otherwise: 'Without the flag nsz, 0.0 minus 0.0 has to give 0.0.',
    },
  ],
  emit: (build, { result, value }) =>
    build.value('G_FNEG', result, build.value('G_FCANONICALIZE', result.type!, value)),
  why: ({ value }) =>
    `Subtracting ${value} from zero negates it. It is made canonical first, as the subtraction would have done.`,
});

export const magnitudeOfNegation = patternRule({
  id: 'combine.float.magnitude-of-negation',
  pattern: acrossCopies(tree('G_FABS', tree('G_FNEG', 'value'))),
  emit: (build, { root, result, value }) => build.fresh(root.flags, 'G_FABS', result, value),
  why: ({ value }) => `The sign is dropped, so ${value} need not be negated first.`,
});

const isUnit = (register: Register): boolean => Math.abs(floatOrSplatOf(register, false)?.value ?? 0) === 1;

/** The first in the block comes first. */
function divisionsLike(root: Instruction): Instruction[] | undefined {
  const divisor = root.register(2);
  if (!root.has('arcp') || isUnit(root.register(1))) return undefined;
  const divisions = [root];
  for (const other of readersOf(divisor)) {
    if (other === root || other.block !== root.block || other.opcode !== 'G_FDIV' || !other.has('arcp')) continue;
    if (other.register(1) === divisor || isUnit(other.register(1))) continue;
    divisions.push(root.block!.precedes(other, divisions[0]) ? divisions.splice(0, 1, other)[0] : other);
  }
  return divisions.length > 1 ? divisions : undefined;
}

export const sharedDivisor = rule({
  id: 'combine.float.shared-divisor',
  opcodes: ['G_FDIV'],
  shape: 'several divisions with the flag arcp by one divisor in one block',
  match: divisionsLike,
  emit(build, divisions) {
    const [first] = divisions;
    const one = build.before(first).floatConstant(first.type(0), 1);
    const reciprocal = build.flagged(first.flags, 'G_FDIV', first.type(0), one, first.register(2));
    for (const each of divisions) {
      build.before(each).flagged(each.flags, 'G_FMUL', each.register(0), each.register(1), reciprocal);
      build.erase(each);
    }
  },
  why: (divisions) =>
    `With the flag arcp, ${divisions.length} divisions by ${divisions[0].register(2)} become one reciprocal and as many multiplies.`,
});

const MOST_MULTIPLIES_FOR_SIZE = 7;
const magnitude = (value: bigint): bigint => (value < 0n ? -value : value);

export const powerOfZero = patternRule({
  id: 'combine.float.power-of-zero',
  pattern: tree('G_FPOWI', 'base', 0),
  emit: (build, { result }) => build.floatConstant(result, 1),
  why: () => 'Anything to the power of 0 is 1.0.',
});

export const constantPower = patternRule({
  id: 'combine.float.constant-power',
  pattern: tree('G_FPOWI', 'base', copied('power')),
  guards: [
    {
      needs: ({ power }, { fn: { ir } }) => {
        const steps = bitLength(magnitude(power)) + magnitude(power).toString(2).replaceAll('0', '').length;
        return steps <= MOST_MULTIPLIES_FOR_SIZE || !(ir.attributes.has('optsize') || ir.attributes.has('minsize'));
      },
      otherwise: 'The function is optimized for size, and this would take too many multiplies.',
    },
  ],
  emit(build, { root, result, base, power }) {
    const type = result.type!;
    let product: Register | undefined;
    for (let bits = magnitude(power), square = base; bits > 0n; bits >>= 1n) {
      if (bits & 1n) product = product ? build.value('G_FMUL', type, product, square) : square;
      square = build.value('G_FMUL', type, square, square);
    }
    build.value(
      'COPY',
      result,
      power < 0n ? build.flagged(root.flags, 'G_FDIV', type, build.floatConstant(type, 1), product!) : product!,
    );
  },
  why: ({ power }) => `The power ${power} is a constant, so repeated squaring gives the result.`,
});

function powerOfTwoIn(register: Register): (FloatConstant & { exponent: number }) | undefined {
  const found = floatOrSplatOf(register, false);
  const exponent = Math.round(Math.log2(Math.abs(found?.value ?? 0)));
  return found && Number.isFinite(exponent) && 2 ** exponent === Math.abs(found.value)
    ? { ...found, exponent }
    : undefined;
}

export const scaledByChoice = patternRule({
  id: 'combine.float.scale-by-choice',
  pattern: tree(
    'G_FMUL',
    'value',
    behindCopies(
      once(
        tree(
          'G_SELECT',
          'condition',
          registerLeaf('yes', 'a power of two', powerOfTwoIn),
          registerLeaf('no', 'a power of two', powerOfTwoIn),
        ),
      ),
    ),
  ),
  guards: [
    { needs: ({ yes, no }) => yes.value < 0 === no.value < 0, otherwise: 'The two factors differ in sign.' },
    {
      needs: ({ yes, no }, { target }) =>
        yes.format !== 'float' || ![yes, no].every(({ pattern }) => isInlineFloat(pattern, 'float', target)),
      otherwise: 'Both factors are inline constants already.',
    },
  ],
  emit(build, { root, result, value, condition, yes, no }) {
    const type = result.type!.withElement(S32);
    const exponent = build.value(
      'G_SELECT',
      type,
      condition,
      build.constant(type, yes.exponent),
      build.constant(type, no.exponent),
    );
    const signed = yes.value < 0 ? build.flagged(value.definition?.flags ?? 0, 'G_FNEG', result.type!, value) : value;
    build.flagged(root.flags, 'G_FLDEXP', result, signed, exponent);
  },
  why: ({ yes, no }) =>
    `Both factors are powers of two, so it selects between the exponents ${yes.exponent} and ${no.exponent}, which are cheaper constants.`,
});
