import { NotModelled } from '../../rewrite/failures.ts';
import type { Pass } from '../../rewrite/pass.ts';

export const allocate: Pass = {
  name: 'allocate',
  rules: [],
  run(): void {
    throw new NotModelled('the pass allocate');
  },
};
