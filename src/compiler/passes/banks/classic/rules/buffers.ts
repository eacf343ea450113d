// Buffer and image instructions read their descriptors from SGPRs, and all else from VGPRs.
import type { Rule } from '../../../../rewrite/rule.ts';
import { opcodeNames } from '../../../../target/opcodes.ts';
import { bankRule, endingWith } from '../bank-rule.ts';

const SAMPLES = /\.image\.(sample|gather4|getlod)/;

export const bufferRules: Rule[] = [
  bankRule({
    id: 'buffer',
    opcodes: opcodeNames().filter((name) => /^G_AMDGPU_T?BUFFER_/.test(name)),
    needs: (root) => endingWith(root, ['each-lane', 'vgpr', 'vgpr', 'each-lane']),
    why: () =>
      "A buffer access takes its descriptor and one offset from SGPRs, and each lane's index, offset and data from VGPRs.",
  }),
  bankRule({
    id: 'image',
    opcodes: [
      'G_AMDGPU_INTRIN_IMAGE_LOAD',
      'G_AMDGPU_INTRIN_IMAGE_LOAD_D16',
      'G_AMDGPU_INTRIN_IMAGE_LOAD_NORET',
      'G_AMDGPU_INTRIN_IMAGE_STORE',
      'G_AMDGPU_INTRIN_IMAGE_STORE_D16',
    ],
    needs: (root) => endingWith(root, SAMPLES.test(root.intrinsic ?? '') ? ['each-lane', 'each-lane'] : ['each-lane']),
    why: () => "An image access takes its descriptors from SGPRs, and each lane's coordinates and data from VGPRs.",
  }),
  bankRule({
    id: 'ray',
    opcodes: ['G_AMDGPU_BVH_INTERSECT_RAY', 'G_AMDGPU_BVH8_INTERSECT_RAY', 'G_AMDGPU_BVH_DUAL_INTERSECT_RAY'],
    needs: (root) => endingWith(root, ['each-lane']),
    why: () => "A ray test takes the tree's descriptor from SGPRs, and each lane's ray from VGPRs.",
  }),
];
