// From one floating-point format to another.
import type { Stem } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S1, S16, S32, S64, V2S16, V2S32 } from '../../../../mir/types.ts';
import type { CseBuilder } from '../../../../rewrite/cse-builder.ts';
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

type Word = Register | number;

/** Integer arithmetic on dwords, in which a number stands for a constant. */
class Words {
  constructor(private readonly build: CseBuilder) {}

  of(word: Word): Register {
    return typeof word === 'number' ? this.build.constant(S32, word) : word;
  }

  op(opcode: Stem<'G_'>, ...words: Word[]): Register {
    return this.build.value(`G_${opcode}`, S32, ...words.map((word) => this.of(word)));
  }

  test(predicate: string, left: Register, right: Word): Register {
    return this.build.compare(predicate, S1, left, this.of(right));
  }

  /** 1 if the comparison holds, otherwise 0. */
  bit(predicate: string, left: Register, right: Word): Register {
    return this.op('ZEXT', this.test(predicate, left, right));
  }
}

function denormalize(words: Words, fraction: Register, exponent: Register): Register {
  const shift = words.op('SMIN', words.op('SMAX', words.op('SUB', 1, exponent), 0), WORKING_BITS + 1);
  const significand = words.op('OR', fraction, 1 << WORKING_BITS);
  const shifted = words.op('LSHR', significand, shift);
  return words.op('OR', shifted, words.bit('ne', words.op('SHL', shifted, shift), significand));
}

function roundToEven(words: Words, value: Register): Register {
  const lastBits = words.op('AND', value, 0b111);
  const truncated = words.op('LSHR', value, 2);
  return words.op(
    'ADD',
    truncated,
    words.op('OR', words.bit('eq', lastBits, 0b011), words.bit('sgt', lastBits, 0b101)),
  );
}

/** Going by way of a float would round twice. */
const doubleToHalf = formula(({ answer, build }, source) => {
  const words = new Words(build);
  const [low, high] = build.unmerge(S32, source);
  const exponent = words.op('ADD', words.op('AND', words.op('LSHR', high, 20), EXPONENT_MASK), BIAS_CHANGE);
  const leading = words.op('AND', words.op('LSHR', high, 8), 0xffe);
  const fraction = words.op('OR', leading, words.bit('ne', words.op('OR', words.op('AND', high, 0x1ff), low), 0));
  const quietBit = words.of(HALF_QUIET_BIT);
  const notFinite = words.op('OR', words.op('SELECT', words.test('ne', fraction, 0), quietBit, 0), HALF_INFINITY);
  const normal = words.op('OR', fraction, words.op('SHL', exponent, WORKING_BITS));
  const denormal = denormalize(words, fraction, exponent);
  const rounded = roundToEven(words, words.op('SELECT', words.test('slt', exponent, 1), denormal, normal));
  const capped = words.op('SELECT', words.test('sgt', exponent, LARGEST_EXPONENT), HALF_INFINITY, rounded);
  const size = words.op('SELECT', words.test('eq', exponent, EXPONENT_MASK + BIAS_CHANGE), notFinite, capped);
  answer.plain.op('G_TRUNC', words.op('OR', words.op('AND', words.op('LSHR', high, 16), HALF_SIGN), size));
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
