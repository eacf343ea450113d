// Taking a value apart into mantissa and exponent, and scaling it by a power of two.
import type { Instruction } from '../../../../mir/instruction.ts';
import { S16, S32, S64 } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import type { CseBuilder } from '../../../../rewrite/cse-builder.ts';
import { convertResult, convertSource } from '../../actions/operands.ts';
import { both, either, has16Bit, not, pairOf } from '../../conditions.ts';
import type { LegalizeRule } from '../../context.ts';
import { atLeast, atMost, clamp, legal, lower, scalarize, unsupported, when } from '../../rows.ts';
import { table } from '../../table.ts';
import { formula } from './formula.ts';
import { isHalf, refuseStrict } from './shared-rows.ts';

function widenValue(build: CseBuilder, root: Instruction, type: LowLevelType): void {
  refuseStrict(root);
  convertSource(build, root, root.defCount, type, 'G_FPEXT');
  convertResult(build, root, 0, type, 'G_FPTRUNC');
}

/** An exponent too large for the narrower type overflows just as well when it is clamped. */
function clampExponent(build: CseBuilder, root: Instruction, narrower: LowLevelType): void {
  const [type, limit] = [root.type(2), 2 ** (narrower.bits - 1)];
  const floored = build.value('G_SMAX', type, root.register(2), build.constant(type, -limit));
  const clamped = build.value('G_SMIN', type, floored, build.constant(type, limit - 1));
  build.setOperand(root, 2, build.value('G_TRUNC', narrower, clamped));
}

const takeApart = formula(({ math, answer, build, root }, source) => {
  const integers = math.to(math.type === S16 ? S16 : S32);
  let [mantissa, exponent] = [math.call('frexp.mant', source), integers.call('frexp.exp', source)];
  if (build.target.generation === 6) {
    const isFinite = math.compare('olt', math.plain.op('G_FABS', source), Infinity);
    exponent = integers.plain.select(isFinite, exponent, build.constant(integers.type, 0));
    mantissa = math.plain.select(isFinite, mantissa, source);
  }
  answer.plain.op('COPY', mantissa);
  build.resize('G_SEXT', root.register(1), exponent);
});

const isWide = pairOf([S32, S32], [S64, S32]);

export const exponentRules: LegalizeRule[] = [
  ...table({
    family: 'float.ldexp',
    opcodes: ['G_FLDEXP', 'G_STRICT_FLDEXP'],
    widen: (build, root, type, index) =>
      index === 0 ? widenValue(build, root, type) : convertSource(build, root, 2, type, 'G_SEXT'),
    narrow: clampExponent,
    rows: [
      legal(either(isWide, both(pairOf([S16, S16]), has16Bit))),
      scalarize(0),
      when(not(has16Bit), atLeast(0, S32)),
      when(isHalf, atMost(1, S16)),
      when(not(isHalf), clamp(1, S32, S32)),
    ],
  }),
  ...table({
    family: 'float.frexp',
    opcodes: ['G_FFREXP'],
    widen: (build, root, type, index) =>
      index === 0 ? widenValue(build, root, type) : convertResult(build, root, 1, type),
    rows: [
      lower(
        'two-instructions',
        'is one instruction for the mantissa and one for the exponent',
        takeApart,
        either(isWide, both(pairOf([S16, S16], [S16, S32]), has16Bit)),
      ),
      scalarize(0),
      when(not(has16Bit), atLeast(0, S32), atLeast(1, S32)),
      unsupported(),
    ],
  }),
];
