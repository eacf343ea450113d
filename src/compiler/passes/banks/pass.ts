import { NotModelled } from '../../rewrite/failures.ts';
import type { Pass } from '../../rewrite/pass.ts';

export const selectBanks: Pass = {
  name: 'regbankselect',
  rules: [],
  run(): void {
    throw new NotModelled('the pass regbankselect');
  },
};
