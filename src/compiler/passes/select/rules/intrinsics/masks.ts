// Intrinsics that turn a condition of each lane into a number with one bit for each lane, and back.
import type { Instruction } from '../../../../mir/instruction.ts';
import { constantOf } from '../../../../mir/look.ts';
import type { Operation } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S1, S16, S32, S64 } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import { typed } from '../../../../rewrite/guards.ts';
import { not, ofType, tree } from '../../../../rewrite/patterns.ts';
import { sideBySide } from '../../builder.ts';
import type { SelectBuilder } from '../../builder.ts';
import { SREG_32 } from '../../classes.ts';
import { patternRule, rule } from '../../context.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { HAS_16_BIT } from '../../guards.ts';
import { modifiedSources, sourceOperands } from '../../source-modifiers.ts';
import { FLOAT_CONDITIONS } from '../float/compare.ts';
import { flavoured, formRules, unary } from '../forms.ts';
import { immediatesOf } from './arguments.ts';

const FIRST_INTEGER_PREDICATE = 32;
const INTEGER_TESTS = ['EQ_U', 'NE_U', 'GT_U', 'GE_U', 'LT_U', 'LE_U', 'GT_I', 'GE_I', 'LT_I', 'LE_I'] as const;
/** LLVM 22 gives "ordered and not equal" the test that is true of a NaN too. */
const FLOAT_TESTS = (['F', ...Object.values({ ...FLOAT_CONDITIONS, one: FLOAT_CONDITIONS.une }), 'TRU'] as const).map(
  (condition) => `${condition}_F` as const,
);
const COMPARES: readonly Operation[] = ['G_ICMP', 'G_FCMP', 'G_AMDGPU_COPY_VCC_SCC'];

function testOf(root: Instruction): (typeof FLOAT_TESTS | typeof INTEGER_TESTS)[number] | undefined {
  const predicate = Number(immediatesOf(root, 1)[0]);
  return FLOAT_TESTS[predicate] ?? INTEGER_TESTS[predicate - FIRST_INTEGER_PREDICATE];
}

/** A compare leaves the bits of inactive lanes clear. A uniform boolean becomes a mask by a compare too. */
function isClearWhenInactive(mask: Register, block: Instruction['block']): boolean {
  const factors = new Set([mask]);
  for (const { definition, bank } of factors) {
    if (!definition || definition.block !== block) continue;
    const { opcode, sources } = definition;
    if (opcode === 'G_AND') sources.forEach((source) => factors.add(source));
    if (COMPARES.includes(opcode) || (opcode === 'COPY' && bank === 'vcc' && sources[0].bank === 'sgpr')) return true;
  }
  return false;
}

const hasOneBitPerLane: SelectGuard = {
  holds: (root, { target }) => root.type(0).bits === target.waveSize,
  whyNot: (root, { target }) => `${root.register(0)} has ${root.type(0).bits} bits for ${target.waveSize} lanes.`,
};

interface Ballot {
  readonly name: string;
  readonly guards: readonly SelectGuard[];
  emit(build: SelectBuilder, mask: Register, condition: Register): void;
  /** Without its full stop. */
  why(condition: Register): string;
}

const BALLOTS: readonly Ballot[] = [
  {
    name: 'false',
    guards: [
      {
        holds: ({ sources }) => constantOf(sources[0]) === 0n,
        whyNot: ({ sources }) => `${sources[0]} is not the constant false.`,
      },
    ],
    emit: (build, mask) => build.emit(`S_MOV_B${build.target.waveSize}`, [mask], [0]),
    why: (condition) => `${condition} is false in every lane, so no bit is set`,
  },
  {
    name: 'true',
    guards: [
      {
        holds: ({ sources }) => Boolean(constantOf(sources[0])),
        whyNot: ({ sources }) => `${sources[0]} is not the constant true.`,
      },
    ],
    emit: (build, mask) => build.copy(mask, build.target.exec),
    why: (condition) => `${condition} is true in every lane, so the answer is the mask of active lanes`,
  },
  {
    name: 'compare',
    guards: [
      {
        holds: ({ sources, block }) => isClearWhenInactive(sources[0], block),
        whyNot: ({ sources }) =>
          `${sources[0]} does not come from a compare in this block, so inactive lanes may have their bits set.`,
      },
    ],
    emit: (build, mask, condition) => build.copy(mask, condition),
    why: (condition) =>
      `${condition} already has one bit for each lane, and a compare left those of inactive lanes clear`,
  },
  {
    name: 'masked',
    guards: [],
    emit: (build, mask, condition) =>
      build.machine(`S_AND_B${build.target.waveSize}`, [mask], [condition, build.target.exec]),
    why: (condition) =>
      `${condition} already has one bit for each lane; only the bits of inactive lanes must be cleared`,
  },
];

function inWavesOf(lanes: number): SelectGuard {
  return {
    holds: (_root, { target }) => target.waveSize === lanes,
    whyNot: (_root, { target }) => `The wave has ${target.waveSize} lanes; this form is for ${lanes}.`,
  };
}

const ballotRules = BALLOTS.flatMap(({ name, guards, emit, why }) => [
  rule({
    id: `select.intrinsic.ballot.${name}`,
    inheritsNothing: true,
    opcodes: ['llvm.amdgcn.ballot'],
    guards: [hasOneBitPerLane, ...guards],
    emit(build, root, { target }) {
      emit(build, root.register(0), root.sources[0]);
      build.constrain(root.register(0), target.booleanClass);
    },
    why: (root) => `${why(root.sources[0])}.`,
  }),
  rule({
    id: `select.intrinsic.ballot.${name}.wide`,
    inheritsNothing: true,
    opcodes: ['llvm.amdgcn.ballot'],
    guards: [typed(0, S64), inWavesOf(32), ...guards],
    emit(build, root) {
      const low = build.register(SREG_32);
      emit(build, low, root.sources[0]);
      build.regSequence(root.register(0), sideBySide([low, build.value('S_MOV_B32', SREG_32, 0)]));
    },
    why: (root) => `${why(root.sources[0])}. The wave has 32 lanes, so the top half of ${root.register(0)} is zero.`,
  }),
]);

function compareRule(type: LowLevelType, bits: 16 | 32 | 64, ...needs: SelectGuard[]): SelectRule {
  return rule({
    id: `select.intrinsic.compare.${type}`,
    killed: 'left alone',
    inheritsNothing: true,
    opcodes: ['llvm.amdgcn.icmp', 'llvm.amdgcn.fcmp'],
    on: ['sgpr'],
    guards: [
      {
        holds: (root) => testOf(root) !== undefined,
        whyNot: (root) => `${immediatesOf(root)[0]} is not the number of a predicate.`,
      },
      hasOneBitPerLane,
      typed(2, type),
      ...needs,
    ],
    emit(build, root, { target }) {
      const opcode = flavoured(`V_CMP_${testOf(root)!}${bits}_e64`, target);
      const compare = build.unconstrained(opcode, root.results, sourceOperands(build, modifiedSources(root)));
      build.constrain(root.register(0), target.booleanClass);
      build.constrainOperands(compare);
    },
    why: (root) => `A vector compare writes one bit for each lane, which is just what ${root.register(0)} is.`,
  });
}

const DISCARDS = [
  ['kill', 'llvm.amdgcn.kill', 'SI_KILL_I1_PSEUDO'],
  ['demote', 'llvm.amdgcn.wqm.demote', 'SI_DEMOTE_I1'],
] as const;

const discardRules = DISCARDS.flatMap(([name, intrinsic, opcode]) => [
  patternRule({
    id: `select.intrinsic.discard.${name}.inverted`,
    pattern: tree(intrinsic, not(ofType('condition', S1))),
    emit: (build, { condition }) => build.machine(opcode, [], [condition, -1]),
    why: ({ condition }) =>
      `The pixels of the lanes in which ${condition} is true are discarded, so it need not be inverted.`,
  }),
  patternRule({
    id: `select.intrinsic.discard.${name}`,
    pattern: tree(intrinsic, ofType('condition', S1)),
    emit: (build, { condition }) => build.machine(opcode, [], [condition, 0]),
    why: ({ condition }) => `The pixels of the lanes in which ${condition} is false are discarded.`,
  }),
]);

export const maskRules: readonly SelectRule[] = [
  ...ballotRules,
  compareRule(S16, 16, HAS_16_BIT),
  compareRule(S32, 32),
  compareRule(S64, 64),
  ...formRules({
    id: 'select.intrinsic.mask',
    bank: 'vcc',
    forms: [
      ['llvm.amdgcn.inverse.ballot', [S1, S32], 'S_INVERSE_BALLOT_U32', inWavesOf(32)],
      ['llvm.amdgcn.inverse.ballot', [S1, S64], 'S_INVERSE_BALLOT_U64', inWavesOf(64)],
      ['llvm.amdgcn.wqm.vote', unary(S1), 'S_WQM_B32', inWavesOf(32)],
      ['llvm.amdgcn.wqm.vote', unary(S1), 'S_WQM_B64', inWavesOf(64)],
      ['llvm.amdgcn.ps.live', [S1], 'SI_PS_LIVE'],
      ['llvm.amdgcn.live.mask', [S1], 'SI_LIVE_MASK'],
      ['llvm.amdgcn.init.whole.wave', [S1], 'SI_INIT_WHOLE_WAVE'],
    ],
    emit: (build, opcode, root) => build.machine(opcode, root.results, root.sources),
    why: (opcode, root) => `${opcode} makes the lane mask ${root.register(0)} on the scalar unit.`,
  }),
  ...discardRules,
];
