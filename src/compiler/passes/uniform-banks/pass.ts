import { NotModelled } from '../../rewrite/failures.ts';
import type { Pass } from '../../rewrite/pass.ts';

export const selectUniformBanks: Pass = {
  name: 'amdgpu-regbankselect',
  rules: [],
  run(): void {
    throw new NotModelled('the pass amdgpu-regbankselect');
  },
};
