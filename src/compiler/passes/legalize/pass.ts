import { NotModelled } from '../../rewrite/failures.ts';
import type { Pass } from '../../rewrite/pass.ts';

export const legalize: Pass = {
  name: 'legalizer',
  rules: [],
  run(): void {
    throw new NotModelled('the pass legalizer');
  },
};
