import { NotModelled } from '../../rewrite/failures.ts';
import type { Pass } from '../../rewrite/pass.ts';

export const selectInstructions: Pass = {
  name: 'instruction-select',
  rules: [],
  run(): void {
    throw new NotModelled('the pass instruction-select');
  },
};
