// Conversions from integers, and those that take two steps.
import { encodeFloat, floatFormatOf } from '../../../../mir/floats.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import type { OpcodeName } from '../../../../mir/names.ts';
import { S1, S16, S32, S64, V2S16, V2S32 } from '../../../../mir/types.ts';
import { typed, withFeature } from '../../../../rewrite/guards.ts';
import { registerLeaf, tree } from '../../../../rewrite/patterns.ts';
import { vgprClassFor } from '../../../../target/register-classes.ts';
import { dwordsOf } from '../../builder.ts';
import type { NamedSources, SelectBuilder } from '../../builder.ts';
import { VGPR_32 } from '../../classes.ts';
import { patternRule } from '../../context.ts';
import type { SelectRule } from '../../context.ts';
import { readerFor, sourceOperands, withModifiers } from '../../source-modifiers.ts';
import { flavoured, formRules, unary } from '../forms.ts';
import type { Form } from '../forms.ts';
import { wordWithHighHalf } from './mixed.ts';
import { FROM_INTEGER, HALVES, TO_INTEGER } from './operations.ts';

/** What a true boolean stands for. */
const truth = ({ opcode }: Instruction): number => (opcode === 'G_SITOFP' || opcode === 'G_FPTOSI' ? -1 : 1);

export function floatBits(value: number, bits: number): bigint {
  const pattern = encodeFloat(floatFormatOf(bits)!, value);
  return bits === 64 ? BigInt.asIntN(64, pattern) : pattern;
}

/** LLVM 22 passes the modifiers of a source where all but the true16 conversions have their clamp operand. */
function strayClamp(opcode: OpcodeName, root: Instruction): number {
  return opcode.includes('_t16') ? 0 : withModifiers(root.sources[0]).modifiers;
}

const floatChoice = (root: Instruction): NamedSources => ({ src1: floatBits(truth(root), 32), src2: root.register(1) });

function emitThroughFloat(build: SelectBuilder, opcode: OpcodeName, root: Instruction): void {
  build.machine(opcode, root.results, { src0: build.temporary('V_CNDMASK_B32_e64', floatChoice(root)) });
}

const explainChoice = (_opcode: OpcodeName, root: Instruction): string =>
  `A boolean has only two values, so each lane picks ${truth(root)} or 0 by its bit of ${root.register(1)}.`;

export const conversionRules: readonly SelectRule[] = [
  patternRule({
    id: 'select.float.extend-high-half',
    inheritsNothing: true,
    pattern: tree('G_FPEXT', registerLeaf('word', 'the top half of a word', wordWithHighHalf)),
    on: ['sgpr', S32],
    guards: [typed(1, S16), withFeature('salu-float', 'scalar floating point')],
    emit: (build, { result, word }) => build.machine('S_CVT_HI_F32_F16', [result], [word]),
    why: ({ word }) => `The conversion can read the top half of ${word} itself, so the shift is not needed.`,
  }),
  ...formRules({
    id: 'select.float.from-integer',
    killed: 'left alone',
    bank: 'vgpr',
    forms: [
      ...FROM_INTEGER.flatMap(([operation, letter]): Form[] => [
        [operation, [S16, S16], `V_CVT_F16_${letter}16_e64`, HALVES],
        [operation, [S32, S32], `V_CVT_F32_${letter}32_e64`],
        [operation, [S64, S32], `V_CVT_F64_${letter}32_e64`],
      ]),
      ['llvm.amdgcn.cvt.off.f32.i4', unary(S32), 'V_CVT_OFF_F32_I4_e64'],
      ...([0, 1, 2, 3] as const).map((byte): Form => [
        `G_AMDGPU_CVT_F32_UBYTE${byte}`,
        unary(S32),
        `V_CVT_F32_UBYTE${byte}_e64`,
      ]),
    ],
    emit: (build, opcode, root) =>
      build.machine(opcode, root.results, {
        ...sourceOperands(build, [withModifiers(root.sources[0])], readerFor(opcode)),
        clamp: strayClamp(opcode, root),
      }),
    why(opcode, root) {
      const fault = strayClamp(opcode, root)
        ? '; LLVM 22 wrongly folds the sign change too, into the clamp operand'
        : '';
      return `${opcode} converts the integer ${withModifiers(root.sources[0]).register} in every lane${fault}.`;
    },
  }),
  ...formRules({
    id: 'select.float.narrow-pair',
    bank: 'vgpr',
    forms: [['G_FPTRUNC', [V2S16, V2S32], 'V_CVT_PK_F16_F32_e64', 'cvt-pk-f16-f32-inst']],
    emit(build, opcode, root) {
      const [src1, src0] = [1, 0].map((index) => {
        const element = build.unconstrained('COPY', [VGPR_32], [dwordsOf(root.register(1), index)]);
        build.constrainOperand(element, 1, vgprClassFor(64, build.target)!);
        return element.register(0);
      });
      build.machine(opcode, root.results, { src0, src1 });
    },
    why: (opcode, root) => `${opcode} rounds both elements of ${root.register(1)} and packs the halves.`,
  }),
  ...formRules({
    id: 'select.float.half-from-word',
    killed: 'handed on',
    bank: 'vgpr',
    forms: FROM_INTEGER.map(([operation, letter]) => [operation, [S16, S32], `V_CVT_F32_${letter}32_e32`]),
    emit: (build, opcode, root) =>
      build.machine(flavoured('V_CVT_F16_F32_e64', build.target), root.results, {
        src0: build.temporary(opcode, root.sources),
      }),
    why: (_opcode, root) => `No instruction makes a half from 32 bits, so ${root.register(1)} goes by way of a float.`,
  }),
  ...formRules({
    id: 'select.float.half-to-word',
    killed: 'handed on',
    bank: 'vgpr',
    forms: TO_INTEGER.map(([operation, letter]) => [operation, [S32, S16], `V_CVT_${letter}32_F32_e32`]),
    emit: (build, opcode, root) =>
      build.machine(opcode, root.results, [
        build.temporary(flavoured('V_CVT_F32_F16_e64', build.target), { src0: root.register(1) }),
      ]),
    why: (_opcode, root) => `No instruction makes 32 bits from a half, so ${root.register(1)} goes by way of a float.`,
  }),
  ...formRules({
    id: 'select.float.from-boolean.half',
    bank: 'vgpr',
    forms: [[['G_SITOFP', 'G_UITOFP'], [S16, S1], 'V_CVT_F16_F32_e64', 'true16']],
    emit: emitThroughFloat,
    why: explainChoice,
  }),
  ...formRules({
    id: 'select.float.from-boolean.half.short',
    bank: 'vgpr',
    forms: [[['G_SITOFP', 'G_UITOFP'], [S16, S1], 'V_CVT_F16_F32_e32']],
    emit: emitThroughFloat,
    why: explainChoice,
  }),
  ...formRules({
    id: 'select.float.from-boolean',
    bank: 'vgpr',
    forms: [[['G_SITOFP', 'G_UITOFP'], [S32, S1], 'V_CNDMASK_B32_e64']],
    emit: (build, opcode, root) => build.machine(opcode, root.results, floatChoice(root)),
    why: explainChoice,
  }),
  ...formRules({
    id: 'select.float.from-boolean.double',
    bank: 'vgpr',
    forms: FROM_INTEGER.map(([operation, letter]) => [operation, [S64, S1], `V_CVT_F64_${letter}32_e32`]),
    emit: (build, opcode, root) =>
      build.machine(opcode, root.results, {
        src0: build.temporary('V_CNDMASK_B32_e64', { src1: truth(root), src2: root.register(1) }),
      }),
    why: explainChoice,
  }),
  ...formRules({
    id: 'select.float.to-boolean',
    bank: 'vcc',
    forms: [
      [['G_FPTOSI', 'G_FPTOUI'], [S1, S16], 'V_CMP_EQ_F16_e64'],
      [['G_FPTOSI', 'G_FPTOUI'], [S1, S32], 'V_CMP_EQ_F32_e64'],
      [['G_FPTOSI', 'G_FPTOUI'], [S1, S64], 'V_CMP_EQ_F64_e64'],
    ],
    emit: (build, opcode, root) =>
      build.machine(
        opcode,
        root.results,
        sourceOperands(build, [floatBits(truth(root), root.type(1).bits), withModifiers(root.register(1))]),
      ),
    why: (_opcode, root) => `Only ${truth(root)} converts to true, so ${root.register(1)} is compared with it.`,
  }),
];
