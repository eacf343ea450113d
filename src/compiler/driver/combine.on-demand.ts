// The code that only optimizing needs.
import { localizer } from '../passes/combine/localizer.ts';
import { combiner } from '../passes/combine/pass.ts';
import { isLegal } from '../passes/legalize/pass.ts';

const code = {
  beforeLegalizer: combiner('amdgpu-prelegalizer-combiner', 1, isLegal),
  localizer,
  afterLegalizer: combiner('amdgpu-postlegalizer-combiner', 2, isLegal),
  afterBanks: combiner('amdgpu-regbank-combiner', 3, isLegal),
};

export default (): typeof code => code;
