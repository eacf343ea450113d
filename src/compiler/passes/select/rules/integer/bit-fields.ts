// Making masks, and taking out runs of bits.
import { ofSize } from '../../../../mir/type-tests.ts';
import { S32 } from '../../../../mir/types.ts';
import { anyOf, either, not, ofType, once, tree } from '../../../../rewrite/patterns.ts';
import { patternRule, rule } from '../../context.ts';
import type { SelectRule } from '../../context.ts';
import { compute } from '../../sequences.ts';
import { directConstant } from './vocabulary.ts';

const WIDTH = ofType('width', ofSize(32));
const OFFSET = ofType('offset', ofSize(32));
const lowOnes = tree('G_ADD', tree('G_SHL', 1, WIDTH), -1);
const SOLE_MASK = once(anyOf(tree('G_ADD', once(tree('G_SHL', 1, WIDTH)), -1), not(once(tree('G_SHL', -1, WIDTH)))));

const unsigned = (value: bigint): bigint => BigInt.asUintN(32, value);
const LOW_MASK = directConstant(
  'mask',
  'a mask of low bits',
  (value) => value !== 0n && (unsigned(value) & (unsigned(value) + 1n)) === 0n,
);

const MASK_MAKERS = [
  ['sgpr', 'S_BFM_B32'],
  ['vgpr', 'V_BFM_B32_e64'],
] as const;
const AT_ONCE = 'which the bit-field mask instruction makes at once';

export const maskRules: readonly SelectRule[] = [
  ...MASK_MAKERS.flatMap(([bank, opcode]) => [
    patternRule({
      id: `select.bit-field.${bank}-mask`,
      pattern: lowOnes,
      on: [bank, S32],
      emit: (build, { result, width }) => compute(build, opcode, result, [width, 0]),
      why: ({ width }) => `This is a run of ${width} ones from bit 0, ${AT_ONCE}.`,
    }),
    patternRule({
      id: `select.bit-field.${bank}-shifted-mask`,
      pattern: tree('G_SHL', lowOnes, OFFSET),
      on: [bank, S32],
      emit: (build, { result, width, offset }) => compute(build, opcode, result, [width, offset]),
      why: ({ width, offset }) => `This is a run of ${width} ones from bit ${offset}, ${AT_ONCE}.`,
    }),
  ]),
  patternRule({
    id: 'select.bit-field.low-bits',
    pattern: either('G_AND', SOLE_MASK, 'a'),
    on: ['vgpr', S32],
    emit: (build, { result, a, width }) => compute(build, 'V_BFE_U32_e64', result, [a, 0, width]),
    why: ({ a, width }) =>
      `The mask keeps the low ${width} bits of ${a}, so a bit-field extract does without the mask.`,
  }),
];

const EXTRACTS = [
  ['signed', 'G_SBFX', 'V_BFE_I32_e64'],
  ['unsigned', 'G_UBFX', 'V_BFE_U32_e64'],
] as const;

export const extractRules: readonly SelectRule[] = [
  patternRule({
    id: 'select.bit-field.shift-and-mask',
    pattern: tree('G_AND', tree('G_LSHR', 'a', OFFSET), LOW_MASK),
    on: ['vgpr', S32],
    emit: (build, { result, a, offset, mask }) =>
      compute(build, 'V_BFE_U32_e64', result, [a, offset, unsigned(mask).toString(2).length]),
    why: ({ a, offset, mask }) =>
      `Shifting ${a} right by ${offset} and masking with ${unsigned(mask)} is one bit-field extract.`,
  }),
  ...EXTRACTS.map(([sign, generic, opcode]) =>
    rule({
      id: `select.bit-field.extract-${sign}`,
      killed: 'left alone',
      opcodes: [generic],
      on: ['vgpr', ofSize(32)],
      emit: (build, root) => compute(build, opcode, root.register(0), root.sources),
      why: (root) => `The vector unit takes ${root.register(3)} bits from bit ${root.register(2)} in one instruction.`,
    }),
  ),
];
