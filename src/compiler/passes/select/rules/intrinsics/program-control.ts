// Barriers, fences, messages, counters and exports.
import type { Operand } from '../../../../mir/operands.ts';
import { targetHas } from '../../../../rewrite/guards.ts';
import { M0 } from '../../../../target/physical-registers.ts';
import { bankOf, registerClass } from '../../../../target/register-classes.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { rule } from '../../context.ts';
import type { SelectRule } from '../../context.ts';
import { amdgcn } from '../float/operations.ts';
import { before, formRule, since } from '../forms.ts';
import type { Form } from '../forms.ts';
import { argumentsOf, immediatesOf } from './arguments.ts';

/** Their names are their opcodes, in lower case and with dots. */
const NAMESAKES = [
  ...['s.barrier', 's.barrier.wait', 'wave.barrier', 's.sleep', 's.waitcnt', 's.setprio', 's.nop', 's.sethalt'],
  ...['s.incperflevel', 's.decperflevel', 's.dcache.inv', 'sched.barrier', 'sched.group.barrier', 'iglp.opt'],
];

const DIRECT_FORMS: readonly Form[] = [
  ...NAMESAKES.map((name): Form => [amdgcn(name), '', name.toUpperCase().replaceAll('.', '_')]),
  [amdgcn('s.barrier.signal'), '', 'S_BARRIER_SIGNAL_IMM'],
  [amdgcn('unreachable'), '', 'SI_MASKED_UNREACHABLE'],
  [amdgcn('s.getreg'), 's32', 'S_GETREG_B32'],
  [amdgcn('s.getpc'), 's64', 'S_GETPC_B64_pseudo'],
  [`${amdgcn('s.memtime')} G_READCYCLECOUNTER`, 's64', 'S_MEMTIME', 's-memtime-inst'],
  [`${amdgcn('s.memrealtime')} G_READSTEADYCOUNTER`, 's64', 'S_MEMREALTIME', 's-memrealtime'],
  ['G_READCYCLECOUNTER', 's64', 'GET_SHADERCYCLESHILO', since(12)],
];

const LINKED_LDS_SIZE: Operand = {
  kind: 'global',
  name: amdgcn('groupstaticsize'),
  offset: 0n,
  targetFlags: 'amdgpu-abs32-lo',
};

const knowsLdsSize = ({ os }: Subtarget): boolean => os === 'amdhsa' || os === 'amdpal';

export const programControlRules: readonly SelectRule[] = [
  formRule({
    id: 'intrinsic.direct',
    forms: DIRECT_FORMS,
    emit: (build, opcode, root) => build.machine(opcode, root.results, argumentsOf(root)),
    why: (opcode, root) => `${root.operation} stands for ${opcode}, which acts on the whole wave.`,
  }),
  rule({
    id: 'select.intrinsic.fence',
    opcodes: ['G_FENCE'],
    emit: (build, root) => build.machine('ATOMIC_FENCE', [], argumentsOf(root)),
    why: () => 'The fence stays a pseudo-instruction, until a late pass knows which waits and cache flushes it needs.',
  }),
  formRule({
    id: 'intrinsic.message',
    forms: [
      [amdgcn('s.sendmsg'), 's32', 'S_SENDMSG'],
      [amdgcn('s.sendmsghalt'), 's32', 'S_SENDMSGHALT'],
    ],
    emit(build, opcode, root) {
      build.copy(M0, root.sources[0]);
      build.machine(opcode, [], immediatesOf(root));
    },
    why: (_opcode, root) => `The message reads its payload ${root.sources[0]} from $m0.`,
  }),
  formRule({
    id: 'intrinsic.interpolate',
    bank: 'vgpr',
    forms: [
      [amdgcn('interp.p1'), 's32 s32 s32', 'V_INTERP_P1_F32', (target) => target.has('ldsbankcount32')],
      [amdgcn('interp.p2'), 's32 s32 s32 s32', 'V_INTERP_P2_F32'],
      [amdgcn('interp.mov'), 's32 s32', 'V_INTERP_MOV_F32'],
    ],
    guards: [targetHas('interpolation instructions', (target) => !target.has('gfx90a-insts'))],
    emit(build, opcode, root) {
      const values = argumentsOf(root).slice(0, -3);
      const [channel, attribute] = immediatesOf(root, 2).slice(-2);
      build.copy(M0, root.sources.at(-1)!);
      build.machine(opcode.replace('_e64', ''), root.results, [...values, attribute, channel]);
    },
    why: (_opcode, root) =>
      `Interpolation finds attribute ${immediatesOf(root).at(-1)} in LDS, at the place that $m0 gives.`,
  }),
  formRule({
    id: 'intrinsic.export',
    forms: [
      [amdgcn('exp'), 's32 s32 s32 s32', 'EXP'],
      [amdgcn('exp.compr'), 'v2s16 v2s16', 'EXP', before(11)],
    ],
    emit(build, opcode, root) {
      const [tgt, en, isDone, vm] = immediatesOf(root, 4);
      const isCompressed = root.sources.length === 2;
      const unused = isCompressed ? [0, 1].map(() => build.value('IMPLICIT_DEF', registerClass('vgpr_32'))) : [];
      const [src0, src1, src2, src3] = [...root.sources, ...unused.toReversed()];
      build.machine(isDone ? `${opcode}_DONE` : opcode, [], {
        tgt,
        src0,
        src1,
        src2,
        src3,
        vm,
        en,
        compr: Number(isCompressed),
      });
    },
    why: (_opcode, root) =>
      `The values go to export target ${immediatesOf(root)[0]}${immediatesOf(root)[2] ? ', as the last export of their kind' : ''}.`,
  }),
  rule({
    id: 'select.intrinsic.lds-size',
    opcodes: [amdgcn('groupstaticsize')],
    emit(build, root, { target, fn }) {
      const move = bankOf(root.register(0)) === 'sgpr' ? 'S_MOV_B32' : 'V_MOV_B32_e32';
      build.machine(move, root.results, [knowsLdsSize(target) ? fn.info.ldsSize : LINKED_LDS_SIZE]);
    },
    why: (_root, { target, fn }) =>
      knowsLdsSize(target)
        ? `The function is known to use ${fn.info.ldsSize} bytes of LDS.`
        : 'Only the linker knows how much LDS is used, so it fills in the number.',
  }),
];
