// Arithmetic on addresses.
import { knownBits } from '../../../../analysis/known-bits.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import type { MachineOpcode, OpcodeName } from '../../../../mir/names.ts';
import { def, use } from '../../../../mir/operands.ts';
import type { RegisterOperand } from '../../../../mir/operands.ts';
import type { Register, RegisterClass } from '../../../../mir/registers.ts';
import { ofSize, typesThat } from '../../../../mir/type-tests.ts';
import { onBank, sized, typed, withFeature } from '../../../../rewrite/guards.ts';
import { registerClass } from '../../../../target/register-classes.ts';
import { dwordsOf, sideBySide } from '../../builder.ts';
import type { SelectBuilder } from '../../builder.ts';
import { SREG_32, VGPR_32, VREG_64 } from '../../classes.ts';
import { rule } from '../../context.ts';
import type { SelectContext, SelectGuard, SelectRule } from '../../context.ts';
import { SAME_BANK } from '../../guards.ts';
import { compute } from '../../sequences.ts';
import { plainClass } from '../data/tuples.ts';

const NOT_A_VECTOR = typed(
  0,
  typesThat('a scalar or a pointer', (type) => !type.isVector),
);
const ODD_WIDTH = typed(
  0,
  typesThat('a width other than 32 and 64 bits', ({ bits }) => bits !== 32 && bits !== 64),
);

function unusedCarry(build: SelectBuilder): RegisterOperand {
  return def(build.register(build.target.laneMaskClass), { isDead: true });
}

function halvesOfSources(build: SelectBuilder, root: Instruction, half: RegisterClass): Register[][] {
  return [0, 1].map((dword) => root.sources.map((source) => build.copy(half, dwordsOf(source, dword))));
}

function addScalarPair(build: SelectBuilder, root: Instruction): void {
  const [lows, highs] = halvesOfSources(build, root, SREG_32);
  const low = build.unconstrained('S_ADD_U32', [SREG_32], lows, { dead: [] }).register(0);
  const high = build.unconstrained('S_ADDC_U32', [SREG_32], highs).register(0);
  build.regSequence(root.register(0), sideBySide([low, high]));
  build.constrain(root.register(0), registerClass('sreg_64_xexec'));
}

function addVectorPair(build: SelectBuilder, root: Instruction): void {
  const [lows, highs] = halvesOfSources(build, root, VGPR_32);
  const { laneMaskClass } = build.target;
  const [low, carry] = build.unconstrained('V_ADD_CO_U32_e64', [VGPR_32, laneMaskClass], [...lows, 0]).results;
  const high = build.machine(
    'V_ADDC_U32_e64',
    [VGPR_32, unusedCarry(build)],
    [...highs, use(carry, { isKill: true }), 0],
  );
  build.regSequence(root.register(0), sideBySide([low, high.register(0)]));
  build.constrain(root.register(0), VREG_64);
}

/** For each dword, whether the mask is known to keep all of it. */
function keptDwords(root: Instruction, { target }: SelectContext): boolean[] {
  const { ones } = knownBits(root.register(2), target);
  return [0n, 32n].map((offset) => BigInt.asIntN(32, ones >> offset) === -1n);
}

const CHANGES_BOTH: SelectGuard<boolean[]> = {
  holds: (_root, _context, kept) => !kept.includes(true),
  whyNot: (root) => `${root.register(2)} keeps one half of the pointer as it is.`,
};

function constrainPlainly(build: SelectBuilder, root: Instruction): void {
  for (const register of [root.register(0), ...root.sources])
    build.constrain(register, plainClass(register, build.target));
}

function maskRules(unit: string, and: MachineOpcode, half: RegisterClass, ...guards: SelectGuard[]): SelectRule[] {
  const common = { killed: 'left alone', inheritsNothing: true, opcodes: ['G_PTRMASK'] } as const;
  return [
    rule({
      ...common,
      id: `select.pointer-mask.${unit}`,
      guards: [SAME_BANK, ...guards, sized(0, 32)],
      emit(build, root) {
        constrainPlainly(build, root);
        build.unconstrained(and, root.results, root.sources);
      },
      why: (root) => `${root.register(1)} has 32 bits, so one ${unit} AND masks it.`,
    }),
    rule({
      ...common,
      id: `select.pointer-mask.${unit}-dwords`,
      match: keptDwords,
      guards: [SAME_BANK, ...guards, sized(0, 64)],
      emit(build, kept, _context, root) {
        const [pointer, mask] = root.sources;
        constrainPlainly(build, root);
        const dwords = kept.map((_, dword) => build.copy(half, dwordsOf(pointer, dword)));
        const masked = dwords.map((part, dword) =>
          kept[dword] ? part : build.value(and, half, part, build.copy(half, dwordsOf(mask, dword))),
        );
        build.regSequence(root.register(0), sideBySide(masked));
      },
      why: (kept, _context, root) =>
        `${root.register(1)} is masked 32 bits at a time${kept.includes(true) ? ', and a half that the mask leaves alone is only copied' : ''}.`,
    }),
  ];
}

function scalarWord(id: string, opcodes: readonly OpcodeName[], opcode: MachineOpcode): SelectRule {
  return rule({
    id,
    killed: 'handed on',
    inheritsNothing: true,
    opcodes,
    on: ['sgpr', ofSize(32)],
    guards: [NOT_A_VECTOR],
    emit: (build, root) => compute(build, opcode, root.register(0), root.sources),
    why: (root) => `${root.register(0)} is uniform and has 32 bits, so one unsigned scalar instruction computes it.`,
  });
}

const PAIR_ADDS = [
  { unit: 'scalar', bank: 'sgpr', emit: addScalarPair, carry: 'the carry in $scc' },
  { unit: 'vector', bank: 'vgpr', emit: addVectorPair, carry: 'the carries in a lane mask' },
] as const;

const pairAddRules = PAIR_ADDS.flatMap(({ unit, bank, emit, carry }) => [
  rule({
    id: `select.pointer-add.${unit}-64`,
    inheritsNothing: true,
    opcodes: ['G_PTR_ADD'],
    on: [bank, ofSize(64)],
    guards: [NOT_A_VECTOR],
    emit,
    why: (root) => `${root.register(0)} has 64 bits, so its halves are added one after the other, with ${carry}.`,
  }),
  rule({
    id: `select.add.${unit}-illegal-width`,
    inheritsNothing: true,
    opcodes: ['G_PTR_ADD', 'G_ADD', 'G_SUB'],
    on: [bank],
    guards: [ODD_WIDTH, NOT_A_VECTOR],
    emit,
    why: (root, { target }) =>
      `${target.name} has no ${root.opcode} of ${root.type(0)} on ${bank}, and LLVM wrongly takes it for a 64-bit add: legalization and bank selection should have replaced it.`,
  }),
]);

const VECTOR_WORD = { killed: 'handed on', opcodes: ['G_PTR_ADD'], on: ['vgpr', ofSize(32)] } as const;
const whyVectorWord = (root: Instruction): string =>
  `${root.register(0)} has 32 bits, so one vector add moves the pointer in each lane`;

export const pointerRules: readonly SelectRule[] = [
  scalarWord('select.pointer-add.scalar', ['G_PTR_ADD', 'G_ADD'], 'S_ADD_U32'),
  scalarWord('select.sub.scalar-unsigned', ['G_SUB'], 'S_SUB_U32'),
  rule({
    ...VECTOR_WORD,
    id: 'select.pointer-add.vector',
    guards: [NOT_A_VECTOR, withFeature('add-no-carry-insts', 'a vector add that writes no carry')],
    emit: (build, root) => compute(build, 'V_ADD_U32_e64', root.register(0), root.sources),
    why: (root) => `${whyVectorWord(root)}.`,
  }),
  rule({
    ...VECTOR_WORD,
    id: 'select.pointer-add.vector-with-carry',
    inheritsNothing: true,
    guards: [NOT_A_VECTOR],
    emit: (build, root) =>
      build.machine('V_ADD_CO_U32_e64', [root.register(0), unusedCarry(build)], [...root.sources, 0]),
    why: (root) => `${whyVectorWord(root)}; nothing reads its carry.`,
  }),
  ...pairAddRules,
  rule({
    id: 'select.pointer-mask.scalar-64',
    killed: 'left alone',
    inheritsNothing: true,
    opcodes: ['G_PTRMASK'],
    match: keptDwords,
    guards: [SAME_BANK, onBank(0, 'sgpr'), sized(0, 64), CHANGES_BOTH],
    emit: (build, _kept, _context, root) => compute(build, 'S_AND_B64', root.register(0), root.sources),
    why: () => 'The mask may clear bits in both halves of the pointer, and the scalar unit has a 64-bit AND.',
  }),
  ...maskRules('vector', 'V_AND_B32_e64', VGPR_32, onBank(0, 'vgpr')),
  ...maskRules('scalar', 'S_AND_B32', SREG_32),
];
