// Intrinsics that move values between the lanes of a wave.
import type { Instruction } from '../../../../mir/instruction.ts';
import { constantOf, directConstantOf } from '../../../../mir/look.ts';
import type { OpcodeName } from '../../../../mir/names.ts';
import { typesThat } from '../../../../mir/type-tests.ts';
import { S32, S64, V2S16 } from '../../../../mir/types.ts';
import { onBank, since, targetHas } from '../../../../rewrite/guards.ts';
import { constant, tree } from '../../../../rewrite/patterns.ts';
import { isInlineConstant } from '../../../../target/inline-constants.ts';
import { M0 } from '../../../../target/physical-registers.ts';
import { registerClass } from '../../../../target/register-classes.ts';
import { naturalClass } from '../../classes.ts';
import { patternRule, rule } from '../../context.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { Modifier } from '../../source-modifiers.ts';
import { binary, formRules, ternary, unary } from '../forms.ts';
import type { Form, FormTable } from '../forms.ts';
import { argumentsOf, immediatesOf } from './arguments.ts';

const WORD = typesThat(
  's32, <2 x s16> or a 32-bit pointer',
  (type) => type === S32 || type === V2S16 || (type.isPointer && type.bits === 32),
);

const HAS_LDS_PERMUTES = since(8, 'permutes through the LDS');
const HAS_DPP = since(8, 'data-parallel primitives');
const HAS_ROW_PERMUTES = since(10, 'permutes within rows');

/** The encoding of DPP8 that does not fetch from inactive lanes. */
const ONLY_ACTIVE_LANES = 233;

export const READ_LANE_FORMS: readonly Form[] = [
  ['llvm.amdgcn.readfirstlane', unary(WORD), 'V_READFIRSTLANE_B32', onBank(2, 'vgpr')],
  ['llvm.amdgcn.readlane', [WORD, WORD, S32], 'V_READLANE_B32'],
];

const WRITE_LANE = {
  bank: 'vgpr',
  forms: [['llvm.amdgcn.writelane', [WORD, WORD, S32, WORD], 'V_WRITELANE_B32']],
} satisfies Partial<FormTable>;

const replacesLane = ({ sources: [value, lane, old] }: Instruction): string =>
  `${value} replaces lane ${lane} of ${old}`;

const hasConstantLane: SelectGuard = {
  holds: ({ sources: [, lane] }) => constantOf(lane) !== undefined,
  whyNot: ({ sources: [, lane] }) => `The lane ${lane} is not a constant.`,
};

const hasInlineValue: SelectGuard = {
  holds({ sources: [value] }, { target }) {
    const known = constantOf(value);
    return known !== undefined && isInlineConstant(known, 32, target);
  },
  whyNot: ({ sources: [value] }) => `${value} is not an inline constant.`,
};

/** With room for one scalar operand, one of the two must be a constant or go through $m0, which does not count. */
const writeLaneRules: readonly SelectRule[] = [
  ...formRules({
    ...WRITE_LANE,
    id: 'select.intrinsic.write-lane',
    guards: [targetHas('room for two scalar operands', (target) => target.constantBusLimit('V_WRITELANE_B32') > 1)],
    emit: (build, opcode, root) => build.machine(opcode, root.results, root.sources),
    why: (_opcode, root) => `${replacesLane(root)}.`,
  }),
  ...formRules({
    ...WRITE_LANE,
    id: 'select.intrinsic.write-lane.constant-lane',
    inheritsNothing: true,
    guards: [hasConstantLane],
    emit: (build, opcode, { results, sources: [value, lane, old] }) =>
      build.machine(opcode, results, [value, constantOf(lane)! & BigInt(build.target.waveSize - 1), old]),
    why: (_opcode, root) => `${replacesLane(root)}, and the lane's number goes in the instruction.`,
  }),
  ...formRules({
    ...WRITE_LANE,
    id: 'select.intrinsic.write-lane.constant-value',
    inheritsNothing: true,
    guards: [hasInlineValue],
    emit: (build, opcode, { results, sources: [value, lane, old] }) =>
      build.machine(opcode, results, [constantOf(value)!, lane, old]),
    why: (_opcode, root) => `${replacesLane(root)}, and the value goes in the instruction.`,
  }),
  ...formRules({
    ...WRITE_LANE,
    id: 'select.intrinsic.write-lane.through-m0',
    inheritsNothing: true,
    emit(build, opcode, { results, sources: [value, lane, old] }) {
      build.tryConstrain(lane, registerClass('sreg_32_xm0'));
      build.machine(opcode, results, [value, build.copy(M0, lane), old]);
    },
    why: (_opcode, root) => `${replacesLane(root)}; only one SGPR can be read, so the lane's number goes through $m0.`,
  }),
];

const WHOLE_WAVE_MODES = [
  ['wqm', ['llvm.amdgcn.wqm'], 'WQM'],
  ['soft-wqm', ['llvm.amdgcn.softwqm'], 'SOFT_WQM'],
  ['strict-wqm', ['llvm.amdgcn.strict.wqm'], 'STRICT_WQM'],
  ['strict-wwm', ['llvm.amdgcn.wwm', 'llvm.amdgcn.strict.wwm'], 'STRICT_WWM'],
] as const;

const wholeWaveRules = WHOLE_WAVE_MODES.map(([name, opcodes, opcode]) =>
  rule({
    id: `select.intrinsic.whole-wave.${name}`,
    opcodes,
    guards: [
      {
        holds: (root, { target }) =>
          root.type(0).bits > 1 && naturalClass(root.register(0), target) === naturalClass(root.register(2), target),
        whyNot: () => 'The source and the result need the same register class, and cannot be booleans.',
      },
    ],
    emit(build, root, { target }) {
      build.unconstrained(opcode, root.results, root.sources);
      for (const register of [...root.results, ...root.sources])
        build.constrain(register, naturalClass(register, target));
    },
    why: (root) =>
      `This copy marks ${root.register(2)} as needed in inactive lanes too, for the pass that later switches them on.`,
  }),
);

const explainGather = (opcode: OpcodeName): string =>
  `${opcode} gathers each lane's value from another lane, within the vector unit.`;

export const laneRules: readonly SelectRule[] = [
  patternRule({
    id: 'select.intrinsic.read-lane.constant',
    pattern: tree('llvm.amdgcn.readfirstlane', constant('value', { find: directConstantOf })),
    on: ['sgpr', S32],
    emit: (build, { root }) => build.machine('S_MOV_B32', root.results, root.sources),
    why: ({ value }) => `Every lane holds ${value}, so a scalar move will do.`,
  }),
  ...formRules({
    id: 'select.intrinsic.read-lane',
    bank: 'sgpr',
    forms: READ_LANE_FORMS,
    emit: (build, opcode, root) => build.machine(opcode, root.results, root.sources),
    why: (_opcode, { sources: [value, lane] }) =>
      `The value of ${value} in ${lane ? `lane ${lane}` : 'the first active lane'} goes into an SGPR.`,
  }),
  ...writeLaneRules,
  ...formRules({
    id: 'select.intrinsic.permute-through-lds',
    bank: 'vgpr',
    forms: [
      ['llvm.amdgcn.ds.permute', binary(S32), 'DS_PERMUTE_B32', HAS_LDS_PERMUTES],
      ['llvm.amdgcn.ds.bpermute', binary(S32), 'DS_BPERMUTE_B32', HAS_LDS_PERMUTES],
      ['llvm.amdgcn.ds.bpermute.fi.b32', binary(S32), 'DS_BPERMUTE_FI_B32', since(12, 'permutes from inactive lanes')],
      ['llvm.amdgcn.ds.swizzle', unary(S32), 'DS_SWIZZLE_B32'],
    ],
    emit: (build, opcode, root) => build.machine(opcode, root.results, [...argumentsOf(root), 0]),
    why: (opcode) =>
      `${opcode} exchanges values between lanes through the LDS's crossbar, without touching its memory.`,
  }),
  ...formRules({
    id: 'select.intrinsic.data-parallel-move',
    bank: 'vgpr',
    forms: [
      ['llvm.amdgcn.update.dpp', binary(WORD), 'V_MOV_B32_dpp', HAS_DPP],
      ['llvm.amdgcn.update.dpp', binary(S64), 'V_MOV_B64_DPP_PSEUDO'],
      ['llvm.amdgcn.mov.dpp', unary(S32), 'V_MOV_B32_dpp', HAS_DPP],
      ['llvm.amdgcn.mov.dpp', unary(S64), 'V_MOV_B64_DPP_PSEUDO'],
    ],
    emit: (build, opcode, root) =>
      build.machine(opcode, root.results, [root.sources[0], root.sources.at(-1)!, ...immediatesOf(root, 4)]),
    why: (_opcode, root) =>
      `The move reads ${root.sources.at(-1)} from the neighbouring lane that control ${immediatesOf(root)[0]} picks.`,
  }),
  ...formRules({
    id: 'select.intrinsic.move-among-eight',
    bank: 'vgpr',
    forms: [
      ['llvm.amdgcn.mov.dpp8', unary(WORD), 'V_MOV_B32_dpp8_gfx12', since(12, 'the encodings of gfx12')],
      ['llvm.amdgcn.mov.dpp8', unary(WORD), 'V_MOV_B32_dpp8_gfx11', since(11, 'the encodings of gfx11')],
      ['llvm.amdgcn.mov.dpp8', unary(WORD), 'V_MOV_B32_dpp8_gfx10', since(10, 'permutes among eight lanes')],
    ],
    emit: (build, opcode, root) =>
      build.machine(opcode, root.results, [
        root.sources[0],
        root.sources[0],
        ...immediatesOf(root, 1),
        ONLY_ACTIVE_LANES,
      ]),
    why: (_opcode, root) =>
      `Each lane reads ${root.sources[0]} from the lane of its group of eight that three bits of ${immediatesOf(root)[0]} name.`,
  }),
  ...formRules({
    id: 'select.intrinsic.permute-rows',
    bank: 'vgpr',
    forms: [
      ['llvm.amdgcn.permlane16', [...binary(WORD), S32, S32], 'V_PERMLANE16_B32_e64', HAS_ROW_PERMUTES],
      ['llvm.amdgcn.permlanex16', [...binary(WORD), S32, S32], 'V_PERMLANEX16_B32_e64', HAS_ROW_PERMUTES],
    ],
    emit(build, opcode, root) {
      const [old, src0, src1, src2] = root.sources;
      const [src0_modifiers, src1_modifiers] = immediatesOf(root, 2).map((flag) => (flag ? Modifier.opSel : 0));
      build.machine(opcode, root.results, { src0, src1, src2, vdst_in: old, src0_modifiers, src1_modifiers });
    },
    why: explainGather,
  }),
  ...formRules({
    id: 'select.intrinsic.permute-rows.per-lane',
    bank: 'vgpr',
    forms: [
      ['llvm.amdgcn.permlane16.var', ternary(S32), 'V_PERMLANE16_VAR_B32_e64'],
      ['llvm.amdgcn.permlanex16.var', ternary(S32), 'V_PERMLANEX16_VAR_B32_e64'],
    ],
    guards: [since(12, 'permutes with a pattern for each lane')],
    emit(build, opcode, root) {
      const [old, src0, src1] = root.sources;
      const [src0_modifiers, src1_modifiers] = immediatesOf(root, 2).map((flag) => (flag ? Modifier.opSel : 0));
      build.machine(opcode, root.results, { src0, src1, vdst_in: old, src0_modifiers, src1_modifiers });
    },
    why: explainGather,
  }),
  ...formRules({
    id: 'select.intrinsic.swap-rows',
    bank: 'vgpr',
    forms: [
      ['llvm.amdgcn.permlane16.swap', ternary(S32), 'V_PERMLANE16_SWAP_B32_e64', 'permlane16-swap'],
      ['llvm.amdgcn.permlane32.swap', ternary(S32), 'V_PERMLANE32_SWAP_B32_e64', 'permlane32-swap'],
    ],
    emit(build, opcode, root) {
      const [readsInactive, bound] = immediatesOf(root, 2);
      build.machine(opcode, root.results, [...root.sources, readsInactive ? 1 : 0, bound]);
    },
    why: (opcode, { sources }) => `${opcode} swaps rows of lanes between ${sources.join(' and ')}.`,
  }),
  ...formRules({
    id: 'select.intrinsic.swap-wave-halves',
    bank: 'vgpr',
    forms: [['llvm.amdgcn.permlane64', unary(WORD), 'V_PERMLANE64_B32']],
    emit: (build, opcode, root) => build.machine(opcode, root.results, { src0: root.sources[0] }),
    why: explainGather,
  }),
  rule({
    id: 'select.intrinsic.set-inactive',
    opcodes: ['llvm.amdgcn.set.inactive', 'llvm.amdgcn.set.inactive.chain.arg'],
    on: ['vgpr', S32],
    emit(build, root, { target }) {
      const src2 = build.value('IMPLICIT_DEF', target.laneMaskClass);
      build.machine('V_SET_INACTIVE_B32', root.results, { src0: root.sources[0], src1: root.sources[1], src2 });
    },
    why: ({ sources: [active, inactive] }) =>
      `Active lanes keep ${active} and the others get ${inactive}; a later pass fills in the mask.`,
  }),
  ...wholeWaveRules,
];
