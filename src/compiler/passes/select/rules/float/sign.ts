// Negation, absolute value and copysign that no reader has folded in: plain logic on the sign bit.
import type { Instruction } from '../../../../mir/instruction.ts';
import { use } from '../../../../mir/operands.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S16, S32, S64, V2S16, V2S32 } from '../../../../mir/types.ts';
import { capturesOn, guard, onBank, withFeature } from '../../../../rewrite/guards.ts';
import type { Found } from '../../../../rewrite/matcher.ts';
import { behindCopies, tree } from '../../../../rewrite/patterns.ts';
import type { Pattern } from '../../../../rewrite/patterns.ts';
import { HI16, LO16 } from '../../../../target/sub-registers.ts';
import { dwordsOf, sideBySide } from '../../builder.ts';
import type { SelectBuilder } from '../../builder.ts';
import { SREG_64, VGPR_16, VGPR_32, VREG_64 } from '../../classes.ts';
import { patternRule, rule } from '../../context.ts';
import type { SelectRule } from '../../context.ts';
import { SCALAR_HIGH, SCALAR_LOW } from '../../sequences.ts';
import { HALF_REGISTERS } from '../../guards.ts';
import { Modifier } from '../../source-modifiers.ts';

type Signed = { source: Register };

interface SignChange {
  readonly verb: 'set' | 'flip' | 'clear';
  readonly pattern: Pattern<Signed>;
  /** Where LLVM looks further for a double in SGPRs. */
  readonly scalarDoublePattern?: Pattern<Signed>;
  readonly logic: 'XOR' | 'AND' | 'OR';
  /** For the word that holds the sign. */
  mask(result: Register): number;
}

function signMask({ type }: Register): number {
  return type === S16 ? 0x8000 : type === V2S16 ? 0x80008000 : 0x80000000;
}

function magnitudeMask(register: Register): number {
  return (register.type === S16 ? 0xffff : 0xffffffff) - signMask(register);
}

const ABSOLUTE = tree('G_FABS', 'source');

const SIGN_CHANGES: readonly SignChange[] = [
  {
    verb: 'set',
    pattern: tree('G_FNEG', ABSOLUTE),
    scalarDoublePattern: tree('G_FNEG', behindCopies(ABSOLUTE)),
    logic: 'OR',
    mask: signMask,
  },
  { verb: 'flip', pattern: tree('G_FNEG', 'source'), logic: 'XOR', mask: signMask },
  { verb: 'clear', pattern: ABSOLUTE, logic: 'AND', mask: magnitudeMask },
];

const maskIn = (build: SelectBuilder, mask: number): Register => build.temporary('S_MOV_B32', [mask]);

function signChangeRules({ verb, pattern, scalarDoublePattern = pattern, logic, mask }: SignChange): SelectRule[] {
  const [fromSgpr, fromVgpr] = [capturesOn('sgpr', 'source'), capturesOn('vgpr', 'source')];
  const why = ({ result, source }: Found<Signed>): string => {
    const place = source.bits === 64 ? `the high word of ${source}` : `${source}`;
    return `No reader takes this as a source modifier, so an ${logic} with 0x${mask(result).toString(16)} ${verb}s the sign of ${place}.`;
  };
  return [
    patternRule({
      id: `select.float.sign.${verb}.scalar`,
      killed: 'handed on',
      pattern,
      on: ['sgpr', S16, S32, V2S16],
      guards: [fromSgpr],
      emit: (build, { result, source }) =>
        build.machine(`S_${logic}_B32`, [result], [source, maskIn(build, mask(result))]),
      why,
    }),
    patternRule({
      id: `select.float.sign.${verb}.true16`,
      pattern,
      on: ['vgpr', S16],
      guards: [HALF_REGISTERS, fromVgpr],
      emit: (build, { result, source }) =>
        build.machine(`V_${logic}_B16_t16_e64`, [result], { src0: mask(result), src1: source }),
      why,
    }),
    patternRule({
      id: `select.float.sign.${verb}.vector`,
      killed: 'handed on',
      pattern,
      on: ['vgpr', S16, S32, V2S16],
      guards: [fromVgpr],
      emit: (build, { result, source }) =>
        build.machine(`V_${logic}_B32_e64`, [result], [maskIn(build, mask(result)), source]),
      why,
    }),
    patternRule({
      id: `select.float.sign.${verb}.scalar-double`,
      killed: 'left alone',
      pattern: scalarDoublePattern,
      on: ['sgpr', S64],
      guards: [fromSgpr],
      emit(build, { result, source }) {
        const constant = maskIn(build, mask(result));
        const changed = build.temporary(`S_${logic}_B32`, [build.copy(SCALAR_HIGH, dwordsOf(source, 1)), constant]);
        const high = build.copy(SCALAR_HIGH, changed);
        build.regSequence(result, sideBySide([build.copy(SCALAR_LOW, dwordsOf(source, 0)), high]));
        for (const register of [source, result]) build.constrain(register, SREG_64);
      },
      why,
    }),
    patternRule({
      id: `select.float.sign.${verb}.vector-double`,
      killed: 'left alone',
      pattern,
      on: ['vgpr', S64],
      guards: [fromVgpr],
      emit(build, { result, source }) {
        const oldHigh = build.copy(VGPR_32, dwordsOf(source, 1));
        const high = build.temporary(`V_${logic}_B32_e64`, [maskIn(build, mask(result)), oldHigh]);
        build.regSequence(result, sideBySide([build.copy(VGPR_32, dwordsOf(source, 0)), high]));
        for (const register of [source, result]) build.constrain(register, VREG_64);
      },
      why,
    }),
  ];
}

function widenHalf(build: SelectBuilder, half: Register): Register {
  const unused = build.value('IMPLICIT_DEF', VGPR_16);
  const pair = build.regSequence(VGPR_32, [
    [half, LO16],
    [unused, HI16],
  ]);
  build.constrainOperand(pair, 1, VGPR_16);
  return pair.register(0);
}

const signOfSameType = guard<Instruction>(
  (root) => root.type(2) === root.type(0),
  () => 'The sign has another type.',
);

const explainCopySign = (root: Instruction): string =>
  `A bit-field insert takes the sign bit from ${root.register(2)} and the other bits from ${root.register(1)}.`;

export const signRules: readonly SelectRule[] = [
  ...SIGN_CHANGES.flatMap(signChangeRules),
  rule({
    id: 'select.float.sign.flip.packed',
    opcodes: ['G_FNEG'],
    on: ['vgpr', V2S32],
    guards: [onBank(1, 'vgpr'), withFeature('packed-fp32-ops', 'packed 32-bit arithmetic')],
    emit(build, root) {
      const negated = Modifier.neg | Modifier.negHigh | Modifier.opSelHigh;
      build.machine('V_PK_ADD_F32', root.results, {
        src0: root.register(1),
        src0_modifiers: negated,
        src1_modifiers: negated,
      });
    },
    why: (root) => `One packed add of -${root.register(1)} and -0 negates both elements.`,
  }),
  rule({
    id: 'select.float.copysign.true16',
    opcodes: ['G_FCOPYSIGN'],
    on: ['vgpr', S16],
    guards: [HALF_REGISTERS, signOfSameType],
    emit(build, root) {
      const [sign, magnitude] = [2, 1].map((index) => widenHalf(build, root.register(index)));
      const word = build.temporary('V_BFI_B32_e64', [maskIn(build, magnitudeMask(root.register(0))), magnitude, sign]);
      build.constrain(build.copy(root.register(0), use(word, { subRegister: LO16 })), VGPR_16);
    },
    why: explainCopySign,
  }),
  rule({
    id: 'select.float.copysign',
    opcodes: ['G_FCOPYSIGN'],
    on: ['vgpr', S16, S32, V2S16],
    guards: [signOfSameType],
    emit: (build, root) =>
      build.machine('V_BFI_B32_e64', root.results, [maskIn(build, magnitudeMask(root.register(0))), ...root.sources]),
    why: explainCopySign,
  }),
];
