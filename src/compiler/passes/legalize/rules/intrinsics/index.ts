import type { Guard } from '../../../../rewrite/rule.ts';
import { rule } from '../../context.ts';
import type { LegalizeRule } from '../../context.ts';
import { bufferRules } from './buffers.ts';
import { environmentRules } from './environment.ts';
import { imageRules } from './images.ts';
import { laneRules } from './lanes.ts';
import { launchRules } from './launch.ts';
import { operandRules } from './operands.ts';
import { pointerIntrinsicRules } from './pointers.ts';
import { scalarBufferLoad } from './scalar-buffer.ts';
import { trapRules } from './traps.ts';

/** LLVM rewrites these. One that no earlier rule has taken is not modelled, rather than passed as legal. */
const REWRITTEN = new RegExp(
  String.raw`^llvm\.(?:sponentry|r600\.|amdgcn\.(?:(?:if|else|loop|dead|wave\.id|addrspacecast\.nonnull)$|` +
    String.raw`image\.bvh|swmmac|cluster\.|cooperative\.atomic|s\.buffer\.prefetch|\w+\.load\.monitor))`,
);

const isLeftAlone: Guard = {
  holds: (root) => !REWRITTEN.test(root.operation),
  whyNot: (root) => `LLVM does not leave ${root.operation} as it is.`,
};

const legalIntrinsic = rule({
  id: 'legalize.intrinsic.legal',
  opcodes: [
    'G_INTRINSIC',
    'G_INTRINSIC_W_SIDE_EFFECTS',
    'G_INTRINSIC_CONVERGENT',
    'G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS',
  ],
  guards: [isLeftAlone],
  why: (root) => `${root.operation} stands for a machine instruction already, so it is left for selection.`,
});

export const intrinsicRules: LegalizeRule[] = [
  ...imageRules,
  ...bufferRules,
  scalarBufferLoad,
  ...laneRules,
  ...launchRules,
  ...pointerIntrinsicRules,
  ...trapRules,
  ...environmentRules,
  ...operandRules,
  legalIntrinsic,
];
