// From one floating-point format to another.
import type { Register } from '../../../../mir/registers.ts';
import { S16, S32, S64, V2S16, V2S32 } from '../../../../mir/types.ts';
import { Calculator } from '../../actions/calculator.ts';
import { convertResult } from '../../actions/operands.ts';
import { gpuHas, pairOf, typeIs } from '../../conditions.ts';
import type { LegalizeRule } from '../../context.ts';
import { legal, lower, narrow, piecesUpTo, scalarize, unsupported, variant, when } from '../../rows.ts';
import { table } from '../../table.ts';
import { mayApproximate } from './facts.ts';
import { formula } from './formula.ts';

const EXPONENT_MASK = 0x7ff;
/** From the bias of a double's exponent to that of a half's. */
const BIAS_CHANGE = 15 - 1023;
const LARGEST_EXPONENT = 30;
const HALF_INFINITY = 0x7c00;
const HALF_QUIET_BIT = 0x200;
const HALF_SIGN = 0x8000;
/** The working form has two bits below a half's ten: one to round by, and one that stands for all the rest. */
const WORKING_BITS = 12;

/** 1 if the comparison holds, otherwise 0. */
function bitFor(words: Calculator, predicate: string, left: Register, right: Register | number): Register {
  return words.op('G_ZEXT', words.test(predicate, left, right));
}

function denormalize(words: Calculator, fraction: Register, exponent: Register): Register {
  const shift = words.op('G_SMIN', words.op('G_SMAX', words.op('G_SUB', 1, exponent), 0), WORKING_BITS + 1);
  const significand = words.op('G_OR', fraction, 1 << WORKING_BITS);
  const shifted = words.op('G_LSHR', significand, shift);
  return words.op('G_OR', shifted, bitFor(words, 'ne', words.op('G_SHL', shifted, shift), significand));
}

function roundToEven(words: Calculator, value: Register): Register {
  const lastBits = words.op('G_AND', value, 0b111);
  const truncated = words.op('G_LSHR', value, 2);
  return words.op(
    'G_ADD',
    truncated,
    words.op('G_OR', bitFor(words, 'eq', lastBits, 0b011), bitFor(words, 'sgt', lastBits, 0b101)),
  );
}

/** Going by way of a float would round twice. */
const doubleToHalf = formula(({ answer, build }, source) => {
  const words = new Calculator(build, S32);
  const [low, high] = build.unmerge(S32, source);
  const exponent = words.op('G_ADD', words.op('G_AND', words.op('G_LSHR', high, 20), EXPONENT_MASK), BIAS_CHANGE);
  const leading = words.op('G_AND', words.op('G_LSHR', high, 8), 0xffe);
  const fraction = words.op(
    'G_OR',
    leading,
    bitFor(words, 'ne', words.op('G_OR', words.op('G_AND', high, 0x1ff), low), 0),
  );
  const quietBit = words.constant(HALF_QUIET_BIT);
  const notFinite = words.op('G_OR', words.op('G_SELECT', words.test('ne', fraction, 0), quietBit, 0), HALF_INFINITY);
  const normal = words.op('G_OR', fraction, words.op('G_SHL', exponent, WORKING_BITS));
  const denormal = denormalize(words, fraction, exponent);
  const rounded = roundToEven(words, words.op('G_SELECT', words.test('slt', exponent, 1), denormal, normal));
  const capped = words.op('G_SELECT', words.test('sgt', exponent, LARGEST_EXPONENT), HALF_INFINITY, rounded);
  const size = words.op('G_SELECT', words.test('eq', exponent, EXPONENT_MASK + BIAS_CHANGE), notFinite, capped);
  answer.plain.op('G_TRUNC', words.op('G_OR', words.op('G_AND', words.op('G_LSHR', high, 16), HALF_SIGN), size));
});

const inTwoSteps = formula(({ math, answer }, source) => answer.op('G_FPTRUNC', math.to(S32).op('G_FPTRUNC', source)));

const convertsPairs = gpuHas('an instruction that makes two halves at once', (target) =>
  target.has('cvt-pk-f16-f32-inst'),
);

export const precisionRules: LegalizeRule[] = [
  ...table({
    family: 'float.extend',
    opcodes: ['G_FPEXT'],
    narrow: (build, root, type) => convertResult(build, root, 0, type, 'G_FPEXT'),
    rows: [legal(pairOf([S64, S32], [S32, S16])), narrow(0, S32, pairOf([S64, S16])), scalarize(0), unsupported()],
  }),
  ...table({
    family: 'float.truncate',
    opcodes: ['G_FPTRUNC'],
    rows: [
      legal(pairOf([S32, S64], [S16, S32])),
      when(convertsPairs, variant('v2s16', legal(pairOf([V2S16, V2S32]))), piecesUpTo(0, V2S16)),
      scalarize(0),
      lower('two-steps', 'goes by way of a float', inTwoSteps, pairOf([S16, S64]), mayApproximate),
      lower('by-bits', 'is worked out in integers, so that it rounds only once', doubleToHalf, pairOf([S16, S64])),
      unsupported(),
    ],
  }),
  ...table({
    family: 'float.truncate-with-mode',
    opcodes: ['G_INTRINSIC_FPTRUNC_ROUND'],
    rows: [legal(typeIs(0, S16, S32)), scalarize(0)],
  }),
];
