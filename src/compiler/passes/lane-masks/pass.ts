import { S1 } from '../../mir/types.ts';
import { Builder } from '../../rewrite/builder.ts';
import { exactUniformity } from '../../lowering/exact-uniformity.ts';
import type { Pass } from '../../rewrite/pass.ts';
import { LATE_USE_STEPS, lowerLateUses } from './late-uses.ts';
import { lowerPhis, PHI_STEPS } from './phis.ts';

export const lowerLaneMasks: Pass = {
  name: 'amdgpu-global-isel-divergence-lowering',
  rules: [...Object.values(LATE_USE_STEPS), ...Object.values(PHI_STEPS)].map((id) => ({ id, opcodes: [] })),
  run(input): void {
    const { blocks } = input.fn;
    // With no branch, lanes never part.
    if (blocks.every(({ edges }) => edges.length === 0)) return;
    const uniformity = exactUniformity(input);
    const context = { ...input, build: new Builder(input) };
    const phis = input.fn.instructions.filter(
      (phi) => phi.opcode === 'G_PHI' && phi.type(0) === S1 && uniformity.isDivergent(phi.register(0)),
    );
    lowerLateUses(context, uniformity);
    if (phis.length > 0) lowerPhis(context, phis);
  },
};
