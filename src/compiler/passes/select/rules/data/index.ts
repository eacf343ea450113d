import type { SelectRule } from '../../context.ts';
import { constantRules } from './constants.ts';
import { copyRules } from './copies.ts';
import { commonExtendRules } from './extend-common.ts';
import { generalExtendRules } from './extend.ts';
import { indexingRules } from './indexing.ts';
import { packRules } from './pack.ts';
import { truncateRules } from './truncate.ts';
import { tupleRules } from './tuples.ts';

export { packedConstantRules } from './pack.ts';

export const dataRules: readonly SelectRule[] = [
  ...copyRules,
  ...constantRules,
  ...tupleRules,
  ...packRules,
  ...indexingRules,
  ...truncateRules,
  ...commonExtendRules,
  ...generalExtendRules,
];
