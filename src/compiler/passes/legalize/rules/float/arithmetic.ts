import { Flag } from '../../../../mir/instruction.ts';
import { S1, S16, S32, S64, V2S16, V2S32 } from '../../../../mir/types.ts';
import { both, either, gpuHas, has16Bit, hasPacked, not, typeIs } from '../../conditions.ts';
import type { LegalizeRule } from '../../context.ts';
import {
  atLeast,
  legal,
  legalFor,
  lower,
  piecesOfExactly,
  scalarize,
  toPowerOfTwo,
  unsupported,
  variant,
  when,
} from '../../rows.ts';
import { table } from '../../table.ts';
import { convertSource } from '../../actions/operands.ts';
import { flushesDenormals } from './facts.ts';
import { formula } from './formula.ts';
import { isHalf, isNative, isSingle, towardsNative, widenFloats } from './shared-rows.ts';

const hasPackedSingles = gpuHas('packed 32-bit floating-point instructions', (target) => target.has('packed-fp32-ops'));
const packedSingles = when(hasPackedSingles, legalFor(V2S32), piecesOfExactly(0, V2S32));

const hasMad = either(
  both(
    isSingle,
    gpuHas('V_MAD_F32', (target) => target.has('mad-mac-f32-insts')),
  ),
  both(
    isHalf,
    gpuHas('V_MAD_F16', (target) => target.generation === 8 || target.generation === 9),
  ),
);

const addNegated = formula(({ math, answer, root }, left, right) =>
  answer.op(root.opcode === 'G_STRICT_FSUB' ? 'G_STRICT_FADD' : 'G_FADD', left, math.plain.negate(right)),
);

const copySign = formula(({ build, root }, magnitude, sign) => {
  const type = root.type(0);
  const { bits } = type.element;
  const signBit = build.constant(type, 1n << BigInt(bits - 1));
  const kept = build.value('G_AND', type, magnitude, build.constant(type, (1n << BigInt(bits - 1)) - 1n));
  const growth = bits - sign.type!.element.bits;
  let aligned = sign;
  if (growth > 0) {
    const amount = build.constant(type, growth);
    aligned = build.value('G_SHL', type, build.value('G_ZEXT', type, sign), amount);
  } else if (growth < 0) {
    aligned = build.value(
      'G_TRUNC',
      type,
      build.value('G_LSHR', sign.type!, sign, build.constant(sign.type!, -growth)),
    );
  }
  build.flagged(
    root.flags | Flag.disjoint,
    'G_OR',
    root.register(0),
    kept,
    build.value('G_AND', type, aligned, signBit),
  );
});

const comparesNative = either(typeIs(1, S32, S64), both(typeIs(1, S16), has16Bit));

export const arithmeticRules: LegalizeRule[] = [
  ...table({ family: 'float.constant', opcodes: ['G_FCONSTANT'], rows: [legalFor(S16, S32, S64), unsupported()] }),
  ...table({
    family: 'float.arithmetic',
    opcodes: ['G_FADD', 'G_FMUL', 'G_FMA', 'G_FCANONICALIZE', 'G_STRICT_FADD', 'G_STRICT_FMUL', 'G_STRICT_FMA'],
    widen: widenFloats,
    rows: [legal(isNative), packedSingles, when(hasPacked, legalFor(V2S16), piecesOfExactly(0, V2S16)), towardsNative],
  }),
  ...table({
    family: 'float.subtract',
    opcodes: ['G_FSUB', 'G_STRICT_FSUB'],
    widen: widenFloats,
    rows: [
      legal(isNative, not(typeIs(0, S64))),
      lower('negated', 'becomes an add of the negated value', addNegated, typeIs(0, S16, S64, V2S16)),
      scalarize(0),
      atLeast(0, S32),
      unsupported(),
    ],
  }),
  ...table({
    family: 'float.mad',
    opcodes: ['G_FMAD'],
    rows: [
      legal(hasMad, flushesDenormals),
      scalarize(0),
      lower(
        'separate',
        'becomes a multiply and an add, as a mad instruction needs denormals flushed',
        formula(({ answer }, a, b, c) => answer.multiplyAdd(a, b, c)),
      ),
    ],
  }),
  ...table({
    family: 'float.sign',
    opcodes: ['G_FNEG', 'G_FABS'],
    widen: widenFloats,
    rows: [legalFor(S16, S32, S64, V2S16), piecesOfExactly(0, V2S16), scalarize(0), atLeast(0, S16), unsupported()],
  }),
  ...table({
    family: 'float.copysign',
    opcodes: ['G_FCOPYSIGN'],
    rows: lower('masks', 'takes the sign bit of one value and the other bits of the other', copySign),
  }),
  ...table({
    family: 'float.compare',
    opcodes: ['G_FCMP'],
    widen(build, root, type) {
      for (const position of [2, 3]) convertSource(build, root, position, type, 'G_FPEXT');
    },
    rows: [
      legal(typeIs(0, S1), comparesNative),
      variant(
        'scalar',
        legal(
          typeIs(0, S32),
          typeIs(1, S16, S32),
          gpuHas('scalar floating-point instructions', (target) => target.has('salu-float')),
        ),
      ),
      toPowerOfTwo(1),
      atLeast(1, S32),
      scalarize(0),
      unsupported(),
    ],
  }),
];
