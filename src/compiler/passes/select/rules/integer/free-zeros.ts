// On gfx8 and gfx9 a 16-bit instruction clears the top half of its register, so a zero extension after it is free.
import { S32, S64 } from '../../../../mir/types.ts';
import type { Destination } from '../../../../rewrite/builder.ts';
import { sized, targetHas } from '../../../../rewrite/guards.ts';
import type { Register } from '../../../../mir/registers.ts';
import { TEMPORARY } from '../../builder.ts';
import type { SelectBuilder } from '../../builder.ts';
import type { SelectRule } from '../../context.ts';
import { shapeRule } from '../../shape-rule.ts';
import { compute, step, vectorPair } from '../../sequences.ts';
import { either, tree, valueOf } from '../../shapes.ts';
import type { Found, Tree } from '../../shapes.ts';
import { OPERATIONS } from './operations.ts';
import { SHIFTS, shiftShapes } from './shifts.ts';
import { NEGATED_INLINE } from './vocabulary.ts';

const guards = [
  sized(1, 16),
  targetHas('16-bit instructions that clear the top half', ({ generation }) => generation === 8 || generation === 9),
];
const extended = (shape: Tree): Tree => tree('G_ZEXT', shape);
const why = ({ folded }: Found): string =>
  `The 16-bit instruction that computes ${folded[0]} clears the top half of its register, so it also does the extension.`;

const PLAIN = OPERATIONS.filter(({ half, saturates }) => half && !saturates);

function computeInner(build: SelectBuilder, result: Destination, { folded, a, b }: Found): Register {
  const { opcode } = folded[0].definition!;
  const shift = SHIFTS.find(({ generic }) => generic === opcode);
  if (shift) return compute(build, `V_${shift.stem}REV_${shift.letter}16_e64`, result, [b, a]);
  return compute(build, `${PLAIN.find(({ generic }) => generic === opcode)!.half}_e64`, result, [a, b]);
}

export const freeZeroRules: readonly SelectRule[] = [
  shapeRule({
    id: 'select.extend.free-after-negated-add',
    shape: extended(tree('G_ADD', 'a', NEGATED_INLINE)),
    on: ['vgpr', S32],
    guards,
    emit: (build, { result, a, b }) => compute(build, 'V_SUB_U16_e64', result, [a, -valueOf(b)]),
    why,
  }),
  shapeRule({
    id: 'select.extend.free-after-mad',
    shape: extended(either('G_ADD', tree('G_MUL', 'a', 'b'), 'c')),
    on: ['vgpr', S32],
    guards,
    emit: (build, { result, a, b, c }) => compute(build, 'V_MAD_U16_e64', result, [a, b, c]),
    why,
  }),
  shapeRule({
    id: 'select.extend.free',
    killed: 'left alone',
    shape: [
      ...PLAIN.map(({ generic }) => tree(generic, 'a', 'b')),
      ...SHIFTS.flatMap(({ generic }) => shiftShapes(generic, 16)),
    ].map(extended),
    on: ['vgpr', S32, S64],
    guards,
    emit(build, found) {
      const high = found.result.bits === 64 ? step(build, 'V_MOV_B32_e32', 0) : undefined;
      const low = computeInner(build, high ? TEMPORARY : found.result, found);
      if (high) vectorPair(build, found.result, low, high);
    },
    why,
  }),
];
