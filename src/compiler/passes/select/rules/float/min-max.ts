// Nests of minimums and maximums that are one instruction.
import { isNeverNaN } from '../../../../analysis/nan.ts';
import type { MachineOpcode, Operation } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S16, S32 } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import { since, withFeature } from '../../../../rewrite/guards.ts';
import type { Found } from '../../../../rewrite/matcher.ts';
import { anyOf, either, once, tree } from '../../../../rewrite/patterns.ts';
import type { Pattern } from '../../../../rewrite/patterns.ts';
import type { SelectBuilder } from '../../builder.ts';
import { patternRule } from '../../context.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { readerFor, sourceOperands, withModifiers } from '../../source-modifiers.ts';
import { flavoured } from '../forms.ts';
import { HAS_HALF_MEDIAN, IEEE_MIN_MAX, MAX, MIN } from './operations.ts';

type Three = Record<'a' | 'b' | 'c', Register>;
type Operations = Operation | readonly Operation[];

function emitThree(opcode: MachineOpcode): (build: SelectBuilder, found: Found<Three>) => void {
  return (build, { result, a, b, c }) => {
    const sources = [a, b, c].map((source) => withModifiers(source));
    const chosen = flavoured(opcode, build.target);
    build.machine(chosen, [result], sourceOperands(build, sources, readerFor(chosen)));
  };
}

/** The pair on the left says which is a and which is b. */
function medianUnder(outer: Operations, inner: Operations): Pattern<Three> {
  return anyOf(
    tree(outer, tree(inner, 'a', 'b'), either(inner, either(outer, 'a', 'b'), 'c')),
    tree(outer, either(inner, tree(outer, 'a', 'b'), 'c'), either(inner, 'a', 'b')),
  );
}

const neverNaN: SelectGuard = {
  holds: (root) => isNeverNaN(root.register(0), 'any'),
  whyNot: (root) => `${root.register(0)} may be a NaN, which the median instruction treats differently.`,
};

function medianRule(type: LowLevelType, opcode: MachineOpcode, ...needs: SelectGuard[]): SelectRule {
  return patternRule({
    id: `select.float.median.f${type.bits}`,
    pattern: anyOf(medianUnder(MAX, MIN), medianUnder(MIN, MAX)),
    on: ['vgpr', type],
    guards: [...needs, neverNaN],
    emit: emitThree(opcode),
    why: ({ a, b, c }) => `With no NaNs about, these minimums and maximums pick the median of ${a}, ${b} and ${c}.`,
  });
}

const JOINT = since(11, 'joint minimum and maximum instructions');
const PASSES_NANS = withFeature(IEEE_MIN_MAX, 'minimums and maximums that pass NaNs on');

/** The inner operation, the outer one, and the instruction for both. */
const PAIRS = [
  [MIN, MAX, 'MINMAX', [JOINT]],
  [MAX, MIN, 'MAXMIN', [JOINT]],
  ['G_FMINIMUM', 'G_FMAXIMUM', 'MINIMUMMAXIMUM', [JOINT, PASSES_NANS]],
  ['G_FMAXIMUM', 'G_FMINIMUM', 'MAXIMUMMINIMUM', [JOINT, PASSES_NANS]],
] as const;

const pairRules = PAIRS.flatMap(([inner, outer, name, guards]) => {
  const nested = once(tree(inner, 'a', 'b'));
  const pairRule = (type: LowLevelType, opcode: MachineOpcode): SelectRule =>
    patternRule({
      id: `select.float.min-and-max.${name.toLowerCase()}-f${type.bits}`,
      pattern: anyOf(either(outer, 'c', tree('G_FCANONICALIZE', nested)), either(outer, 'c', nested)),
      on: ['vgpr', type],
      guards,
      emit: emitThree(opcode),
      why: ({ a, b, c }) => `One instruction compares ${a} with ${b}, and then the winner with ${c} the other way.`,
    });
  return [pairRule(S16, `V_${name}_F16_e64`), pairRule(S32, `V_${name}_F32_e64`)];
});

export const minMaxRules: readonly SelectRule[] = [
  medianRule(S16, 'V_MED3_F16_e64', HAS_HALF_MEDIAN),
  medianRule(S32, 'V_MED3_F32_e64'),
  ...pairRules,
];
