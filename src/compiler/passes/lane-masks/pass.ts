import { NotModelled } from '../../rewrite/failures.ts';
import type { Pass } from '../../rewrite/pass.ts';

export const lowerLaneMasks: Pass = {
  name: 'amdgpu-global-isel-divergence-lowering',
  rules: [],
  run(): void {
    throw new NotModelled('the pass amdgpu-global-isel-divergence-lowering');
  },
};
