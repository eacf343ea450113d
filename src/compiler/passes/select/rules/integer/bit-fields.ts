// Making masks, and taking out runs of bits.
import { S32 } from '../../../../mir/types.ts';
import { onBank, sized } from '../../../../rewrite/guards.ts';
import { rule } from '../../context.ts';
import type { SelectRule } from '../../context.ts';
import { shapeRule } from '../../shape-rule.ts';
import { compute } from '../../sequences.ts';
import { constant, not, ofBits, once, tree, valueOf } from '../../shapes.ts';
import { SIDES } from './vocabulary.ts';

const lowOnes = tree('G_ADD', tree('G_SHL', 1, ofBits('a', 32)), -1);
const WIDTH = ofBits('b', 32);
const SOLE_MASKS = [once(tree('G_ADD', once(tree('G_SHL', 1, WIDTH)), -1)), once(not(once(tree('G_SHL', -1, WIDTH))))];

const unsigned = (value: bigint): bigint => BigInt.asUintN(32, value);
const LOW_MASK = constant(
  'c',
  'a mask of low bits',
  (value) => value !== 0n && (unsigned(value) & (unsigned(value) + 1n)) === 0n,
);

export const maskRules: readonly SelectRule[] = [
  ...(['sgpr', 'vgpr'] as const).map((bank) =>
    shapeRule({
      id: `select.bit-field.${bank}-mask`,
      shape: [lowOnes, tree('G_SHL', lowOnes, WIDTH)],
      on: [bank, S32],
      emit: (build, { result, a, b }) =>
        compute(build, bank === 'sgpr' ? 'S_BFM_B32' : 'V_BFM_B32_e64', result, [a, b ?? 0]),
      why: ({ a, b }) =>
        `This is a run of ${a} ones from bit ${b ?? 0}, which the bit-field mask instruction makes at once.`,
    }),
  ),
  shapeRule({
    id: 'select.bit-field.low-bits',
    shape: SIDES.flatMap(({ place }) => SOLE_MASKS.map((mask) => place('G_AND', mask, 'a'))),
    on: ['vgpr', S32],
    emit: (build, { result, a, b }) => compute(build, 'V_BFE_U32_e64', result, [a, 0, b]),
    why: ({ a, b }) => `The mask keeps the low ${b} bits of ${a}, so a bit-field extract does without the mask.`,
  }),
];

export const extractRules: readonly SelectRule[] = [
  shapeRule({
    id: 'select.bit-field.shift-and-mask',
    shape: tree('G_AND', tree('G_LSHR', 'a', WIDTH), LOW_MASK),
    on: ['vgpr', S32],
    emit: (build, { result, a, b, c }) =>
      compute(build, 'V_BFE_U32_e64', result, [a, b, unsigned(valueOf(c)).toString(2).length]),
    why: ({ a, b, c }) =>
      `Shifting ${a} right by ${b} and masking with ${unsigned(valueOf(c))} is one bit-field extract.`,
  }),
  rule({
    id: 'select.bit-field.extract',
    killed: 'left alone',
    opcodes: ['G_SBFX', 'G_UBFX'],
    guards: [onBank(0, 'vgpr'), sized(0, 32)],
    emit: (build, root) =>
      compute(build, `V_BFE_${root.opcode === 'G_SBFX' ? 'I' : 'U'}32_e64`, root.register(0), root.sources),
    why: (root) => `The vector unit takes ${root.register(3)} bits from bit ${root.register(2)} in one instruction.`,
  }),
];
