import { producerThroughCopies } from '../../../../mir/look.ts';
import type { GenericOpcode, OpcodeName } from '../../../../mir/names.ts';
import { intrinsic } from '../../../../mir/operands.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S1, S16, S32, S64 } from '../../../../mir/types.ts';
import { convertResult } from '../../actions/operands.ts';
import { gpuHas, not, widerThan } from '../../conditions.ts';
import type { LegalizeRule } from '../../context.ts';
import { atLeast, legal, lower, scalarize, unsupported } from '../../rows.ts';
import { table } from '../../table.ts';
import type { Expansion } from '../../table.ts';
import { formula } from './formula.ts';
import { isDouble, isNative, towardsNative, widenFloats } from './shared-rows.ts';

const FRACTION_BITS = 52;
const EXPONENT_BITS = 11;
const EXPONENT_BIAS = 1023;

const truncateByMask = formula(({ answer, build }, source) => {
  const word = (value: number): Register => build.constant(S32, value);
  const [, high] = build.unmerge(S32, source);
  const field = build.value(
    'G_INTRINSIC',
    S32,
    intrinsic('llvm.amdgcn.ubfe'),
    high,
    word(FRACTION_BITS - 32),
    word(EXPONENT_BITS),
  );
  const exponent = build.value('G_SUB', S32, field, word(EXPONENT_BIAS));
  const sign = build.value('G_AND', S32, high, word(2 ** 31));
  const [fractionMask, zero] = [build.constant(S64, 2 ** FRACTION_BITS - 1), word(0)];
  const signedZero = build.merge(S64, [zero, sign]);
  const belowPoint = build.value('G_ASHR', S64, fractionMask, exponent);
  const masked = build.value('G_AND', S64, source, build.value('G_XOR', S64, belowPoint, build.constant(S64, -1)));
  const lastWithFraction = word(FRACTION_BITS - 1);
  const [isBelowOne, isWhole] = [
    build.compare('slt', S1, exponent, zero),
    build.compare('sgt', S1, exponent, lastWithFraction),
  ];
  answer.plain.select(isWhole, source, build.value('G_SELECT', S64, isBelowOne, signedZero, masked));
});

const ceilByTruncation = formula(({ math: { plain }, answer, build }, source) => {
  const whole = plain.op('G_INTRINSIC_TRUNC', source);
  const [zero, one] = [plain.constant(0), plain.constant(1)];
  const goesUp = build.value('G_AND', S1, plain.compare('ogt', source, zero), plain.compare('one', source, whole));
  answer.plain.add(whole, plain.select(goesUp, one, zero));
});

const roundByAddition = formula(({ math: { plain }, answer }, source) => {
  const large = plain.op('G_FCOPYSIGN', 2 ** FRACTION_BITS, source);
  const rounded = plain.subtract(plain.add(source, large), large);
  const lastWithFraction = plain.constant(2 ** FRACTION_BITS - 0.5);
  answer.plain.select(plain.compare('ogt', plain.op('G_FABS', source), lastWithFraction), source, rounded);
});

const floorByFraction = formula(({ math, answer, build, root }, source) => {
  const minimum = build.fn.info.mode.ieee ? 'G_FMINNUM_IEEE' : 'G_FMINNUM';
  const fraction = math.op(minimum, math.call('fract', source), 1 - 2 ** -53);
  const operand = withoutModifiers(source);
  const checked = root.has('nnan') ? fraction : math.select(math.compare('ord', operand, operand), operand, fraction);
  answer.add(source, math.negate(checked));
});

function withoutModifiers(value: Register): Register {
  const unsigned = producerThroughCopies(value, 'G_FNEG')?.register(1) ?? value;
  return producerThroughCopies(unsigned, 'G_FABS')?.register(1) ?? unsigned;
}

const roundHalfAway = formula(({ math, answer }, source) => {
  const whole = math.op('G_INTRINSIC_TRUNC', source);
  const isHalfOrMore = math.compare('oge', math.op('G_FABS', math.subtract(source, whole)), 0.5);
  answer.add(whole, math.plain.op('G_FCOPYSIGN', math.plain.select(isHalfOrMore, 1, 0), source));
});

const roundsDoubles = gpuHas('a sound way to round a double in one instruction', (target) => target.generation > 6);

function withFallback(name: string, opcode: OpcodeName, how: string, expand: Expansion): LegalizeRule[] {
  const rows = [lower('emulated', how, expand, isDouble, not(roundsDoubles)), legal(isNative), towardsNative];
  return table({ family: `float.round.${name}`, opcodes: [opcode], widen: widenFloats, rows });
}

function byElement(name: string, opcodes: readonly GenericOpcode[], how: string, expand: Expansion): LegalizeRule[] {
  return table({ family: `float.round.${name}`, opcodes, rows: [scalarize(0), lower('emulated', how, expand)] });
}

function toInteger(name: string, opcodes: readonly GenericOpcode[], rounding: OpcodeName): LegalizeRule[] {
  const expand = formula(({ answer, build }, source) =>
    answer.plain.op('G_FPTOSI', build.value(rounding, source.type!, source)),
  );
  return table({
    family: `float.round-to-integer.${name}`,
    opcodes,
    widen: (build, root, type) => convertResult(build, root, 0, type),
    rows: [
      atLeast(0, S16),
      unsupported(widerThan(0, 64)),
      scalarize(0),
      lower('two-steps', 'rounds and then converts', expand),
    ],
  });
}

export const roundingRules: LegalizeRule[] = [
  ...withFallback('truncate', 'G_INTRINSIC_TRUNC', 'masks off the bits below the binary point', truncateByMask),
  ...withFallback('ceil', 'G_FCEIL', 'truncates, and adds 1 if that lowered the value', ceilByTruncation),
  ...withFallback(
    'even',
    'G_INTRINSIC_ROUNDEVEN',
    'adds and subtracts 2^52, which pushes the fraction out',
    roundByAddition,
  ),
  ...withFallback('floor', 'G_FFLOOR', 'subtracts the fraction, kept below 1', floorByFraction),
  ...byElement('half-away', ['G_INTRINSIC_ROUND'], 'truncates, and adds ±1 if a half or more was lost', roundHalfAway),
  ...byElement('current', ['G_FRINT'], 'rounds to even, the only mode assumed', (build, root) =>
    build.edit(root, { opcode: 'G_INTRINSIC_ROUNDEVEN' }),
  ),
  ...toInteger('half-away', ['G_LROUND', 'G_LLROUND'], 'G_INTRINSIC_ROUND'),
  ...toInteger('current', ['G_INTRINSIC_LRINT', 'G_INTRINSIC_LLRINT'], 'G_FRINT'),
  ...table({
    family: 'float.without-instruction',
    opcodes: [
      'G_FNEARBYINT',
      'G_FMODF',
      'G_FPTOSI_SAT',
      'G_FPTOUI_SAT',
      'G_FSINCOS',
      'G_FTAN',
      'G_FASIN',
      'G_FACOS',
      'G_FATAN',
      'G_FATAN2',
      'G_FSINH',
      'G_FCOSH',
      'G_FTANH',
    ],
    rows: unsupported(),
  }),
];
