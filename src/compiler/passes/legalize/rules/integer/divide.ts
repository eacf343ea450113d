// The GPU has no integer divider. A floating-point reciprocal, refined by Newton's method, gives a quotient that is
// at most 2 too small, and two conditional steps correct it.
import type { Instruction } from '../../../../mir/instruction.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S32, S64 } from '../../../../mir/types.ts';
import type { CseBuilder, Typed } from '../../../../rewrite/cse-builder.ts';
import { Calculator } from '../../actions/calculator.ts';
import { convertResult, convertSource, sourcePositions } from '../../actions/operands.ts';
import { typeIs, widerThan } from '../../conditions.ts';
import type { LegalizeRule } from '../../context.ts';
import { atLeast, lower, scalarize, toPowerOfTwo, unsupported, variant, when } from '../../rows.ts';
import { table } from '../../table.ts';
import type { Expansion, Row } from '../../table.ts';

/** Where the quotient and the remainder go, if they are wanted. */
interface Outputs {
  readonly quotient?: Register;
  readonly remainder?: Register;
}

type Divider = (build: CseBuilder, dividend: Register, divisor: Register, outputs: Outputs) => void;

// A little under 2^32 and 2^64, so that the estimate of the reciprocal is never too large.
const SCALE_32 = 2 ** 32 - 2 ** 9;
const SCALE_64 = 2 ** 64 - 2 ** 42;

const divide32: Divider = (build, dividend, divisor, outputs) => {
  const math = new Calculator(build, S32);
  const reciprocal = math.op('G_AMDGPU_RCP_IFLAG', math.op('G_UITOFP', divisor));
  const estimate = math.op('G_FPTOUI', math.op('G_FMUL', reciprocal, build.floatConstant(S32, SCALE_32)));
  const error = math.op('G_MUL', math.op('G_SUB', 0, divisor), estimate);
  const inverse = math.op('G_ADD', estimate, math.op('G_UMULH', estimate, error));
  let quotient = math.op('G_UMULH', dividend, inverse);
  let remainder = math.op('G_SUB', dividend, math.op('G_MUL', quotient, divisor));
  const one = math.constant(1);
  const correct = (newQuotient: Typed | undefined, newRemainder: Typed | undefined): void => {
    const isShort = math.test('uge', remainder, divisor);
    if (newQuotient)
      quotient = build.value('G_SELECT', newQuotient, isShort, math.op('G_ADD', quotient, one), quotient);
    if (newRemainder)
      remainder = build.value('G_SELECT', newRemainder, isShort, math.op('G_SUB', remainder, divisor), remainder);
  };
  correct(outputs.quotient && S32, S32);
  correct(outputs.quotient, outputs.remainder);
};

/** About 2^64 / divisor, as two dwords. */
function estimateInverse64(build: CseBuilder, divisor: Register): Register[] {
  const math = new Calculator(build, S32);
  const float = (value: number): Register => build.floatConstant(S32, value);
  const [low, high] = build.unmerge(S32, divisor).map((half) => math.op('G_UITOFP', half));
  const reciprocal = math.op('G_AMDGPU_RCP_IFLAG', math.op('G_FMAD', high, float(2 ** 32), low));
  const scaled = math.op('G_FMUL', reciprocal, float(SCALE_64));
  const upper = math.op('G_INTRINSIC_TRUNC', math.op('G_FMUL', scaled, float(2 ** -32)));
  const lower = math.op('G_FMAD', upper, float(-(2 ** 32)), scaled);
  return [lower, upper].map((half) => math.op('G_FPTOUI', half));
}

function inverse64(build: CseBuilder, divisor: Register): { inverse: Register; zero: Register } {
  const [dword, wide] = [new Calculator(build, S32), new Calculator(build, S64)];
  let halves = estimateInverse64(build, divisor);
  let inverse = build.merge(S64, halves);
  const negated = wide.op('G_SUB', 0, divisor);
  const correction = (): Register[] =>
    build.unmerge(S32, wide.op('G_UMULH', inverse, wide.op('G_MUL', negated, inverse)));
  const apply = ([lowStep, highStep]: Register[]): void => {
    const [low, carry] = dword.withCarry('G_UADDO', halves[0], lowStep);
    halves = [low, dword.withCarry('G_UADDE', halves[1], highStep, carry)[0]];
    inverse = build.merge(S64, halves);
  };
  apply(correction());
  const second = correction();
  const zero = dword.constant(0);
  apply(second);
  return { inverse, zero };
}

/** A remainder in dwords. `unborrowed` is the high dword before `borrow`, from the low one, is taken off. */
type Remainder = Record<'whole' | 'low' | 'high' | 'unborrowed' | 'borrow', Register>;

function firstRemainder(build: CseBuilder, dividend: Register[], product: Register[]): Remainder {
  const dword = new Calculator(build, S32);
  const [low, borrow] = dword.withCarry('G_USUBO', dividend[0], product[0]);
  const [high] = dword.withCarry('G_USUBE', dividend[1], product[1], borrow);
  const unborrowed = dword.op('G_SUB', dividend[1], product[1]);
  return { whole: build.merge(S64, [low, high]), low, high, unborrowed, borrow };
}

const divide64: Divider = (build, dividend, divisor, outputs) => {
  const [dword, wide] = [new Calculator(build, S32), new Calculator(build, S64)];
  const { inverse, zero } = inverse64(build, divisor);
  const dividendHalves = build.unmerge(S32, dividend);
  const quotient = wide.op('G_UMULH', dividend, inverse);
  const first = firstRemainder(build, dividendHalves, build.unmerge(S32, wide.op('G_MUL', divisor, quotient)));
  const [divisorLow, divisorHigh] = build.unmerge(S32, divisor);
  const holdsDivisor = ({ low, high }: Remainder): Register => {
    const byHigh = dword.op('G_SEXT', dword.test('uge', high, divisorHigh));
    const byLow = dword.op('G_SEXT', dword.test('uge', low, divisorLow));
    return dword.op('G_SELECT', dword.test('eq', high, divisorHigh), byLow, byHigh);
  };
  const lessDivisor = (previous: Remainder): Remainder => {
    const [low, borrow] = dword.withCarry('G_USUBO', previous.low, divisorLow);
    const [unborrowed] = dword.withCarry('G_USUBE', previous.unborrowed, divisorHigh, previous.borrow);
    const [high] = dword.withCarry('G_USUBE', unborrowed, zero, borrow);
    return { whole: build.merge(S64, [low, high]), low, high, unborrowed, borrow };
  };
  const isShortOnce = holdsDivisor(first);
  const second = lessDivisor(first);
  const plusOne = wide.op('G_ADD', quotient, 1);
  const isShortTwice = holdsDivisor(second);
  const plusTwo = wide.op('G_ADD', plusOne, 1);
  const third = lessDivisor(second);
  const choose = (result: Register, estimate: Register, once: Register, twice: Register): void => {
    const corrected = wide.op('G_SELECT', dword.test('ne', isShortTwice, zero), twice, once);
    wide.into(result, 'G_SELECT', dword.test('ne', isShortOnce, zero), corrected, estimate);
  };
  if (outputs.quotient) choose(outputs.quotient, quotient, plusOne, plusTwo);
  if (outputs.remainder) choose(outputs.remainder, first.whole, second.whole, third.whole);
};

function outputsOf({ opcode, results }: Instruction): Outputs {
  return {
    quotient: opcode.includes('DIV') ? results[0] : undefined,
    remainder: opcode.endsWith('REM') ? results.at(-1) : undefined,
  };
}

const dividerFor = (root: Instruction): Divider => (root.type(0) === S32 ? divide32 : divide64);

const divideUnsigned: Expansion = (build, root) =>
  dividerFor(root)(build, root.sources[0], root.sources[1], outputsOf(root));

const divideSigned: Expansion = (build, root) => {
  const math = new Calculator(build, root.type(0));
  const topBit = build.constant(S32, math.type.bits - 1);
  const signs = root.sources.map((source) => math.op('G_ASHR', source, topBit));
  const [dividend, divisor] = root.sources
    .map((source, at) => math.op('G_ADD', source, signs[at]))
    .map((sum, at) => math.op('G_XOR', sum, signs[at]));
  const outputs = outputsOf(root);
  const [quotient, remainder] = [outputs.quotient, outputs.remainder].map(
    (output) => output && build.register(math.type),
  );
  dividerFor(root)(build, dividend, divisor, { quotient, remainder });
  const giveSign = (result: Register, magnitude: Register, sign: Register): Register =>
    math.into(result, 'G_SUB', math.op('G_XOR', magnitude, sign), sign);
  if (quotient) giveSign(outputs.quotient!, quotient, math.op('G_XOR', ...signs));
  if (remainder) giveSign(outputs.remainder!, remainder, signs[0]);
};

function divisionTable(sign: 'U' | 'S', expansion: Row): LegalizeRule[] {
  return table({
    family: `divide.${sign === 'S' ? 'signed' : 'unsigned'}`,
    opcodes: [`G_${sign}DIV`, `G_${sign}REM`, `G_${sign}DIVREM`],
    widen(build, root, type) {
      for (const position of sourcePositions(root))
        convertSource(build, root, position, type, sign === 'S' ? 'G_SEXT' : 'G_ZEXT');
      const { next } = root;
      root.results.forEach((_, position) =>
        convertResult(build.before(next?.previous ?? root.block!.last!), root, position, type),
      );
    },
    rows: [
      when(typeIs(0, S32, S64), expansion),
      atLeast(0, S32),
      variant('too-wide', unsupported(widerThan(0, 64))),
      toPowerOfTwo(0),
      scalarize(0),
      unsupported(),
    ],
  });
}

export const divideRules = [
  ...divisionTable(
    'U',
    lower(
      'by-reciprocal',
      'multiplies by an estimate of the reciprocal and corrects the result, for want of a divider',
      divideUnsigned,
    ),
  ),
  ...divisionTable(
    'S',
    lower('by-magnitudes', 'divides the magnitudes by way of a reciprocal and then restores the sign', divideSigned),
  ),
];
