// Intrinsics that move values between the lanes of a wave.
import type { Instruction } from '../../../../mir/instruction.ts';
import { constantOf, directConstantOf } from '../../../../mir/look.ts';
import { S32 } from '../../../../mir/types.ts';
import { onBank, typed } from '../../../../rewrite/guards.ts';
import { isInlineConstant } from '../../../../target/inline-constants.ts';
import { M0 } from '../../../../target/physical-registers.ts';
import { bankOf, registerClass } from '../../../../target/register-classes.ts';
import type { SelectBuilder } from '../../builder.ts';
import { naturalClass } from '../../classes.ts';
import { rule } from '../../context.ts';
import type { SelectRule } from '../../context.ts';
import { Modifier } from '../../source-modifiers.ts';
import { amdgcn } from '../float/operations.ts';
import { formRule, since } from '../forms.ts';
import type { Form, Requirement } from '../forms.ts';
import { argumentsOf, immediatesOf } from './arguments.ts';

/** A form for each type of 32 bits; `T` in the signature stands for it. */
function forAnyWord(name: string, signature: string, opcode: string, needs?: Requirement): Form[] {
  return ['s32', 'v2s16', 'p2', 'p3', 'p5', 'p6'].map((type) => [
    amdgcn(name),
    signature.replaceAll('T', type),
    opcode,
    needs,
  ]);
}

const WHOLE_WAVE_MODES = {
  wqm: 'WQM',
  softwqm: 'SOFT_WQM',
  'strict.wqm': 'STRICT_WQM',
  wwm: 'STRICT_WWM',
  'strict.wwm': 'STRICT_WWM',
};
const MODE_OPCODES = new Map(Object.entries(WHOLE_WAVE_MODES).map(([name, opcode]) => [amdgcn(name), opcode]));

/** With room for one scalar operand, one of the two must be a constant or go through $m0, which does not count. */
function emitWriteLane(build: SelectBuilder, opcode: string, root: Instruction): void {
  const { target } = build;
  const [value, lane, old] = root.sources;
  const [knownValue, knownLane] = [constantOf(value), constantOf(lane)];
  if (target.constantBusLimit(opcode) > 1) {
    build.machine(opcode, root.results, root.sources);
    return;
  }
  const bare = { flags: 0 };
  if (knownLane !== undefined)
    build.machine(opcode, root.results, [value, knownLane & BigInt(target.waveSize - 1), old], bare);
  else if (knownValue !== undefined && isInlineConstant(knownValue, 32, target))
    build.machine(opcode, root.results, [knownValue, lane, old], bare);
  else {
    build.tryConstrain(lane, registerClass('sreg_32_xm0'));
    build.machine(opcode, root.results, [value, build.value('COPY', M0, lane), old], bare);
  }
}

export const READ_LANE_FORMS: readonly Form[] = [
  ...forAnyWord('readfirstlane', 'T T', 'V_READFIRSTLANE_B32'),
  ...forAnyWord('readlane', 'T T s32', 'V_READLANE_B32'),
];

export const laneRules: readonly SelectRule[] = [
  rule({
    id: 'select.intrinsic.read-lane.constant',
    opcodes: [amdgcn('readfirstlane')],
    shape: 'a constant as its source',
    match: (root) => directConstantOf(root.sources[0]),
    guards: [onBank(0, 'sgpr'), typed(0, S32)],
    emit: (build, _value, _context, root) => build.machine('S_MOV_B32', root.results, root.sources),
    why: (value) => `Every lane holds ${value}, so a scalar move will do.`,
  }),
  formRule({
    id: 'intrinsic.read-lane',
    bank: 'sgpr',
    forms: READ_LANE_FORMS,
    guards: [
      {
        holds: (root) => root.sources.length > 1 || bankOf(root.sources[0]) === 'vgpr',
        whyNot: (root) => `${root.sources[0]} is not in a VGPR.`,
      },
    ],
    emit: (build, opcode, root) => build.machine(opcode, root.results, root.sources),
    why: (_opcode, { sources: [value, lane] }) =>
      `The value of ${value} in ${lane ? `lane ${lane}` : 'the first active lane'} goes into an SGPR.`,
  }),
  formRule({
    id: 'intrinsic.write-lane',
    bank: 'vgpr',
    forms: forAnyWord('writelane', 'T T s32 T', 'V_WRITELANE_B32'),
    emit: emitWriteLane,
    why: (_opcode, { sources: [value, lane, old] }) => `${value} replaces lane ${lane} of ${old}.`,
  }),
  formRule({
    id: 'intrinsic.permute-through-lds',
    bank: 'vgpr',
    forms: [
      [amdgcn('ds.permute'), 's32 s32 s32', 'DS_PERMUTE_B32', since(8)],
      [amdgcn('ds.bpermute'), 's32 s32 s32', 'DS_BPERMUTE_B32', since(8)],
      [amdgcn('ds.swizzle'), 's32 s32', 'DS_SWIZZLE_B32'],
    ],
    emit: (build, opcode, root) => build.machine(opcode, root.results, [...argumentsOf(root), 0]),
    why: (opcode) =>
      `${opcode} exchanges values between lanes through the LDS's crossbar, without touching its memory.`,
  }),
  formRule({
    id: 'intrinsic.data-parallel-move',
    bank: 'vgpr',
    forms: [
      ...forAnyWord('update.dpp', 'T T T', 'V_MOV_B32_dpp', since(8)),
      [amdgcn('update.dpp'), 's64 s64 s64', 'V_MOV_B64_DPP_PSEUDO'],
      [amdgcn('mov.dpp'), 's32 s32', 'V_MOV_B32_dpp', since(8)],
      [amdgcn('mov.dpp'), 's64 s64', 'V_MOV_B64_DPP_PSEUDO'],
    ],
    emit: (build, opcode, root) =>
      build.machine(opcode, root.results, [root.sources[0], root.sources.at(-1)!, ...immediatesOf(root, 4)]),
    why: (_opcode, root) =>
      `The move reads ${root.sources.at(-1)} from the neighbouring lane that control ${immediatesOf(root)[0]} picks.`,
  }),
  formRule({
    id: 'intrinsic.permute-rows',
    bank: 'vgpr',
    forms: [
      ...forAnyWord('permlane16', 'T T T s32 s32', 'V_PERMLANE16_B32', since(10)),
      ...forAnyWord('permlanex16', 'T T T s32 s32', 'V_PERMLANEX16_B32', since(10)),
      ...forAnyWord('permlane64', 'T T', 'V_PERMLANE64_B32'),
    ],
    emit(build, opcode, root) {
      const [old, value = old, src1, src2] = root.sources;
      const flags = immediatesOf(root, src1 ? 2 : 0);
      const [src0_modifiers, src1_modifiers] = flags.map((flag) => (flag ? Modifier.opSel : 0));
      build.machine(opcode, root.results, { src0: value, src1, src2, vdst_in: old, src0_modifiers, src1_modifiers });
    },
    why: (opcode) => `${opcode} gathers each lane's value from another lane, within the vector unit.`,
  }),
  rule({
    id: 'select.intrinsic.set-inactive',
    opcodes: [amdgcn('set.inactive')],
    guards: [onBank(0, 'vgpr'), typed(0, S32)],
    emit(build, root, { target }) {
      const src2 = build.value('IMPLICIT_DEF', target.laneMaskClass);
      build.machine('V_SET_INACTIVE_B32', root.results, { src0: root.sources[0], src1: root.sources[1], src2 });
    },
    why: ({ sources: [active, inactive] }) =>
      `Active lanes keep ${active} and the others get ${inactive}; a later pass fills in the mask.`,
  }),
  rule({
    id: 'select.intrinsic.whole-wave',
    opcodes: [...MODE_OPCODES.keys()],
    guards: [
      {
        holds: (root, { target }) =>
          root.type(0).bits > 1 && naturalClass(root.register(0), target) === naturalClass(root.register(2), target),
        whyNot: () => 'The source and the result need the same register class, and cannot be booleans.',
      },
    ],
    emit(build, root, { target }) {
      build.unconstrained(MODE_OPCODES.get(root.operation)!, root.results, root.sources);
      for (const register of [...root.results, ...root.sources])
        build.constrain(register, naturalClass(register, target));
    },
    why: (root) =>
      `This copy marks ${root.register(2)} as needed in inactive lanes too, for the pass that later switches them on.`,
  }),
];
