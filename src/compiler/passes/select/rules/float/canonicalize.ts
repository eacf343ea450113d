// Canonicalizing and clamping, which are side effects of an instruction that otherwise changes nothing.
import { flushesDenormalsOf } from '../../../../mir/function-info.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import type { MachineOpcode, OpcodeName } from '../../../../mir/names.ts';
import { S16, S32, S64, V2S16, V2S32 } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import { since } from '../../../../rewrite/guards.ts';
import { tree } from '../../../../rewrite/patterns.ts';
import type { SelectBuilder } from '../../builder.ts';
import { patternRule } from '../../context.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { floatOperands, readPackedSource, withPackedModifiers } from '../../packed-modifiers.ts';
import { modifiedSources, sourceOperands, withModifiers } from '../../source-modifiers.ts';
import { floatBits } from './conversions.ts';
import { flavoured, formRules, unary } from '../forms.ts';
import { HALVES, NEWER_DOUBLES } from './operations.ts';

const ONLY_CANONICALIZES = 'changes nothing, except to quiet a NaN and to flush a denormal if the mode says so';

function emitMaxWithItself(build: SelectBuilder, opcode: OpcodeName, root: Instruction, clamp: number): void {
  build.machine(opcode, root.results, { ...floatOperands(build, [root.register(1), root.register(1)]), clamp });
}

const maximumFollowsMode: SelectGuard = {
  holds: (_root, { target, fn }) => target.generation >= 9 || !flushesDenormalsOf(fn.info, 64),
  whyNot: (_root, { target }) => `This function flushes denormals, and ${target.name}'s maximum never does.`,
};

const timesOne = (_opcode: OpcodeName, root: Instruction): string =>
  `Multiplying ${root.register(1)} by one ${ONLY_CANONICALIZES}.`;

function negatedRule(type: LowLevelType, opcode: MachineOpcode): SelectRule {
  return patternRule({
    id: `select.float.canonicalize.negated.f${type.bits}`,
    killed: 'left alone',
    pattern: tree('G_FCANONICALIZE', tree('G_FNEG', 'value')),
    on: ['vgpr', type],
    emit: (build, { result, value }, { target }) =>
      build.machine(
        flavoured(opcode, target),
        [result],
        sourceOperands(build, [floatBits(-1, type.bits), withModifiers(value)]),
      ),
    why: ({ value }) => `Multiplying ${value} by -1 negates it, and otherwise ${ONLY_CANONICALIZES}.`,
  });
}

export const canonicalizeRules: readonly SelectRule[] = [
  ...formRules({
    id: 'select.float.canonicalize',
    killed: 'left alone',
    bank: 'vgpr',
    forms: [
      ['G_FCANONICALIZE', unary(S16), 'V_MAX_F16_e64', HALVES],
      ['G_FCANONICALIZE', unary(S32), 'V_MAX_F32_e64', since(9, 'a maximum that follows the denormal mode')],
      ['G_FCANONICALIZE', unary(S64), 'V_MAX_NUM_F64_e64', NEWER_DOUBLES],
      ['G_FCANONICALIZE', unary(S64), 'V_MAX_F64_e64'],
      ['G_FCANONICALIZE', unary(V2S16), 'V_PK_MAX_F16'],
    ],
    guards: [maximumFollowsMode],
    emit: (build, opcode, root) => emitMaxWithItself(build, opcode, root, 0),
    why: (_opcode, root) => `The maximum of ${root.register(1)} and itself ${ONLY_CANONICALIZES}.`,
  }),
  negatedRule(S16, 'V_MUL_F16_e64'),
  negatedRule(S32, 'V_MUL_F32_e64'),
  ...formRules({
    id: 'select.float.canonicalize',
    killed: 'left alone',
    bank: 'vgpr',
    forms: [
      ['G_FCANONICALIZE', unary(S16), 'V_MUL_F16_e64'],
      ['G_FCANONICALIZE', unary(S32), 'V_MUL_F32_e64'],
      ['G_FCANONICALIZE', unary(S64), 'V_MUL_F64_e64'],
    ],
    emit(build, opcode, root) {
      const one = floatBits(1, root.type(0).bits);
      build.machine(opcode, root.results, sourceOperands(build, [one, ...modifiedSources(root)]));
    },
    why: timesOne,
  }),
  ...formRules({
    id: 'select.float.canonicalize',
    killed: 'left alone',
    bank: 'vgpr',
    forms: [
      ['G_FCANONICALIZE', unary(V2S16), 'V_PK_MUL_F16'],
      ['G_FCANONICALIZE', unary(V2S32), 'V_PK_MUL_F32', 'packed-fp32-ops'],
    ],
    emit(build, opcode, root) {
      const sources = [floatBits(1, root.type(0).element.bits), withPackedModifiers(root.register(1))];
      build.machine(opcode, root.results, sourceOperands(build, sources, readPackedSource));
    },
    why: timesOne,
  }),
  ...formRules({
    id: 'select.float.clamp',
    bank: 'vgpr',
    forms: [
      ['G_AMDGPU_CLAMP', unary(S16), 'V_MAX_F16_e64'],
      ['G_AMDGPU_CLAMP', unary(S32), 'V_MAX_F32_e64'],
      ['G_AMDGPU_CLAMP', unary(S64), 'V_MAX_NUM_F64_e64', NEWER_DOUBLES],
      ['G_AMDGPU_CLAMP', unary(S64), 'V_MAX_F64_e64'],
      ['G_AMDGPU_CLAMP', unary(V2S16), 'V_PK_MAX_F16', 'vop3p'],
    ],
    emit: (build, opcode, root) => emitMaxWithItself(build, opcode, root, 1),
    why: (_opcode, root) =>
      `Any float instruction can clamp its result to [0, 1]; the maximum of ${root.register(1)} and itself does nothing else.`,
  }),
];
