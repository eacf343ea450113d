// The stack pointer counts bytes for the whole wave, and a private pointer counts them for one lane.
import { liveIn } from '../../../../lowering/live-in.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import { onBank } from '../../../../rewrite/guards.ts';
import { allOf, tree } from '../../../../rewrite/patterns.ts';
import { tuple } from '../../../../target/physical-registers.ts';
import { SREG_32, SREG_64, VGPR_32 } from '../../classes.ts';
import { patternRule, rule } from '../../context.ts';
import type { SelectContext, SelectGuard, SelectRule } from '../../context.ts';
import { STACK_POINTER } from '../../frame.ts';

const RETURN_ADDRESS = tuple('sgpr', 30, 2);

const ASKS_FOR_OWN_CALLER: SelectGuard = {
  holds: (root, { fn }) => !fn.info.isEntryFunction && root.immediate(2) === 0n,
  whyNot: (_root, { fn }) =>
    fn.info.isEntryFunction ? 'No function calls a kernel or a shader.' : 'It asks about a frame further up the stack.',
};

const whyLaneAddress = (root: Instruction, { target }: SelectContext): string =>
  `${root.register(1)} counts bytes for all ${target.waveSize} lanes, so a shift divides by that.`;

export const stackRules: readonly SelectRule[] = [
  rule({
    id: 'select.stack.return-address',
    opcodes: ['llvm.returnaddress'],
    guards: [ASKS_FOR_OWN_CALLER],
    emit(build, root) {
      build.constrain(root.register(0), SREG_64);
      build.copy(root.register(0), liveIn(build, RETURN_ADDRESS, { registerClass: SREG_64 }));
      build.outline.editFrame({ isReturnAddressTaken: true });
    },
    why: () => `The caller leaves the return address in ${RETURN_ADDRESS}, which is copied as the function starts.`,
  }),
  rule({
    id: 'select.stack.no-return-address',
    opcodes: ['llvm.returnaddress'],
    emit(build, root) {
      build.constrain(root.register(0), SREG_64);
      build.unconstrained('S_MOV_B64', root.results, [0]);
    },
    why: (root) => `Only a called function's own return address can be found, so ${root.register(0)} is null.`,
  }),
  rule({
    id: 'select.stack.lane-address-vector',
    opcodes: ['G_AMDGPU_WAVE_ADDRESS'],
    guards: [onBank(0, 'vgpr')],
    emit(build, root, { target }) {
      build.unconstrained('V_LSHRREV_B32_e64', root.results, [Math.log2(target.waveSize), root.register(1)]);
      build.constrain(root.register(0), VGPR_32);
    },
    why: whyLaneAddress,
  }),
  rule({
    id: 'select.stack.lane-address-scalar',
    opcodes: ['G_AMDGPU_WAVE_ADDRESS'],
    emit(build, root, { target }) {
      build.unconstrained('S_LSHR_B32', root.results, [root.register(1), Math.log2(target.waveSize)]);
      build.constrain(root.register(0), SREG_32);
    },
    why: whyLaneAddress,
  }),
  patternRule({
    id: 'select.stack.restore-wave-address',
    killed: 'left alone',
    pattern: tree('G_STACKRESTORE', allOf('saved', tree('G_AMDGPU_WAVE_ADDRESS', 'address'))),
    emit(build, { saved, address }) {
      build.constrain(saved, SREG_32);
      build.copy(STACK_POINTER, address);
    },
    why: ({ saved, address }) =>
      `${saved} was made from ${address}, so the stack pointer ${STACK_POINTER} gets that back.`,
  }),
  rule({
    id: 'select.stack.restore',
    killed: 'left alone',
    opcodes: ['G_STACKRESTORE'],
    emit(build, root, { target }) {
      const saved = root.register(0);
      build.constrain(saved, SREG_32);
      const shift = build.unconstrained('S_LSHR_B32', [SREG_32], [saved, Math.log2(target.waveSize)]);
      build.copy(STACK_POINTER, shift.register(0));
    },
    why: (root) => `The stack pointer ${STACK_POINTER} gets back the address that ${root.register(0)} saved.`,
  }),
];
