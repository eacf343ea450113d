// On gfx8 and gfx9 a 16-bit instruction clears the top half of its register, so a zero extension after it is free.
import type { GenericOpcode, MachineOpcode } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S32, S64 } from '../../../../mir/types.ts';
import { sized, targetHas } from '../../../../rewrite/guards.ts';
import { allOf, either, tree } from '../../../../rewrite/patterns.ts';
import type { Pattern } from '../../../../rewrite/patterns.ts';
import { patternRule } from '../../context.ts';
import type { SelectRule } from '../../context.ts';
import { compute, step, vectorPair } from '../../sequences.ts';
import { OPERATIONS, shortName } from './operations.ts';
import { shiftAmount, SHIFTS } from './shifts.ts';
import { NEGATED_INLINE } from './vocabulary.ts';
import type { TwoSources } from './vocabulary.ts';

const guards = [
  sized(1, 16),
  targetHas('16-bit instructions that clear the top half', ({ generation }) => generation === 8 || generation === 9),
];
const extended = <Captures>(pattern: Pattern<Captures>) => tree('G_ZEXT', allOf('half', pattern));
const why = ({ half }: { half: Register }): string =>
  `The 16-bit instruction that computes ${half} clears the top half of its register, so it also does the extension.`;

/** `a` and `b` are the sources of `opcode`, in its order. */
function freeAfter(generic: GenericOpcode, inner: Pattern<TwoSources>, opcode: MachineOpcode): SelectRule[] {
  const id = `select.extend.free-after-${shortName(generic)}`;
  const common = { killed: 'left alone', pattern: extended(inner), guards, why } as const;
  return [
    patternRule({
      ...common,
      id,
      on: ['vgpr', S32],
      emit: (build, { result, a, b }) => compute(build, opcode, result, [a, b]),
    }),
    patternRule({
      ...common,
      id: `${id}-64`,
      on: ['vgpr', S64],
      emit(build, { result, a, b }) {
        const high = step(build, 'V_MOV_B32_e32', 0);
        vectorPair(build, result, step(build, opcode, a, b), high);
      },
    }),
  ];
}

export const freeZeroRules: readonly SelectRule[] = [
  patternRule({
    id: 'select.extend.free-after-negated-add',
    pattern: extended(tree('G_ADD', 'a', NEGATED_INLINE)),
    on: ['vgpr', S32],
    guards,
    emit: (build, { result, a, addend }) => compute(build, 'V_SUB_U16_e64', result, [a, -addend]),
    why,
  }),
  patternRule({
    id: 'select.extend.free-after-mad',
    pattern: extended(either('G_ADD', tree('G_MUL', 'a', 'b'), 'c')),
    on: ['vgpr', S32],
    guards,
    emit: (build, { result, a, b, c }) => compute(build, 'V_MAD_U16_e64', result, [a, b, c]),
    why,
  }),
  ...OPERATIONS.flatMap(({ generic, half, saturates }) =>
    half && !saturates ? freeAfter(generic, tree(generic, 'a', 'b'), `${half}_e64`) : [],
  ),
  ...SHIFTS.flatMap(({ generic, reversed }) =>
    freeAfter(generic, tree(generic, 'b', shiftAmount('a', 16)), `V_${reversed}16_e64`),
  ),
];
