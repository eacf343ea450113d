// The hardware has only an approximate reciprocal, which Newton-Raphson steps refine.
import { registerClass } from '../../../../target/register-classes.ts';
import { floatConstantOf } from '../../../../mir/look.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S1, S32 } from '../../../../mir/types.ts';
import type { CseBuilder } from '../../../../rewrite/cse-builder.ts';
import { both, condition, either } from '../../conditions.ts';
import { rule } from '../../context.ts';
import type { LegalizeRule } from '../../context.ts';
import { lower } from '../../rows.ts';
import { table } from '../../table.ts';
import { marked, mayApproximate } from './facts.ts';
import { formula } from './formula.ts';
import type { Formula } from './formula.ts';
import { isDouble, isNative, isNativeHalf, isSingle, towardsNative, widenFloats } from './shared-rows.ts';

/** Bits 4 and 5 of the MODE register, as S_SETREG names them. */
const SINGLE_DENORMAL_FIELD = 2305;
const KEEP_DENORMALS = 3;
const SIGN_AND_EXPONENT = 0xff800000;

const dividesOne = condition(
  ({ root }) => Math.abs(floatConstantOf(root!.register(1)) ?? 0) === 1,
  'the dividend is 1 or -1',
  'the dividend is not 1 or -1',
);

const isApproximateSingle = both(isSingle, mayApproximate);

const reciprocal = formula(({ math, answer }, one, divisor) =>
  answer.call('rcp', floatConstantOf(one) === 1 ? divisor : math.negate(divisor)),
);

const timesReciprocal = formula(({ math, answer }, dividend, divisor) =>
  answer.multiply(dividend, math.call('rcp', divisor)),
);

const refinedReciprocal = formula(({ math, answer }, dividend, divisor) => {
  const { plain } = math;
  const [negated, one] = [plain.negate(divisor), plain.constant(1)];
  const refine = (estimate: Register): Register => plain.fma(plain.fma(negated, estimate, one), estimate, estimate);
  const inverse = refine(refine(math.call('rcp', divisor)));
  const quotient = plain.multiply(dividend, inverse);
  answer.plain.fma(plain.fma(negated, quotient, dividend), inverse, quotient);
});

const divideHalves = formula(({ math, answer, build }, dividend, divisor) => {
  const single = math.to(S32);
  const [top, bottom] = [single.op('G_FPEXT', dividend), single.op('G_FPEXT', divisor)];
  const negated = single.plain.negate(bottom);
  const inverse = single.call('rcp', bottom);
  const mad = (...terms: Register[]): Register =>
    single.op(build.target.has('mad-mac-f32-insts') ? 'G_FMAD' : 'G_FMA', ...terms);
  const estimate = single.multiply(top, inverse);
  const quotient = mad(mad(negated, estimate, top), inverse, estimate);
  const correction = single.multiply(mad(negated, quotient, top), inverse);
  const nudge = build.value('G_AND', S32, correction, build.constant(S32, SIGN_AND_EXPONENT));
  answer.call('div.fixup', math.op('G_FPTRUNC', single.add(nudge, quotient)), divisor, dividend);
});

/** Runs `steps` with 32-bit denormals on, whatever the function's mode. */
function withDenormals<Result>(build: CseBuilder, steps: () => Result): Result {
  const { mode, hasDynamicDenormals: isDynamic } = build.fn.info;
  const usual = Number(mode.fp32InputDenormals) + 2 * Number(mode.fp32OutputDenormals);
  if (usual === KEEP_DENORMALS && !isDynamic) return steps();
  const saved = isDynamic && build.value('S_GETREG_B32', registerClass('sreg_32'), SINGLE_DENORMAL_FIELD);
  const others = Number(mode.fp64Fp16InputDenormals) + 2 * Number(mode.fp64Fp16OutputDenormals);
  const set = (value: number): unknown =>
    build.target.generation >= 10
      ? build.emit('S_DENORM_MODE', [], [value + 4 * others])
      : build.emit('S_SETREG_IMM32_B32', [], [value, SINGLE_DENORMAL_FIELD]);
  set(KEEP_DENORMALS);
  const result = steps();
  if (saved) build.emit('S_SETREG_B32', [], [saved, SINGLE_DENORMAL_FIELD]);
  else set(usual);
  return result;
}

const scaled = (math: Formula, dividend: Register, divisor: Register, which: 'divisor' | 'dividend'): Register[] =>
  math.callWith([S1], 'div.scale', dividend, divisor, Number(which === 'dividend'));

const divideSingles = formula(({ math, answer, build }, dividend, divisor) => {
  const one = math.constant(1);
  const [bottom] = scaled(math, dividend, divisor, 'divisor');
  const [top, wasScaled] = scaled(math, dividend, divisor, 'dividend');
  const [estimate, negated] = [math.call('rcp', bottom), math.negate(bottom)];
  const terms = withDenormals(build, () => {
    const inverse = math.fma(math.fma(negated, estimate, one), estimate, estimate);
    const rough = math.multiply(top, inverse);
    const quotient = math.fma(math.fma(negated, rough, top), inverse, rough);
    return [math.fma(negated, quotient, top), inverse, quotient];
  });
  answer.call('div.fixup', math.call('div.fmas', ...terms, wasScaled), divisor, dividend);
});

const divideDoubles = formula(({ math, answer, build }, dividend, divisor) => {
  const one = math.constant(1);
  const [bottom] = scaled(math, dividend, divisor, 'divisor');
  const [negated, estimate] = [math.negate(bottom), math.call('rcp', bottom)];
  const better = math.fma(estimate, math.fma(negated, estimate, one), estimate);
  const error = math.fma(negated, better, one);
  const [top, reported] = scaled(math, dividend, divisor, 'dividend');
  const inverse = math.fma(better, error, better);
  const quotient = math.multiply(top, inverse);
  const remainder = math.fma(negated, quotient, top);
  const wasScaled = build.target.generation > 6 ? reported : compareExponents(build, [dividend, divisor, bottom, top]);
  answer.call('div.fixup', math.call('div.fmas', remainder, inverse, quotient, wasScaled), divisor, dividend);
});

/** The first generation reports wrongly whether it scaled, so this looks at whether just one exponent changed. */
function compareExponents(build: CseBuilder, values: Register[]): Register {
  const [dividend, divisor, bottom, top] = values.map((value) => build.unmerge(S32, value)[1]);
  return build.value('G_XOR', S1, build.compare('eq', S1, dividend, top), build.compare('eq', S1, divisor, bottom));
}

const divideFast = formula(({ math, answer }, dividend, divisor) => {
  const size = math.op('G_FABS', divisor);
  const [limit, small, one] = [2 ** 96, 2 ** -32, 1].map((value) => math.constant(value));
  const scale = math.select(math.compare('ogt', size, limit), small, one);
  answer.multiply(scale, math.multiply(dividend, math.call('rcp', math.multiply(divisor, scale))));
});

const remainder = formula(({ math, answer }, dividend, divisor) =>
  answer.fma(math.negate(math.op('G_INTRINSIC_TRUNC', math.op('G_FDIV', dividend, divisor))), divisor, dividend),
);

export const divisionRules: LegalizeRule[] = [
  ...table({
    family: 'float.divide',
    opcodes: ['G_FDIV'],
    widen: widenFloats,
    rows: [
      lower('refined', 'multiplies by a reciprocal that is refined twice', refinedReciprocal, isDouble, mayApproximate),
      lower(
        'reciprocal',
        'is one reciprocal instruction',
        reciprocal,
        dividesOne,
        either(isNativeHalf, isApproximateSingle),
      ),
      lower(
        'approximate',
        'multiplies by the reciprocal',
        timesReciprocal,
        either(isApproximateSingle, both(isNativeHalf, either(mayApproximate, marked('arcp', 'a reciprocal')))),
      ),
      lower('half', 'is worked out in 32 bits and corrected before it is rounded', divideHalves, isNativeHalf),
      lower(
        'single',
        'scales its inputs, refines a reciprocal with denormals on, and fixes up the special cases',
        divideSingles,
        isSingle,
      ),
      lower(
        'double',
        'scales its inputs, refines a reciprocal, and fixes up the special cases',
        divideDoubles,
        isDouble,
      ),
      towardsNative,
    ],
  }),
  ...table({
    family: 'float.remainder',
    opcodes: ['G_FREM'],
    widen: widenFloats,
    rows: [
      lower('by-division', 'subtracts the truncated quotient times the divisor', remainder, isNative),
      towardsNative,
    ],
  }),
  rule({
    id: 'legalize.float.divide.fast',
    opcodes: ['llvm.amdgcn.fdiv.fast'],
    emit: divideFast,
    why: () =>
      'The fast division multiplies by the reciprocal, scaling a huge divisor down so that this does not underflow.',
  }),
];
