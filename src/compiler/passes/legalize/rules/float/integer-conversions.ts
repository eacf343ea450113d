// Between floats and integers. The hardware converts only 32-bit integers, so 64-bit ones go in halves.
import type { Instruction } from '../../../../mir/instruction.ts';
import type { OpcodeName } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S1, S16, S32, S64 } from '../../../../mir/types.ts';
import type { CseBuilder } from '../../../../rewrite/cse-builder.ts';
import { convertResult, convertSource } from '../../actions/operands.ts';
import { both, either, has16Bit, not, pairOf, typeIs, widerThan } from '../../conditions.ts';
import type { LegalizeRule } from '../../context.ts';
import { atLeast, legal, lower, narrow, scalarize, toPowerOfTwo, unsupported, variant, when } from '../../rows.ts';
import { table } from '../../table.ts';
import { Formula, formula } from './formula.ts';

const isSigned = ({ opcode }: Instruction): boolean => opcode === 'G_SITOFP' || opcode === 'G_FPTOSI';
const extensionFor = (root: Instruction): OpcodeName => (isSigned(root) ? 'G_SEXT' : 'G_ZEXT');

const fromBoolean = formula(({ answer, root }, source) => answer.plain.select(source, isSigned(root) ? -1 : 1, 0));

const longToDouble = formula(({ math: { plain }, answer, build, root }, source) => {
  const [low, high] = build.unmerge(S32, source);
  const width = build.constant(S32, 32);
  const [upper, lower] = [plain.op(root.opcode, high), plain.op('G_UITOFP', low)];
  answer.plain.add(plain.op('G_FLDEXP', upper, width), lower);
});

/** How far a signed value can shift left and keep its sign, and at most 32. */
function signedHeadroom(build: CseBuilder, low: Register, high: Register): Register {
  const words = new Formula(build, S32);
  const [width, one, signPosition] = [32, 1, 31].map((value) => build.constant(S32, value));
  const limit = words.op('G_ADD', width, words.op('G_ASHR', words.op('G_XOR', low, high), signPosition));
  return words.op('G_UMIN', words.op('G_SUB', words.call('sffbh', high), one), limit);
}

const longToSingle = formula(({ math: { plain }, answer, build, root }, source) => {
  const [low, high] = build.unmerge(S32, source);
  const [width, one] = [build.constant(S32, 32), build.constant(S32, 1)];
  const shift = isSigned(root) ? signedHeadroom(build, low, high) : plain.op('G_CTLZ', high);
  const [rest, leading] = build.unmerge(S32, build.value('G_SHL', S64, source, shift));
  // One bit stands for all that is dropped, so that the rounding comes out the same.
  const rounded = plain.op(root.opcode, plain.op('G_OR', leading, plain.op('G_UMIN', one, rest)));
  answer.plain.op('G_FLDEXP', rounded, plain.op('G_SUB', width, shift));
});

const toLong = formula(({ math, build, root }, source) => {
  const floats = math.to(source.type!);
  let whole = floats.op('G_INTRINSIC_TRUNC', source);
  // A float has too few bits for the low half of a negative number, so the sign is put back afterwards.
  const sign =
    isSigned(root) && source.type === S32 ? build.value('G_ASHR', S32, source, build.constant(S32, 31)) : undefined;
  if (sign) whole = floats.op('G_FABS', whole);
  const [down, back] = [floats.constant(2 ** -32), floats.constant(-(2 ** 32))];
  const upper = floats.op('G_FFLOOR', floats.multiply(whole, down));
  const lower = floats.fma(upper, back, whole);
  const high = build.value(sign ? 'G_FPTOUI' : root.opcode, S32, upper);
  const halves = [build.value('G_FPTOUI', S32, lower), high];
  if (!sign) return build.merge(root.register(0), halves);
  const signs = build.merge(S64, [sign, sign]);
  return build.value('G_SUB', root.register(0), build.value('G_XOR', S64, build.merge(S64, halves), signs), signs);
});

const hasShortForm = both(pairOf([S16, S16]), has16Bit);

export const integerConversionRules: LegalizeRule[] = [
  ...table({
    family: 'float.from-integer',
    opcodes: ['G_SITOFP', 'G_UITOFP'],
    widen: (build, root, type, index) =>
      index === 0
        ? convertResult(build, root, 0, type, 'G_FPTRUNC')
        : convertSource(build, root, 1, type, extensionFor(root)),
    rows: [
      legal(either(pairOf([S32, S32], [S64, S32], [S16, S32]), hasShortForm)),
      lower('boolean', 'selects between two constants', fromBoolean, typeIs(1, S1)),
      lower(
        'long-to-single',
        'shifts the leading bits into one dword, converts that, and scales it back',
        longToSingle,
        pairOf([S32, S64]),
      ),
      lower('long-to-double', 'converts the two halves and adds them', longToDouble, pairOf([S64, S64])),
      atLeast(1, S32),
      variant('too-wide', unsupported(widerThan(1, 64))),
      atLeast(0, S32),
      scalarize(0),
      toPowerOfTwo(1),
      unsupported(),
    ],
  }),
  ...table({
    family: 'float.to-integer',
    opcodes: ['G_FPTOSI', 'G_FPTOUI'],
    widen: (build, root, type, index) =>
      index === 0 ? convertResult(build, root, 0, type) : convertSource(build, root, 1, type, 'G_FPEXT'),
    narrow: (build, root, type) => convertResult(build, root, 0, type, extensionFor(root)),
    rows: [
      legal(either(pairOf([S32, S32], [S32, S64], [S32, S16]), hasShortForm)),
      lower(
        'long',
        'divides by 2^32 and converts the quotient and the remainder',
        toLong,
        pairOf([S64, S32], [S64, S64]),
      ),
      narrow(0, S32, pairOf([S64, S16])),
      when(not(has16Bit), atLeast(1, S32)),
      atLeast(0, S32),
      toPowerOfTwo(0, 32),
      scalarize(0),
      unsupported(),
    ],
  }),
];
