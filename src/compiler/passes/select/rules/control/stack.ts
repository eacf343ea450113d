// The stack pointer counts bytes for the whole wave, and a private pointer counts them for one lane.
import { producer } from '../../../../mir/look.ts';
import { liveIn } from '../../../../lowering/live-in.ts';
import { tuple } from '../../../../target/physical-registers.ts';
import { bankOf } from '../../../../target/register-classes.ts';
import { SREG_32, SREG_64, VGPR_32 } from '../../classes.ts';
import { rule } from '../../context.ts';
import type { SelectGuard, SelectRule } from '../../context.ts';
import { STACK_POINTER } from '../../frame.ts';

const RETURN_ADDRESS = tuple('sgpr', 30, 2);

const ASKS_FOR_OWN_CALLER: SelectGuard = {
  holds: (root, { fn }) => !fn.info.isEntryFunction && root.immediate(2) === 0n,
  whyNot: (_root, { fn }) =>
    fn.info.isEntryFunction ? 'No function calls a kernel or a shader.' : 'It asks about a frame further up the stack.',
};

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
    id: 'select.stack.lane-address',
    opcodes: ['G_AMDGPU_WAVE_ADDRESS'],
    emit(build, root, { target }) {
      const [result, source, shift] = [root.register(0), root.register(1), Math.log2(target.waveSize)];
      const isVector = bankOf(result) === 'vgpr';
      if (isVector) build.unconstrained('V_LSHRREV_B32_e64', [result], [shift, source]);
      else build.unconstrained('S_LSHR_B32', [result], [source, shift]);
      build.constrain(result, isVector ? VGPR_32 : SREG_32);
    },
    why: (root, { target }) =>
      `${root.register(1)} counts bytes for all ${target.waveSize} lanes, so a shift divides by that.`,
  }),
  rule({
    id: 'select.stack.restore',
    killed: 'left alone',
    opcodes: ['G_STACKRESTORE'],
    emit(build, root, { target }) {
      const saved = root.register(0);
      build.constrain(saved, SREG_32);
      const address =
        producer(saved, 'G_AMDGPU_WAVE_ADDRESS')?.register(1) ??
        build.unconstrained('S_LSHR_B32', [SREG_32], [saved, Math.log2(target.waveSize)]).register(0);
      build.copy(STACK_POINTER, address);
    },
    why: (root) => `The stack pointer ${STACK_POINTER} gets back the address that ${root.register(0)} saved.`,
  }),
];
