// Medians, and other shapes made of minimum and maximum.
import type { GenericOpcode, MachineOpcode } from '../../../../mir/names.ts';
import { S16, S32 } from '../../../../mir/types.ts';
import { since } from '../../../../rewrite/guards.ts';
import { anyOf, either, once, tree } from '../../../../rewrite/patterns.ts';
import { patternRule } from '../../context.ts';
import type { SelectRule } from '../../context.ts';
import { compute, step } from '../../sequences.ts';
import { carryless, halfOpcode } from '../../spellings.ts';
import { computeHalf, withoutSign } from './sources.ts';
import { sole } from './vocabulary.ts';
import type { ThreeSources } from './vocabulary.ts';

const ORDERS = [
  { sign: 'signed', min: 'G_SMIN', max: 'G_SMAX', middle: 'G_AMDGPU_SMED3', letter: 'I' },
  { sign: 'unsigned', min: 'G_UMIN', max: 'G_UMAX', middle: 'G_AMDGPU_UMED3', letter: 'U' },
] as const;

/** max(min(max(a, b), c), min(a, b)), or the same with the two swapped. */
function median(outer: GenericOpcode, inner: GenericOpcode) {
  return either(outer, either(inner, either(outer, 'a', 'b'), 'c'), either(inner, 'a', 'b'));
}

const whyMedian = ({ a, b, c }: ThreeSources): string =>
  `This is the middle one of ${a}, ${b} and ${c}, which V_MED3 finds at once.`;
const WORD_MEDIAN = { killed: 'left alone', on: ['vgpr', S32], why: whyMedian } as const;
const HALF_MEDIAN = { ...WORD_MEDIAN, on: ['vgpr', S16], guards: [since(9, 'a 16-bit median')] } as const;

function minAndMax(name: string, inner: GenericOpcode, outer: GenericOpcode, opcode: MachineOpcode): SelectRule {
  return patternRule({
    id: `select.min-max.${name}`,
    pattern: either(outer, sole(tree(inner, 'a', 'b')), 'c'),
    on: ['vgpr', S32],
    guards: [since(11, 'V_MINMAX and V_MAXMIN')],
    emit: (build, { result, a, b, c }) => compute(build, opcode, result, [a, b, c]),
    why: (found) => `Only this reads ${found.inner}, so one instruction takes both the minimum and the maximum.`,
  });
}

function rulesFor({ sign, min, max, middle, letter }: (typeof ORDERS)[number]): SelectRule[] {
  const spelledOut = anyOf(median(max, min), median(min, max));
  const combined = tree(middle, 'a', 'b', 'c');
  const [word, half] = [`V_MED3_${letter}32_e64`, `V_MED3_${letter}16`] as const;
  return [
    patternRule({
      ...WORD_MEDIAN,
      id: `select.median.${sign}-spelled-out`,
      pattern: spelledOut,
      emit: (build, { result, a, b, c }) => compute(build, word, result, [a, b, c]),
    }),
    patternRule({
      ...WORD_MEDIAN,
      id: `select.median.${sign}`,
      pattern: combined,
      emit: (build, { result, a, b, c }) => compute(build, word, result, [withoutSign(build, a), b, c]),
    }),
    patternRule({
      ...HALF_MEDIAN,
      id: `select.median.${sign}-half-spelled-out`,
      pattern: spelledOut,
      emit: (build, { result, a, b, c }, { target }) => compute(build, halfOpcode(half, target), result, [a, b, c]),
    }),
    patternRule({
      ...HALF_MEDIAN,
      id: `select.median.${sign}-half`,
      pattern: combined,
      emit: (build, { result, a, b, c }, { target }) => computeHalf(build, halfOpcode(half, target), result, [a, b, c]),
    }),
    minAndMax(`${sign}-min-first`, min, max, `V_MINMAX_${letter}32_e64`),
    minAndMax(`${sign}-max-first`, max, min, `V_MAXMIN_${letter}32_e64`),
  ];
}

const shortSubtract = carryless('V_SUB_U32_e32', 'V_SUB_CO_U32_e32');

export const orderingRules: readonly SelectRule[] = [
  ...ORDERS.flatMap(rulesFor),
  patternRule({
    id: 'select.abs.scalar-difference',
    pattern: tree('G_ABS', once(tree('G_SUB', 'a', 'b'))),
    on: ['sgpr', S32],
    emit: (build, { result, a, b }) => compute(build, 'S_ABSDIFF_I32', result, [a, b]),
    why: ({ a, b }) => `The scalar unit finds the distance between ${a} and ${b} in one instruction.`,
  }),
  patternRule({
    id: 'select.abs.scalar',
    killed: 'left alone',
    pattern: anyOf(either('G_SMAX', tree('G_SUB', 0, 'a'), 'a'), tree('G_ABS', 'a')),
    on: ['sgpr', S32],
    emit: (build, { result, a }) => compute(build, 'S_ABS_I32', result, [a]),
    why: ({ a }) => `This is the absolute value of ${a}, for which the scalar unit has an instruction.`,
  }),
  patternRule({
    id: 'select.abs.vector',
    pattern: tree('G_ABS', 'a'),
    on: ['vgpr', S32],
    emit: (build, { result, a }, { target }) =>
      compute(build, 'V_MAX_I32_e64', result, [step(build, shortSubtract(target), 0, a), a]),
    why: ({ a }) => `The vector unit has no absolute value, so it takes the larger of ${a} and its negation.`,
  }),
];
