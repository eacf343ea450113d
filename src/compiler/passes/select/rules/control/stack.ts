// The stack pointer counts bytes for the whole wave, and a private pointer counts them for one lane.
import { producer } from '../../../../mir/look.ts';
import { bankOf } from '../../../../target/register-classes.ts';
import { SREG_32, VGPR_32 } from '../../classes.ts';
import { rule } from '../../context.ts';
import type { SelectRule } from '../../context.ts';
import { STACK_POINTER } from '../../frame.ts';

export const stackRules: readonly SelectRule[] = [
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
