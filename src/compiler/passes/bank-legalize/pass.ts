import { NotModelled } from '../../rewrite/failures.ts';
import type { Pass } from '../../rewrite/pass.ts';

export const legalizeBanks: Pass = {
  name: 'amdgpu-regbanklegalize',
  rules: [],
  run(): void {
    throw new NotModelled('the pass amdgpu-regbanklegalize');
  },
};
