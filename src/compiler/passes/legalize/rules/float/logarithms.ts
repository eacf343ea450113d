// The hardware has a base-2 logarithm that flushes denormals. The rest is built on that.
import type { Instruction } from '../../../../mir/instruction.ts';
import type { OpcodeName } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S32 } from '../../../../mir/types.ts';
import { has16Bit } from '../../conditions.ts';
import type { LegalizeRule } from '../../context.ts';
import { legal, lower, scalarize, unsupported, variant } from '../../rows.ts';
import { table } from '../../table.ts';
import { mayApproximate, mayBeDenormal, mayReadDenormal } from './facts.ts';
import { formula } from './formula.ts';
import type { Formula } from './formula.ts';
import { isHalf, isSingle, towardsNative, viaSingle, widenFloats } from './shared-rows.ts';
import { highBitsOf, isFmaFast } from './split-constants.ts';
import type { SplitConstant } from './split-constants.ts';

const SMALLEST_NORMAL = 2 ** -126;
const SCALE_EXPONENT = 32;

/** What turns a base-2 logarithm into each of the others. */
const FACTORS = new Map<OpcodeName, SplitConstant>([
  ['G_FLOG', { value: Math.LN2, forFma: [0.6931471, 5.769999e-8], forMultiply: [0.69311523, 3.1946183e-5] }],
  [
    'G_FLOG10',
    { value: Math.LN2 / Math.LN10, forFma: [0.30102998, 1.5481332e-8], forMultiply: [0.3010254, 4.6050386e-6] },
  ],
]);

const factorOf = (root: Instruction): SplitConstant => FACTORS.get(root.opcode)!;

function scaleDenormal(math: Formula, source: Register): { value: Register; isScaled: Register } {
  const isScaled = math.plain.compare('olt', source, SMALLEST_NORMAL);
  return { value: math.multiply(source, math.select(isScaled, 2 ** SCALE_EXPONENT, 1)), isScaled };
}

const scaledLog2 = formula(({ math, answer }, source) => {
  const { value, isScaled } = scaleDenormal(math, source);
  answer.subtract(math.call('log', value), math.select(isScaled, SCALE_EXPONENT, 0));
});

const timesFactor = formula(({ math, answer, root }, source) =>
  answer.multiply(math.type === S32 ? math.call('log', source) : math.op('G_FLOG2', source), factorOf(root).value),
);

const halfViaSingle = formula(({ math, answer, root }, source) => {
  const single = math.to(S32);
  const logarithm = single.call('log', single.plain.op('G_FPEXT', source));
  answer.plain.op('G_FPTRUNC', single.to(single.build.register(S32)).multiply(logarithm, factorOf(root).value));
});

const scaledTimesFactor = formula(({ math, answer, build, root }, source) => {
  const factor = factorOf(root).value;
  // LLVM 22 scales the input, and then takes the logarithm of the unscaled one.
  const { isScaled } = scaleDenormal(math, source);
  const logarithm = math.call('log', source);
  const offset = math.select(isScaled, -SCALE_EXPONENT * factor, 0);
  if (isFmaFast(build.target)) answer.fma(logarithm, factor, offset);
  else answer.multiplyAdd(logarithm, factor, offset);
});

function multiplyPrecisely(math: Formula, value: Register, { forFma, forMultiply }: SplitConstant): Register {
  const hasFma = isFmaFast(math.build.target);
  const exact = math.withoutContraction;
  const [head, tail] = (hasFma ? forFma : forMultiply).map((part) => math.constant(part));
  if (hasFma) {
    const product = exact.multiply(value, head);
    return exact.add(product, exact.fma(value, tail, exact.fma(value, head, exact.negate(product))));
  }
  const high = highBitsOf(math, value);
  const low = math.subtract(value, high);
  return exact.multiplyAdd(
    high,
    head,
    exact.multiplyAdd(low, head, exact.multiplyAdd(high, tail, exact.multiply(low, tail))),
  );
}

const preciseLog = formula(({ math, answer, build, root }, source) => {
  const factor = factorOf(root);
  const scaled = mayBeDenormal(source, build.fn, build.target) ? scaleDenormal(math, source) : undefined;
  const log2 = math.call('log', scaled?.value ?? source);
  let result = multiplyPrecisely(math, log2, factor);
  if (!root.has('nnan') || !root.has('ninf')) {
    const infinity = math.constant(Infinity);
    result = math.select(math.compare('olt', math.plain.op('G_FABS', log2), infinity), result, log2);
  }
  if (!scaled) return answer.plain.op('COPY', result);
  const zero = math.constant(0);
  return answer.subtract(result, math.select(scaled.isScaled, SCALE_EXPONENT * factor.value, zero));
});

export const logarithmRules: LegalizeRule[] = [
  ...table({
    family: 'float.log2',
    opcodes: ['G_FLOG2'],
    rows: [
      legal(isHalf, has16Bit),
      lower('half', 'uses the 32-bit instruction', viaSingle('log'), isHalf),
      lower(
        'scaled',
        'multiplies a denormal by 2^32, and takes 32 off its logarithm',
        scaledLog2,
        isSingle,
        mayReadDenormal,
      ),
      lower(
        'direct',
        'is one instruction',
        formula(({ answer }, source) => answer.call('log', source)),
        isSingle,
      ),
      scalarize(0),
      unsupported(),
    ],
  }),
  ...table({
    family: 'float.log',
    opcodes: [...FACTORS.keys()],
    widen: widenFloats,
    rows: [
      variant('half', lower('product', 'is the base-2 logarithm times a constant', timesFactor, isHalf, has16Bit)),
      lower('half', 'is the 32-bit base-2 logarithm times a constant', halfViaSingle, isHalf),
      lower(
        'scaled',
        'is the base-2 logarithm times a constant, with an offset for denormals',
        scaledTimesFactor,
        isSingle,
        mayApproximate,
        mayReadDenormal,
      ),
      lower('product', 'is the base-2 logarithm times a constant', timesFactor, isSingle, mayApproximate),
      lower(
        'precise',
        'multiplies the base-2 logarithm by a constant in two parts, to keep its low bits',
        preciseLog,
        isSingle,
      ),
      towardsNative,
    ],
  }),
];
