// Conversions from integers, and those that take two steps.
import { encodeFloat, floatFormatOf } from '../../../../mir/floats.ts';
import type { Instruction } from '../../../../mir/instruction.ts';

import { S16, S32 } from '../../../../mir/types.ts';
import { onBank, targetHas, typed } from '../../../../rewrite/guards.ts';
import { registerClass, vgprClassFor } from '../../../../target/register-classes.ts';
import { dwordsOf } from '../../builder.ts';

import { rule } from '../../context.ts';
import type { SelectRule } from '../../context.ts';
import { readerFor, sourceOperands, withModifiers } from '../../source-modifiers.ts';
import { formRule, vectorOpcode } from '../forms.ts';
import type { Form } from '../forms.ts';
import { wordWithHighHalf } from './mixed.ts';
import { amdgcn, HALVES } from './operations.ts';

const FROM_INTEGER = Object.entries({ G_SITOFP: 'I', G_UITOFP: 'U' });
const TO_INTEGER = Object.entries({ G_FPTOSI: 'I', G_FPTOUI: 'U' });

const integerLetter = ({ opcode }: Instruction): string => (opcode.includes('SI') ? 'I' : 'U');
/** What a true boolean stands for. */
const truth = (root: Instruction): number => (integerLetter(root) === 'I' ? -1 : 1);

export function floatBits(value: number, bits: number): bigint {
  const pattern = encodeFloat(floatFormatOf(bits)!, value);
  return bits === 64 ? BigInt.asIntN(64, pattern) : pattern;
}

export const conversionRules: readonly SelectRule[] = [
  rule({
    id: 'select.float.extend-high-half',
    inheritsNothing: true,
    opcodes: ['G_FPEXT'],
    shape: 'the top half of a word as its source',
    match: (root) => wordWithHighHalf(root.register(1)),
    guards: [
      onBank(0, 'sgpr'),
      typed(0, S32),
      typed(1, S16),
      targetHas('scalar floating point', (target) => target.has('salu-float')),
    ],
    emit: (build, word, _context, root) => build.machine('S_CVT_HI_F32_F16', root.results, [word]),
    why: (word) => `The conversion can read the top half of ${word} itself, so the shift is not needed.`,
  }),
  formRule({
    id: 'float.from-integer',
    killed: 'left alone',
    bank: 'vgpr',
    forms: [
      ...FROM_INTEGER.flatMap(([operation, letter]): Form[] => [
        [operation, 's16 s16', `V_CVT_F16_${letter}16`, HALVES],
        [operation, 's32 s32', `V_CVT_F32_${letter}32`],
        [operation, 's64 s32', `V_CVT_F64_${letter}32`],
      ]),
      [amdgcn('cvt.off.f32.i4'), 's32 s32', 'V_CVT_OFF_F32_I4'],
      ...[0, 1, 2, 3].map((byte): Form => [`G_AMDGPU_CVT_F32_UBYTE${byte}`, 's32 s32', `V_CVT_F32_UBYTE${byte}`]),
    ],
    emit(build, opcode, root) {
      const source = withModifiers(root.sources[0]);
      build.machine(opcode, root.results, {
        ...sourceOperands(build, [source], readerFor(opcode)),
        clamp: opcode.includes('_t16') ? 0 : source.modifiers,
      });
    },
    why(opcode, root) {
      const { register, modifiers } = withModifiers(root.sources[0]);
      const fault =
        modifiers && !opcode.includes('_t16')
          ? '; LLVM 22 wrongly folds the sign change too, into the clamp operand'
          : '';
      return `${opcode} converts the integer ${register} in every lane${fault}.`;
    },
  }),
  formRule({
    id: 'float.narrow-pair',
    bank: 'vgpr',
    forms: [['G_FPTRUNC', 'v2s16 v2s32', 'V_CVT_PK_F16_F32', 'cvt-pk-f16-f32-inst']],

    emit(build, opcode, root) {
      const [src1, src0] = [1, 0].map((index) => {
        const element = build.unconstrained('COPY', [registerClass('vgpr_32')], [dwordsOf(root.register(1), index)]);
        build.constrainOperand(element, 1, vgprClassFor(64, build.target)!);
        return element.register(0);
      });
      build.machine(opcode, root.results, { src0, src1 });
    },
    why: (opcode, root) => `${opcode} rounds both elements of ${root.register(1)} and packs the halves.`,
  }),
  formRule({
    id: 'float.half-from-word',
    killed: 'handed on',
    bank: 'vgpr',
    forms: FROM_INTEGER.map(([operation]) => [operation, 's16 s32', 'V_CVT_F16_F32']),
    emit: (build, opcode, root) =>
      build.machine(opcode, root.results, {
        src0: build.temporary(`V_CVT_F32_${integerLetter(root)}32_e32`, root.sources),
      }),
    why: (_opcode, root) => `No instruction makes a half from 32 bits, so ${root.register(1)} goes by way of a float.`,
  }),
  formRule({
    id: 'float.half-to-word',
    killed: 'handed on',
    bank: 'vgpr',
    forms: TO_INTEGER.map(([operation]) => [operation, 's32 s16', 'V_CVT_F32_F16']),
    emit: (build, opcode, root) =>
      build.machine(`V_CVT_${integerLetter(root)}32_F32_e32`, root.results, [
        build.temporary(opcode, { src0: root.register(1) }),
      ]),
    why: (_opcode, root) => `No instruction makes 32 bits from a half, so ${root.register(1)} goes by way of a float.`,
  }),
  formRule({
    id: 'float.from-boolean',
    bank: 'vgpr',
    forms: FROM_INTEGER.flatMap(([operation]) =>
      [16, 32, 64].map((bits): Form => [operation, `s${bits} s1`, 'V_CNDMASK_B32']),
    ),
    emit(build, opcode, root) {
      const { target } = build;
      const { bits } = root.type(0);
      const choice = { src1: bits === 64 ? truth(root) : floatBits(truth(root), 32), src2: root.register(1) };
      const narrowing = target.has('true16') ? vectorOpcode('V_CVT_F16_F32', target) : 'V_CVT_F16_F32_e32';
      if (bits === 32) build.machine(opcode, root.results, choice);
      else
        build.machine(bits === 16 ? narrowing : `V_CVT_F64_${integerLetter(root)}32_e32`, root.results, {
          src0: build.temporary(opcode, choice),
        });
    },
    why: (_opcode, root) =>
      `A boolean has only two values, so each lane picks ${truth(root)} or 0 by its bit of ${root.register(1)}.`,
  }),
  formRule({
    id: 'float.to-boolean',
    bank: 'vcc',
    forms: TO_INTEGER.flatMap(([operation]) =>
      [16, 32, 64].map((bits): Form => [operation, `s1 s${bits}`, `V_CMP_EQ_F${bits}`]),
    ),
    emit: (build, opcode, root) =>
      build.machine(
        opcode,
        root.results,
        sourceOperands(build, [floatBits(truth(root), root.type(1).bits), withModifiers(root.register(1))]),
      ),
    why: (_opcode, root) => `Only ${truth(root)} converts to true, so ${root.register(1)} is compared with it.`,
  }),
];
