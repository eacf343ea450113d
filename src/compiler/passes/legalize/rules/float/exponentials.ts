// The hardware has a power of two that flushes denormal results. The other exponentials are built on that.
import type { OpcodeName } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S32, S64 } from '../../../../mir/types.ts';
import { either, has16Bit, not, typeIs } from '../../conditions.ts';
import type { LegalizeRule } from '../../context.ts';
import { atLeast, legal, lower, scalarize, unsupported, when } from '../../rows.ts';
import { table } from '../../table.ts';
import { convertResult, convertSource } from '../../actions/operands.ts';
import { mayApproximate, mayReadDenormal } from './facts.ts';
import { formula } from './formula.ts';
import type { Formula } from './formula.ts';
import { isHalf, isNativeHalf, isSingle, towardsNative, viaSingle, widenFloats } from './shared-rows.ts';
import { highBitsOf, isFmaFast } from './split-constants.ts';
import type { SplitConstant } from './split-constants.ts';

interface Base {
  /** The base's own base-2 logarithm. */
  readonly log2: SplitConstant;
  /** The exponents past which the result is zero, and infinite. */
  readonly range: readonly [number, number];
  /** Below `threshold` the result is denormal: `offset` is added first, and `factor` takes that back. */
  readonly denormal: { readonly threshold: number; readonly offset: number; readonly factor: number };
}

const BASES = new Map<OpcodeName, Base>([
  [
    'G_FEXP',
    {
      log2: { value: Math.LOG2E, forFma: [1.442695, 1.9259629e-8], forMultiply: [1.4423828, 0.00031222837] },
      range: [-103.27893, 88.72284],
      denormal: { threshold: -87.33655, offset: 64, factor: Math.exp(-64) },
    },
  ],
  [
    'G_FEXP10',
    {
      log2: { value: Math.log2(10), forFma: [3.321928, 7.059537e-8], forMultiply: [3.321289, 0.00063903234] },
      range: [-44.85347, 38.53184],
      denormal: { threshold: -37.92978, offset: 32, factor: 1e-32 },
    },
  ],
]);

function exp2(math: Formula, exponent: Register): Register {
  return math.type === S32 ? math.call('exp2', exponent) : math.op('G_FEXP2', exponent);
}

const scaledExp2 = formula(({ math, answer }, source) => {
  const isSmall = math.compare('olt', source, -126);
  const power = math.call('exp2', math.add(source, math.select(isSmall, 64, 0)));
  answer.multiply(power, math.select(isSmall, 2 ** -64, 1));
});

/** One power of two is not exact enough for base 10, so the constant's head and tail each get one. */
function approximate(math: Formula, answer: Formula, opcode: OpcodeName, exponent: Register): Register {
  const { value, forMultiply } = BASES.get(opcode)!.log2;
  if (opcode === 'G_FEXP') return exp2(answer, math.multiply(exponent, value));
  const [head, tail] = forMultiply.map((part) => math.constant(part));
  const ofTail = exp2(math, math.multiply(exponent, tail));
  return answer.multiply(exp2(math, math.multiply(exponent, head)), ofTail);
}

const approximateScaled = formula(({ math, answer, root: { opcode } }, source) => {
  const { threshold, offset, factor } = BASES.get(opcode)!.denormal;
  const choose = (each: Formula): Formula => (opcode === 'G_FEXP' ? each : each.plain);
  const isSmall = choose(math).compare('olt', source, threshold);
  const power = approximate(math, math, opcode, choose(math).select(isSmall, math.add(source, offset), source));
  choose(answer).select(isSmall, math.multiply(power, factor), power);
});

const halfViaSingle = formula(({ math, answer, root }, source) => {
  const single = math.to(S32);
  const exponent = single.multiply(single.op('G_FPEXT', source), BASES.get(root.opcode)!.log2.value);
  answer.op('G_FPTRUNC', single.call('exp2', exponent));
});

/** The product as a rounded part and what the rounding lost. */
function splitProduct(math: Formula, value: Register, { forFma, forMultiply }: SplitConstant): [Register, Register] {
  if (isFmaFast(math.build.target)) {
    const head = math.constant(forFma[0]);
    const product = math.multiply(value, head);
    const lost = math.fma(value, head, math.negate(product));
    return [product, math.fma(value, forFma[1], lost)];
  }
  const high = highBitsOf(math, value);
  const [low, head] = [math.subtract(value, high), math.constant(forMultiply[0])];
  const [product, tail] = [math.multiply(high, head), math.constant(forMultiply[1])];
  return [product, math.multiplyAdd(high, tail, math.multiplyAdd(low, head, math.multiply(low, tail)))];
}

const precise = formula(({ math, answer, build, root }, source) => {
  const { log2, range } = BASES.get(root.opcode)!;
  const { plain } = math;
  const [product, lost] = splitProduct(math, source, log2);
  const whole = math.op('G_INTRINSIC_ROUNDEVEN', product);
  const fraction = math.add(math.withoutContraction.subtract(product, whole), lost);
  const exponent = build.value('G_FPTOSI', S32, whole);
  const power = math.op('G_FLDEXP', math.call('exp2', fraction), exponent);
  const [lowest, zero] = [math.constant(range[0]), math.constant(0)];
  const floored = plain.select(plain.compare('olt', source, lowest), zero, power);
  answer.plain.op(
    'COPY',
    root.has('ninf') ? floored : math.select(plain.compare('ogt', source, range[1]), Infinity, floored),
  );
});

const power = formula(({ math, answer }, base, exponent) => {
  const single = math.to(S32);
  const factors = [math.op('G_FLOG2', base), exponent];
  const product = single.call(
    'fmul.legacy',
    ...factors.map((factor) => (math.type === S32 ? factor : single.op('G_FPEXT', factor))),
  );
  answer.op('G_FEXP2', math.type === S32 ? product : math.plain.op('G_FPTRUNC', product));
});

const integerPower = formula(({ math, answer }, base, exponent) =>
  answer.op('G_FPOW', base, math.plain.op('G_SITOFP', exponent)),
);

export const exponentialRules: LegalizeRule[] = [
  ...table({
    family: 'float.exp2',
    opcodes: ['G_FEXP2'],
    rows: [
      legal(isHalf, has16Bit),
      lower('half', 'uses the 32-bit instruction', viaSingle('exp2'), isHalf),
      lower(
        'scaled',
        'adds 64 to a very low exponent, and multiplies the result by 2^-64',
        scaledExp2,
        isSingle,
        mayReadDenormal,
      ),
      lower(
        'direct',
        'is one instruction',
        formula(({ answer }, source) => answer.call('exp2', source)),
        isSingle,
      ),
      scalarize(0),
      unsupported(),
    ],
  }),
  ...table({
    family: 'float.exp',
    opcodes: [...BASES.keys()],
    widen: widenFloats,
    rows: [
      lower(
        'scaled',
        'is a power of two, offset where the result would be denormal',
        approximateScaled,
        isSingle,
        mayApproximate,
        mayReadDenormal,
      ),
      lower(
        'approximate',
        'is a power of two of the scaled exponent',
        formula(({ math, answer, root }, source) => approximate(math, answer, root.opcode, source)),
        either(isSingle, isHalf),
        mayApproximate,
      ),
      lower('half', 'is a 32-bit power of two', halfViaSingle, isHalf),
      lower(
        'precise',
        'splits the scaled exponent into a whole part for ldexp and a fraction for the power of two',
        precise,
        isSingle,
      ),
      towardsNative,
    ],
  }),
  ...table({
    family: 'float.pow',
    opcodes: ['G_FPOW'],
    widen: widenFloats,
    rows: [
      lower(
        'by-logarithm',
        'is 2 to the power of the exponent times the logarithm of the base',
        power,
        either(isSingle, isNativeHalf),
      ),
      towardsNative,
    ],
  }),
  ...table({
    family: 'float.powi',
    opcodes: ['G_FPOWI'],
    widen(build, root, type) {
      convertSource(build, root, 1, type, 'G_FPEXT');
      convertResult(build, root, 0, type, 'G_FPTRUNC');
    },
    rows: [
      when(not(has16Bit), atLeast(0, S32)),
      lower('by-pow', 'converts its exponent and becomes a G_FPOW', integerPower, either(isSingle, isHalf)),
      unsupported(typeIs(0, S64)),
    ],
  }),
];
