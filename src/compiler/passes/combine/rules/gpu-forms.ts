// Sequences for which this GPU has one instruction of its own.
import { leadingZeros } from '../../../analysis/bit-facts.ts';
import { knownBits, signBitCount } from '../../../analysis/known-bits.ts';
import { decodeFloat, encodeFloat } from '../../../mir/floats.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import { producer } from '../../../mir/look.ts';
import { intrinsic } from '../../../mir/operands.ts';
import type { Register } from '../../../mir/registers.ts';
import { S16, S32, S64, V2S16 } from '../../../mir/types.ts';
import { before, targetHas, typed } from '../../../rewrite/guards.ts';
import {
  anyOf,
  behindCopies,
  either,
  once,
  predicate,
  registerThat,
  tagged,
  tree,
  where,
} from '../../../rewrite/patterns.ts';
import type { Pattern } from '../../../rewrite/patterns.ts';
import type { Subtarget } from '../../../target/subtarget.ts';
import type { CombineBuilder } from '../builder.ts';
import { identity, patternRule } from '../context.ts';
import { isCanonical } from '../facts/canonical.ts';
import { directFloatOf, small } from '../facts/constants.ts';
import { Outcome, outcomesOf } from '../facts/predicates.ts';
import { betweenCompared } from './selects.ts';
import type { Extreme } from './selects.ts';

export const clampedToShort = patternRule({
  id: 'combine.truncate.clamped',
  pattern: tree(
    'G_TRUNC',
    anyOf(
      either('G_SMIN', either('G_SMAX', 'value', small('a')), small('b')),
      either('G_SMAX', either('G_SMIN', 'value', small('a')), small('b')),
    ),
  ),
  guards: [
    typed(0, S16),
    typed(1, S64),
    {
      needs: ({ a, b }) => [a, b].every((each) => BigInt.asIntN(16, each) === each) && Math.abs(Number(a - b)) > 1,
      otherwise: 'The bounds do not fit in 16 bits, or are next to each other.',
    },
  ],
  emit(build, { root: { flags }, result, value, a, b }) {
    const packed = build.flagged(flags, 'G_AMDGPU_CVT_PK_I16_I32', V2S16, ...build.unmerge(S32, value));
    const [least, most] = (a < b ? [a, b] : [b, a]).map((bound) => build.constant(S32, bound));
    build.value(
      'G_TRUNC',
      result,
      build.flagged(flags, 'G_AMDGPU_SMED3', S32, least, build.value('G_BITCAST', S32, packed), most),
    );
  },
  why: ({ value }) =>
    `${value} is clamped to 16 bits, so LLVM packs its halves with saturation and clamps that in 32 bits.`,
});

/** Those for which the select takes `a`. */
const outcomesForFirst = ({ test, isCrossed }: Extreme): number => outcomesOf(test) ^ (isCrossed ? Outcome.any : 0);

export const legacyExtremes = (
  [
    ['minimum', Outcome.less, 'G_AMDGPU_FMIN_LEGACY'],
    ['maximum', Outcome.greater, 'G_AMDGPU_FMAX_LEGACY'],
  ] as const
).map(([name, order, opcode]) =>
  patternRule({
    id: `combine.select.legacy-${name}`,
    pattern: betweenCompared(behindCopies(once(tree('G_FCMP', predicate('test'), 'a', 'b')))),
    guards: [
      before(8, 'the legacy minimum and maximum'),
      typed(0, S32),
      {
        needs: (found) => (outcomesForFirst(found) & (Outcome.less | Outcome.greater)) === order,
        otherwise: `It does not pick the ${name}.`,
      },
    ],
    emit(build, found) {
      const { root, result, a, b } = found;
      build.flagged(root.flags, opcode, result, ...(outcomesForFirst(found) & Outcome.unordered ? [b, a] : [a, b]));
    },
    why: () =>
      `The legacy ${name} is a compare and a select in one. With a NaN it gives its second operand, which settles their order.`,
  }),
);

function isHalf(register: Register): boolean {
  const value = directFloatOf(register)?.value;
  return value === undefined
    ? producer(register, 'G_FPEXT')?.type(1) === S16
    : Object.is(decodeFloat('half', encodeFloat('half', value)), value);
}

const half = <Name extends string>(name: Name): Pattern<Record<Name, Register>> =>
  registerThat(name, 'a widened half', isHalf) as Pattern<Record<Name, Register>>;

export const medianOfHalves = patternRule({
  id: 'combine.float.median-of-halves',
  pattern: tree('G_FPTRUNC', behindCopies(once(tree('G_AMDGPU_FMED3', half('a'), half('b'), half('c'))))),
  guards: [
    targetHas('16-bit arithmetic without a 16-bit median', ({ generation }) => generation === 8),
    typed(0, S16),
    typed(1, S32),
  ],
  emit(build, found) {
    const [a, b, c] = [found.a, found.b, found.c].map((each) => build.value('G_FPTRUNC', S16, each));
    const [least, most] = [build.value('G_FMINNUM_IEEE', S16, a, b), build.value('G_FMAXNUM_IEEE', S16, a, b)];
    build.value('G_FMINNUM_IEEE', found.result, most, build.value('G_FMAXNUM_IEEE', S16, least, c));
  },
  why: () =>
    'The operands were widened only for the median, so 16-bit minimums and maximums find it with no conversions.',
});

const BYTE_CONVERSIONS = [
  'G_AMDGPU_CVT_F32_UBYTE0',
  'G_AMDGPU_CVT_F32_UBYTE1',
  'G_AMDGPU_CVT_F32_UBYTE2',
  'G_AMDGPU_CVT_F32_UBYTE3',
] as const;
const asDword = (build: CombineBuilder, value: Register): Register =>
  value.type === S32 ? value : build.resize('G_ANYEXT', S32, value);

export const byteToFloat = patternRule({
  id: 'combine.convert.byte',
  pattern: tree(
    ['G_UITOFP', 'G_SITOFP'],
    registerThat(
      'value',
      'known to fit in a byte',
      (each, target) => leadingZeros(knownBits(each, target)) >= each.bits - 8,
    ),
  ),
  guards: [typed(0, S32, S16)],
  emit(build, { root: { flags }, result, value }) {
    const converted = build.flagged(
      flags,
      BYTE_CONVERSIONS[0],
      result.type === S32 ? result : S32,
      asDword(build, value),
    );
    if (converted !== result) build.flagged(flags, 'G_FPTRUNC', result, converted);
  },
  why: ({ value }) => `${value} fits in a byte, and the conversion of a byte can also pick it out of a register.`,
});

const shifted = anyOf(
  tagged({ sign: 1 as number }, tree('G_LSHR', 'value', small('count'))),
  tagged({ sign: -1 as number }, tree('G_SHL', 'value', small('count'))),
);
const byteAfterShift = ({ root, sign, count }: { root: Instruction; sign: number; count: bigint }): number =>
  Number(root.opcode.at(-1)) + (sign * Number(count)) / 8;

export const shiftedByte = patternRule({
  id: 'combine.convert.shifted-byte',
  pattern: tree(BYTE_CONVERSIONS, anyOf(tree('G_ZEXT', shifted), shifted)),
  guards: [
    {
      needs: (found) => [1, 2, 3].includes(byteAfterShift(found)),
      otherwise: 'The shift does not bring one of the upper three bytes into place.',
    },
  ],
  emit: (build, found) =>
    build.flagged(found.root.flags, BYTE_CONVERSIONS[byteAfterShift(found)], found.result, asDword(build, found.value)),
  why: (found) =>
    `The conversion can read byte ${byteAfterShift(found)} of ${found.value} itself, so no shift is needed.`,
});

export const needlessCanonicalize = identity({
  id: 'combine.float.canonical-already',
  pattern: tree('G_FCANONICALIZE', 'same'),
  guards: [
    {
      needs: ({ same }, context) => isCanonical(same, context),
      otherwise: 'Its source may be a signalling NaN, or a denormal that has to be flushed.',
    },
  ],
  mayCopy: true,
  because: ({ same }) => `What makes ${same} gives only canonical values`,
});

const contracting = <Captures>(pattern: Pattern<Captures>): Pattern<Captures> =>
  where(
    pattern,
    (each) => each.has('contract'),
    ({ operation }) => `the ${operation} has no flag contract`,
  );
const RSQ = intrinsic('llvm.amdgcn.rsq');

export const reciprocalRoot = patternRule({
  id: 'combine.float.reciprocal-root',
  pattern: contracting(
    anyOf(
      tree('llvm.amdgcn.rcp', contracting(tree('G_FSQRT', 'value'))),
      tree('G_FSQRT', contracting(tree('llvm.amdgcn.rcp', 'value'))),
    ),
  ),
  emit: (build, { root, result, value }) => build.fresh(root.flags, 'G_INTRINSIC', result, RSQ, value),
  why: ({ value }) => `The flag contract lets one instruction give the reciprocal of the square root of ${value}.`,
});

export const dividedByRoot = patternRule({
  id: 'combine.float.divide-by-root',
  pattern: contracting(tree('G_FDIV', 'dividend', behindCopies(once(contracting(tree('G_FSQRT', 'value')))))),
  guards: [typed(0, S16)],
  emit: (build, { root: { flags }, result, dividend, value }) =>
    build.flagged(flags, 'G_FMUL', result, build.fresh(flags, 'G_INTRINSIC', S16, RSQ, value), dividend),
  why: ({ value }) => `For halves the reciprocal square root of ${value} is exact enough, so this multiplies by that.`,
});

export const shortProducts = (
  [
    [
      'unsigned',
      'G_AMDGPU_S_MUL_U64_U32',
      (each: Register, target: Subtarget): boolean => leadingZeros(knownBits(each, target)) >= 32,
    ],
    [
      'signed',
      'G_AMDGPU_S_MUL_I64_I32',
      (each: Register, target: Subtarget): boolean => signBitCount(each, target) > 32,
    ],
  ] as const
).map(([name, opcode, fits]) =>
  patternRule({
    id: `combine.multiply.${name}-halves`,
    pattern: tree('G_MUL', 'a', 'b'),
    guards: [
      typed(0, S64),
      {
        needs: ({ a, b }, { target }) => fits(b, target) && fits(a, target),
        otherwise: `The factors are not known to fit in 32 ${name} bits.`,
      },
    ],
    emit: (build, { root }) => build.edit(root, { opcode }),
    why: () =>
      `Both factors fit in 32 ${name} bits. The opcode records that, so that a shorter multiply can be chosen later.`,
  }),
);
