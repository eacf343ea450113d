import type { Block } from '../../mir/block.ts';
import type { PassInput } from '../../rewrite/pass.ts';
import { ruleMakers } from '../../rewrite/rule-makers.ts';
import type { Rule } from '../../rewrite/rule.ts';
import type { Available } from './available.ts';
import type { FoldBuilder } from './builder.ts';
import type { Lanes } from './lanes.ts';

export interface FoldContext extends PassInput {
  readonly build: FoldBuilder;
  readonly lanes: Lanes;
  readonly available: Available;
  /** In layout order. */
  readonly nextBlocks: ReadonlyMap<Block, Block | undefined>;
}

export type FoldRule = Rule<FoldContext>;

export const { rule } = ruleMakers<FoldContext>();
