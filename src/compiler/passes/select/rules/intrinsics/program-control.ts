// Barriers, fences, messages, counters and exports.
import type { Instruction } from '../../../../mir/instruction.ts';
import type { OpcodeName } from '../../../../mir/names.ts';
import type { Operand } from '../../../../mir/operands.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S32, S64, V2S16 } from '../../../../mir/types.ts';
import { before, onBank, since, targetHas } from '../../../../rewrite/guards.ts';
import { M0 } from '../../../../target/physical-registers.ts';
import type { SelectBuilder } from '../../builder.ts';
import { VGPR_32 } from '../../classes.ts';
import { rule } from '../../context.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { binary, formRules, ternary, unary } from '../forms.ts';
import type { Form } from '../forms.ts';
import { argumentsOf, immediatesOf } from './arguments.ts';

const HAS_REPLIES = since(11, 'messages with a reply');
const GET_REAL_TIME = 131;

const DIRECT_FORMS: readonly Form[] = [
  ['llvm.amdgcn.s.barrier', [], 'S_BARRIER'],
  ['llvm.amdgcn.s.barrier.wait', [], 'S_BARRIER_WAIT'],
  ['llvm.amdgcn.wave.barrier', [], 'WAVE_BARRIER'],
  ['llvm.amdgcn.s.sleep', [], 'S_SLEEP'],
  ['llvm.amdgcn.s.waitcnt', [], 'S_WAITCNT'],
  ['llvm.amdgcn.s.setprio', [], 'S_SETPRIO'],
  ['llvm.amdgcn.s.nop', [], 'S_NOP'],
  ['llvm.amdgcn.s.sethalt', [], 'S_SETHALT'],
  ['llvm.amdgcn.s.incperflevel', [], 'S_INCPERFLEVEL'],
  ['llvm.amdgcn.s.decperflevel', [], 'S_DECPERFLEVEL'],
  ['llvm.amdgcn.s.dcache.inv', [], 'S_DCACHE_INV'],
  ['llvm.amdgcn.sched.barrier', [], 'SCHED_BARRIER'],
  ['llvm.amdgcn.sched.group.barrier', [], 'SCHED_GROUP_BARRIER'],
  ['llvm.amdgcn.iglp.opt', [], 'IGLP_OPT'],
  ['llvm.amdgcn.s.barrier.signal', [], 'S_BARRIER_SIGNAL_IMM'],
  ['llvm.amdgcn.unreachable', [], 'SI_MASKED_UNREACHABLE'],
  ...(['LOAD', 'STORE', 'SAMPLE', 'BVH', 'EXP', 'DS', 'KM'] as const).map((counter): Form => [
    `llvm.amdgcn.s.wait.${counter.toLowerCase() as Lowercase<typeof counter>}cnt`,
    [],
    `S_WAIT_${counter}CNT`,
    since(12, 'a counter for each kind of access'),
  ]),
  ['llvm.amdgcn.s.sleep.var', [S32], 'S_SLEEP_VAR', since(12, 'a sleep of variable length')],
  ['llvm.amdgcn.s.sendmsg.rtn', [S32], 'S_SENDMSG_RTN_B32', HAS_REPLIES],
  ['llvm.amdgcn.s.sendmsg.rtn', [S64], 'S_SENDMSG_RTN_B64', HAS_REPLIES],
  ['llvm.amdgcn.init.exec', [], 'SI_INIT_EXEC'],
  ['llvm.amdgcn.init.exec.from.input', [S32], 'SI_INIT_EXEC_FROM_INPUT'],
  ['llvm.amdgcn.s.getreg', [S32], 'S_GETREG_B32'],
  ['llvm.amdgcn.s.getpc', [S64], 'S_GETPC_B64_pseudo'],
  [['llvm.amdgcn.s.memtime', 'G_READCYCLECOUNTER'], [S64], 'S_MEMTIME', 's-memtime-inst'],
  [['llvm.amdgcn.s.memrealtime', 'G_READSTEADYCOUNTER'], [S64], 'S_MEMREALTIME', 's-memrealtime'],
  ['G_READCYCLECOUNTER', [S64], 'GET_SHADERCYCLESHILO', since(12, 'a 64-bit shader cycle counter')],
];

const LINKED_LDS_SIZE: Operand = {
  kind: 'global',
  name: 'llvm.amdgcn.groupstaticsize',
  offset: 0n,
  targetFlags: 'amdgpu-abs32-lo',
};

const knowsLdsSize: SelectGuard = {
  holds: (_root, { target: { os } }) => os === 'amdhsa' || os === 'amdpal',
  whyNot: () => 'The size of the LDS is known this early only for amdhsa and amdpal.',
};

function ldsSizeRules(name: string, move: OpcodeName, ...guards: SelectGuard[]): SelectRule[] {
  return [
    rule({
      id: `select.intrinsic.lds-size.${name}`,
      opcodes: ['llvm.amdgcn.groupstaticsize'],
      guards: [...guards, knowsLdsSize],
      emit: (build, root, { fn }) => build.machine(move, root.results, [fn.info.ldsSize]),
      why: (_root, { fn }) => `The function is known to use ${fn.info.ldsSize} bytes of LDS.`,
    }),
    rule({
      id: `select.intrinsic.lds-size.${name}.linked`,
      opcodes: ['llvm.amdgcn.groupstaticsize'],
      guards,
      emit: (build, root) => build.machine(move, root.results, [LINKED_LDS_SIZE]),
      why: () => 'Only the linker knows how much LDS is used, so it fills in the number.',
    }),
  ];
}

const isDone = (root: Instruction): boolean => Boolean(immediatesOf(root)[2]);

const isLastExport: SelectGuard = { holds: isDone, whyNot: () => 'This is not marked as the last export of its kind.' };

function emitExport(
  build: SelectBuilder,
  opcode: OpcodeName,
  root: Instruction,
  [src0, src1, src2, src3]: readonly Register[],
  compr: number,
): void {
  const [tgt, en, , vm] = immediatesOf(root, 4);
  build.machine(opcode, [], { tgt, src0, src1, src2, src3, vm, en, compr });
}

const explainExport = (_opcode: OpcodeName, root: Instruction): string =>
  `The values go to export target ${immediatesOf(root)[0]}${isDone(root) ? ', as the last export of their kind' : ''}.`;

export const programControlRules: readonly SelectRule[] = [
  ...formRules({
    id: 'select.intrinsic.direct',
    forms: DIRECT_FORMS,
    emit: (build, opcode, root) => build.machine(opcode, root.results, argumentsOf(root)),
    why: (opcode, root) => `${root.operation} stands for ${opcode}, which acts on the whole wave.`,
  }),
  ...formRules({
    id: 'select.intrinsic.set-register',
    forms: [['llvm.amdgcn.s.setreg', [S32], 'S_SETREG_B32']],
    emit: (build, opcode, root) => build.machine(opcode, [], [root.sources[0], ...immediatesOf(root, 1)]),
    why: (_opcode, root) => `${root.sources[0]} goes into the bits of a hardware register that the immediate names.`,
  }),
  ...formRules({
    id: 'select.intrinsic.real-time',
    forms: [['G_READSTEADYCOUNTER', [S64], 'S_SENDMSG_RTN_B64', HAS_REPLIES]],
    emit: (build, opcode, root) => build.machine(opcode, root.results, [GET_REAL_TIME]),
    why: () => 'This GPU has no instruction for the steady clock, and asks for it by a message.',
  }),
  ...formRules({
    id: 'select.intrinsic.export.wait',
    forms: [['llvm.amdgcn.s.wait.event.export.ready', [], 'S_WAIT_EVENT', since(11, 'events to wait for')]],
    emit: (build, opcode) => build.machine(opcode, [], [build.target.generation >= 12 ? 2 : 0]),
    why: () => 'The wave waits until it may export. The bit that says so changed with generation 12.',
  }),
  ...formRules({
    id: 'select.intrinsic.export.row',
    forms: [
      ['llvm.amdgcn.exp.row', [S32, S32, S32, S32, S32], 'EXP_ROW_DONE', isLastExport],
      ['llvm.amdgcn.exp.row', [S32, S32, S32, S32, S32], 'EXP_ROW'],
    ],
    guards: [since(11, 'exports to a row')],
    emit(build, opcode, root) {
      const [[src0, src1, src2, src3, row], [tgt, en]] = [root.sources, immediatesOf(root, 3)];
      build.copy(M0, row);
      build.machine(opcode, [], { tgt, src0, src1, src2, src3, en });
    },
    why: (_opcode, root) => `The values go to the row of export target ${immediatesOf(root)[0]} that $m0 gives.`,
  }),
  rule({
    id: 'select.intrinsic.fence',
    opcodes: ['G_FENCE'],
    emit: (build, root) => build.machine('ATOMIC_FENCE', [], argumentsOf(root)),
    why: () => 'The fence stays a pseudo-instruction, until a late pass knows which waits and cache flushes it needs.',
  }),
  ...formRules({
    id: 'select.intrinsic.message',
    forms: [
      ['llvm.amdgcn.s.sendmsg', [S32], 'S_SENDMSG'],
      ['llvm.amdgcn.s.sendmsghalt', [S32], 'S_SENDMSGHALT'],
    ],
    emit(build, opcode, root) {
      build.copy(M0, root.sources[0]);
      build.machine(opcode, [], immediatesOf(root));
    },
    why: (_opcode, root) => `The message reads its payload ${root.sources[0]} from $m0.`,
  }),
  ...formRules({
    id: 'select.intrinsic.interpolate',
    bank: 'vgpr',
    forms: [
      ['llvm.amdgcn.interp.p1', binary(S32), 'V_INTERP_P1_F32', 'ldsbankcount32'],
      ['llvm.amdgcn.interp.p2', ternary(S32), 'V_INTERP_P2_F32'],
      ['llvm.amdgcn.interp.mov', unary(S32), 'V_INTERP_MOV_F32'],
    ],
    guards: [targetHas('interpolation instructions', (target) => !target.has('gfx90a-insts'))],
    emit(build, opcode, root) {
      const values = argumentsOf(root).slice(0, -3);
      const [channel, attribute] = immediatesOf(root, 2).slice(-2);
      build.copy(M0, root.sources.at(-1)!);
      build.machine(opcode, root.results, [...values, attribute, channel]);
    },
    why: (_opcode, root) =>
      `Interpolation finds attribute ${immediatesOf(root).at(-1)} in LDS, at the place that $m0 gives.`,
  }),
  ...formRules({
    id: 'select.intrinsic.export',
    forms: [
      ['llvm.amdgcn.exp', [S32, S32, S32, S32], 'EXP_DONE', isLastExport],
      ['llvm.amdgcn.exp', [S32, S32, S32, S32], 'EXP'],
    ],
    emit: (build, opcode, root) => emitExport(build, opcode, root, root.sources, 0),
    why: explainExport,
  }),
  ...formRules({
    id: 'select.intrinsic.export.compressed',
    forms: [
      ['llvm.amdgcn.exp.compr', [V2S16, V2S16], 'EXP_DONE', isLastExport],
      ['llvm.amdgcn.exp.compr', [V2S16, V2S16], 'EXP'],
    ],
    guards: [before(11, 'compressed exports')],
    emit(build, opcode, root) {
      const unused = [0, 1].map(() => build.value('IMPLICIT_DEF', VGPR_32));
      emitExport(build, opcode, root, [...root.sources, ...unused.toReversed()], 1);
    },
    why: explainExport,
  }),
  ...ldsSizeRules('scalar', 'S_MOV_B32', onBank(0, 'sgpr')),
  ...ldsSizeRules('vector', 'V_MOV_B32_e32'),
];
