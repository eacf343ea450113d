// Medians, and other shapes made of minimum and maximum.
import { S16, S32 } from '../../../../mir/types.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import type { SelectRule } from '../../context.ts';
import { shapeRule, since } from '../../shape-rule.ts';
import { compute, halfOpcode, step } from '../../sequences.ts';
import { either, once, tree } from '../../shapes.ts';
import type { Found, Tree } from '../../shapes.ts';
import { computeHalf, withoutSign } from './sources.ts';

const HALF_MEDIAN = since(9, 'a 16-bit median');

/** max(min(max(a, b), c), min(a, b)), or the same with the two swapped. */
function median(outer: string, inner: string): Tree {
  return either(outer, either(inner, either(outer, 'a', 'b'), 'c'), either(inner, 'a', 'b'));
}

function rulesFor(sign: 'S' | 'U'): SelectRule[] {
  const [min, max, letter] = [`G_${sign}MIN`, `G_${sign}MAX`, sign === 'S' ? 'I' : 'U'];
  const spelledOut = [median(max, min), median(min, max)];
  const combined = tree(`G_AMDGPU_${sign}MED3`, 'a', 'b', 'c');
  const halfMedian = (target: Subtarget): string => halfOpcode(`V_MED3_${letter}16`, target);
  const why = ({ a, b, c }: Found): string =>
    `This is the middle one of ${a}, ${b} and ${c}, which V_MED3 finds at once.`;
  return [
    shapeRule({
      id: 'select.median.vector',
      killed: 'left alone',
      shape: [...spelledOut, combined],
      on: ['vgpr', S32],
      emit: (build, { result, a, b, c, folded }) =>
        compute(build, `V_MED3_${letter}32_e64`, result, [folded.length ? a : withoutSign(build, a), b, c]),
      why,
    }),
    shapeRule({
      id: 'select.median.half',
      killed: 'left alone',
      shape: [...spelledOut, combined],
      on: ['vgpr', S16],
      guards: [HALF_MEDIAN],
      emit: (build, { result, a, b, c, folded }, target) =>
        (folded.length ? compute : computeHalf)(build, halfMedian(target), result, [a, b, c]),
      why,
    }),
    shapeRule({
      id: 'select.min-max',
      shape: [either(max, once(tree(min, 'a', 'b')), 'c'), either(min, once(tree(max, 'a', 'b')), 'c')],
      on: ['vgpr', S32],
      guards: [since(11, 'V_MINMAX and V_MAXMIN')],
      emit: (build, { root, result, a, b, c }) =>
        compute(build, `V_${root.opcode === max ? 'MINMAX' : 'MAXMIN'}_${letter}32_e64`, result, [a, b, c]),
      why: ({ exclusive }) =>
        `Only this reads ${exclusive[0]}, so one instruction takes both the minimum and the maximum.`,
    }),
  ];
}

export const orderingRules: readonly SelectRule[] = [
  ...rulesFor('S'),
  ...rulesFor('U'),
  shapeRule({
    id: 'select.abs.scalar-difference',
    shape: tree('G_ABS', once(tree('G_SUB', 'a', 'b'))),
    on: ['sgpr', S32],
    emit: (build, { result, a, b }) => compute(build, 'S_ABSDIFF_I32', result, [a, b]),
    why: ({ a, b }) => `The scalar unit finds the distance between ${a} and ${b} in one instruction.`,
  }),
  shapeRule({
    id: 'select.abs.scalar',
    killed: 'left alone',
    shape: [tree('G_ABS', 'a'), either('G_SMAX', tree('G_SUB', 0, 'a'), 'a')],
    on: ['sgpr', S32],
    emit: (build, { result, a }) => compute(build, 'S_ABS_I32', result, [a]),
    why: ({ a }) => `This is the absolute value of ${a}, for which the scalar unit has an instruction.`,
  }),
  shapeRule({
    id: 'select.abs.vector',
    shape: tree('G_ABS', 'a'),
    on: ['vgpr', S32],
    emit(build, { result, a }, target) {
      const negated = step(build, target.has('add-no-carry-insts') ? 'V_SUB_U32_e32' : 'V_SUB_CO_U32_e32', 0, a);
      compute(build, 'V_MAX_I32_e64', result, [negated, a]);
    },
    why: ({ a }) => `The vector unit has no absolute value, so it takes the larger of ${a} and its negation.`,
  }),
];
