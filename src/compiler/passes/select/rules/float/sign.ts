// Negation, absolute value and copysign that no reader has folded in: plain logic on the sign bit.
import type { Instruction } from '../../../../mir/instruction.ts';
import { producer, producerThroughCopies } from '../../../../mir/look.ts';
import { use } from '../../../../mir/operands.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S16, S32, S64, V2S16, V2S32 } from '../../../../mir/types.ts';
import { onBank, targetHas, typed } from '../../../../rewrite/guards.ts';
import { bankOf, registerClass } from '../../../../target/register-classes.ts';
import { HI16, LO16 } from '../../../../target/sub-registers.ts';
import { dwordsOf, sideBySide } from '../../builder.ts';
import type { SelectBuilder } from '../../builder.ts';

import { rule } from '../../context.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { Modifier } from '../../source-modifiers.ts';

interface SignChange {
  readonly result: Register;
  readonly source: Register;
  readonly logic: 'XOR' | 'AND' | 'OR';
  /** For the word that holds the sign. */
  readonly mask: number;
}

const SIGN_OPCODES = ['G_FNEG', 'G_FABS'];
const VERBS = { XOR: 'flips', AND: 'clears', OR: 'sets' };

function signMask({ type }: Register): number {
  return type === S16 ? 0x8000 : type === V2S16 ? 0x80008000 : 0x80000000;
}

function magnitudeMask(register: Register): number {
  return (register.type === S16 ? 0xffff : 0xffffffff) - signMask(register);
}

function signChange(root: Instruction): SignChange {
  const [result, source] = [root.register(0), root.register(1)];
  if (root.opcode === 'G_FABS') return { result, source, logic: 'AND', mask: magnitudeMask(result) };
  const isScalarDouble = result.type === S64 && bankOf(result) === 'sgpr';
  const inner = (isScalarDouble ? producerThroughCopies : producer)(source, 'G_FABS')?.register(1);
  const isFolded = inner && (isScalarDouble || bankOf(inner) === bankOf(result));
  return { result, source: isFolded ? inner : source, logic: isFolded ? 'OR' : 'XOR', mask: signMask(result) };
}

const sourceOnSameBank: SelectGuard<SignChange> = {
  holds: (_root, _context, { result, source }) => bankOf(result) === bankOf(source),
  whyNot: (_root, _context, { result, source }) => `${source} is not on the bank of ${result}.`,
};

const maskIn = (build: SelectBuilder, mask: number): Register => build.temporary('S_MOV_B32', [mask]);

function explain({ source, logic, mask }: SignChange): string {
  const place = source.bits === 64 ? `the high word of ${source}` : `${source}`;
  return `No reader takes this as a source modifier, so an ${logic} with 0x${mask.toString(16)} ${VERBS[logic]} the sign of ${place}.`;
}

const signRule = { opcodes: SIGN_OPCODES, match: signChange, why: explain };

function widenHalf(build: SelectBuilder, half: Register): Register {
  const unused = build.value('IMPLICIT_DEF', registerClass('vgpr_16'));
  const pair = build.regSequence(registerClass('vgpr_32'), [
    [half, LO16],
    [unused, HI16],
  ]);
  build.constrainOperand(pair, 1, registerClass('vgpr_16'));
  return pair.register(0);
}

export const signRules: readonly SelectRule[] = [
  rule({
    id: 'select.float.sign.scalar',
    killed: 'handed on',
    ...signRule,
    guards: [onBank(0, 'sgpr'), typed(0, S16, S32, V2S16), sourceOnSameBank],
    emit: (build, { result, source, logic, mask }) =>
      build.machine(`S_${logic}_B32`, [result], [source, maskIn(build, mask)]),
  }),
  rule({
    id: 'select.float.sign.true16',
    ...signRule,
    guards: [
      onBank(0, 'vgpr'),
      typed(0, S16),
      targetHas('16-bit VGPRs', (target) => target.usesRealTrue16),
      sourceOnSameBank,
    ],
    emit: (build, { result, source, logic, mask }) =>
      build.machine(`V_${logic}_B16_t16_e64`, [result], { src0: mask, src1: source }),
  }),
  rule({
    id: 'select.float.sign.vector',
    killed: 'handed on',
    ...signRule,
    guards: [onBank(0, 'vgpr'), typed(0, S16, S32, V2S16), sourceOnSameBank],
    emit: (build, { result, source, logic, mask }) =>
      build.machine(`V_${logic}_B32_e64`, [result], [maskIn(build, mask), source]),
  }),
  rule({
    id: 'select.float.sign.scalar-double',
    killed: 'left alone',
    ...signRule,
    guards: [onBank(0, 'sgpr'), typed(0, S64), sourceOnSameBank],
    emit(build, { result, source, logic, mask }) {
      const [word, pair] = [registerClass('sreg_32_xm0'), registerClass('sreg_64')];
      const constant = maskIn(build, mask);
      const high = build.copy(
        word,
        build.temporary(`S_${logic}_B32`, [build.copy(word, dwordsOf(source, 1)), constant]),
      );
      const low = build.copy(registerClass('sreg_32_xexec_hi_and_sreg_32_xm0'), dwordsOf(source, 0));
      build.regSequence(result, sideBySide([low, high]));
      for (const register of [source, result]) build.constrain(register, pair);
    },
  }),
  rule({
    id: 'select.float.sign.vector-double',
    killed: 'left alone',
    ...signRule,
    guards: [onBank(0, 'vgpr'), typed(0, S64), sourceOnSameBank],
    emit(build, { result, source, logic, mask }) {
      const word = registerClass('vgpr_32');
      const oldHigh = build.copy(word, dwordsOf(source, 1));
      const high = build.temporary(`V_${logic}_B32_e64`, [maskIn(build, mask), oldHigh]);
      build.regSequence(result, sideBySide([build.copy(word, dwordsOf(source, 0)), high]));
      for (const register of [source, result]) build.constrain(register, registerClass('vreg_64'));
    },
  }),
  rule({
    id: 'select.float.sign.packed',
    opcodes: ['G_FNEG'],
    guards: [
      onBank(0, 'vgpr'),
      onBank(1, 'vgpr'),
      typed(0, V2S32),
      targetHas('packed 32-bit arithmetic', (target) => target.has('packed-fp32-ops')),
    ],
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
    id: 'select.float.copysign',
    opcodes: ['G_FCOPYSIGN'],
    guards: [
      onBank(0, 'vgpr'),
      typed(0, S16, S32, V2S16),
      { holds: (root) => root.type(2) === root.type(0), whyNot: () => 'The sign has another type.' },
    ],
    emit(build, root, { target }) {
      const [result] = root.results;
      const mask = magnitudeMask(result);
      if (result.type !== S16 || !target.usesRealTrue16) {
        build.machine('V_BFI_B32_e64', [result], [maskIn(build, mask), ...root.sources]);
        return;
      }
      const [sign, magnitude] = [2, 1].map((index) => widenHalf(build, root.register(index)));
      const word = build.temporary('V_BFI_B32_e64', [maskIn(build, mask), magnitude, sign]);
      build.constrain(build.copy(result, use(word, { subRegister: LO16 })), registerClass('vgpr_16'));
    },
    why: (root) =>
      `A bit-field insert takes the sign bit from ${root.register(2)} and the other bits from ${root.register(1)}.`,
  }),
];
