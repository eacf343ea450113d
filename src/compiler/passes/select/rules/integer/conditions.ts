// Comparing integers, and choosing between two values.
import type { Instruction } from '../../../../mir/instruction.ts';
import type { MachineOpcode, OpcodeName } from '../../../../mir/names.ts';
import { ofSize } from '../../../../mir/type-tests.ts';
import { S16, S32 } from '../../../../mir/types.ts';
import { guard, since, sized } from '../../../../rewrite/guards.ts';
import { ofType, tree } from '../../../../rewrite/patterns.ts';
import { SCC } from '../../../../target/physical-registers.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { naturalClass, SREG_32 } from '../../classes.ts';
import { patternRule, rule } from '../../context.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { HALF_REGISTERS, HAS_16_BIT, laneMaskAt, noLaneMaskAt } from '../../guards.ts';
import { compute } from '../../sequences.ts';
import { halfOpcode } from '../../spellings.ts';
import type { HalfStem } from '../../spellings.ts';
import { selectWithSigns } from './sources.ts';

/** The instructions that test one predicate. */
interface Compares {
  readonly scalar: MachineOpcode;
  readonly scalarPair?: MachineOpcode;
  readonly half: HalfStem;
  readonly vector: MachineOpcode;
  readonly vectorPair: MachineOpcode;
}

type Ordering = `${'LT' | 'LE' | 'GT' | 'GE'}_${'I' | 'U'}`;

function vectorCompares(test: Ordering | 'EQ_U' | 'NE_U') {
  return { half: `V_CMP_${test}16`, vector: `V_CMP_${test}32_e64`, vectorPair: `V_CMP_${test}64_e64` } as const;
}

const ordering = (test: Ordering): Compares => ({ scalar: `S_CMP_${test}32`, ...vectorCompares(test) });

const COMPARES: Readonly<Record<string, Compares>> = {
  eq: { scalar: 'S_CMP_EQ_U32', scalarPair: 'S_CMP_EQ_U64', ...vectorCompares('EQ_U') },
  ne: { scalar: 'S_CMP_LG_U32', scalarPair: 'S_CMP_LG_U64', ...vectorCompares('NE_U') },
  slt: ordering('LT_I'),
  sle: ordering('LE_I'),
  sgt: ordering('GT_I'),
  sge: ordering('GE_I'),
  ult: ordering('LT_U'),
  ule: ordering('LE_U'),
  ugt: ordering('GT_U'),
  uge: ordering('GE_U'),
};

const predicateOf = (root: Instruction): string => root.operand(1, 'predicate').name;

type Column = (compares: Compares, target: Subtarget) => OpcodeName;

const TESTS_EQUALITY = guard<Instruction>(
  (root) => COMPARES[predicateOf(root)].scalarPair !== undefined,
  (root) => `The scalar unit has no ${predicateOf(root)} compare of 64 bits.`,
);

function scalarCompare(name: string, column: Column, ...guards: SelectGuard<Instruction>[]): SelectRule {
  return rule({
    id: `select.compare.${name}`,
    inheritsNothing: true,
    opcodes: ['G_ICMP'],
    guards: [noLaneMaskAt(0), ...guards],
    emit(build, root, { target }) {
      build.machine(column(COMPARES[predicateOf(root)], target), [], root.sources, { dead: [] });
      build.constrain(build.copy(root.register(0), SCC), SREG_32);
    },
    why: (root) => `${root.register(0)} is uniform, so a scalar compare sets $scc, and a copy keeps that bit.`,
  });
}

function vectorCompare(name: string, column: Column, ...guards: SelectGuard[]): SelectRule {
  return rule({
    id: `select.compare.${name}`,
    inheritsNothing: true,
    killed: 'handed on',
    opcodes: ['G_ICMP'],
    guards: [laneMaskAt(0), ...guards],
    emit(build, root, { target }) {
      build.tryConstrain(root.register(0), target.booleanClass);
      compute(build, column(COMPARES[predicateOf(root)], target), root.register(0), root.sources);
    },
    why: (root) =>
      `Lanes may disagree, so a vector compare writes one bit for each to the lane mask ${root.register(0)}.`,
  });
}

const whyPerLane = (root: Instruction): string =>
  `Each lane reads its own bit of ${root.register(1)}, and takes ${root.register(2)} if it is set or else ${root.register(3)}.`;
const PER_LANE = {
  pattern: tree('G_SELECT', ofType('condition', ofSize(1)), 'a', 'b'),
  why: ({ root }: { root: Instruction }) => whyPerLane(root),
};

function scalarChoice(name: string, opcode: MachineOpcode, ...guards: SelectGuard[]): SelectRule {
  return rule({
    id: `select.choose.${name}`,
    inheritsNothing: true,
    opcodes: ['G_SELECT'],
    guards: [noLaneMaskAt(1), ...guards],
    emit(build, root, { target }) {
      const [condition, ...values] = root.sources;
      build.copy(SCC, condition);
      if (!condition.registerClass) build.constrain(condition, naturalClass(condition, target));
      compute(build, opcode, root.register(0), values);
    },
    why: (root) => `${root.register(1)} is uniform, so it goes in $scc, and one scalar select serves the whole wave.`,
  });
}

export const conditionRules: readonly SelectRule[] = [
  scalarCompare('scalar', ({ scalar }) => scalar, sized(2, 32)),
  scalarCompare(
    'scalar-64',
    ({ scalarPair }) => scalarPair!,
    sized(2, 64),
    since(8, 'a 64-bit scalar compare'),
    TESTS_EQUALITY,
  ),
  vectorCompare('vector', ({ vector }) => vector, sized(2, 32)),
  vectorCompare('vector-64', ({ vectorPair }) => vectorPair, sized(2, 64)),
  vectorCompare('half', ({ half }, target) => halfOpcode(half, target), sized(2, 16), HAS_16_BIT),
  patternRule({
    ...PER_LANE,
    id: 'select.choose.half-true16',
    on: ['vgpr', S16],
    guards: [HALF_REGISTERS],
    emit: (build, { result, a, b, condition }) => compute(build, 'V_CNDMASK_B16_t16_e64', result, [b, a, condition]),
  }),
  patternRule({
    ...PER_LANE,
    id: 'select.choose.half',
    on: ['vgpr', S16],
    emit: (build, { result, a, b, condition }) => compute(build, 'V_CNDMASK_B32_e64', result, [b, a, condition]),
  }),
  patternRule({
    ...PER_LANE,
    id: 'select.choose.vector',
    on: ['vgpr', S32],
    emit: (build, { result, a, b, condition }) => selectWithSigns(build, result, [b, a], condition),
  }),
  scalarChoice('scalar-64', 'S_CSELECT_B64', sized(0, 64)),
  scalarChoice('scalar', 'S_CSELECT_B32'),
  rule({
    id: 'select.choose.vector-bits',
    inheritsNothing: true,
    opcodes: ['G_SELECT'],
    guards: [sized(0, 1, 8, 16, 32)],
    emit: (build, root) => compute(build, 'V_CNDMASK_B32_e64', root.register(0), root.sources.toReversed()),
    why: whyPerLane,
  }),
];
