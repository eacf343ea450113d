import { NotModelled } from '../../rewrite/failures.ts';
import type { Pass } from '../../rewrite/pass.ts';

export const expandPseudos: Pass = {
  name: 'postrapseudos',
  rules: [],
  run(): void {
    throw new NotModelled('the pass postrapseudos');
  },
};
