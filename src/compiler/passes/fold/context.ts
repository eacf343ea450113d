import type { RegisterCounts } from '../../analysis/pressure.ts';
import type { Block } from '../../mir/block.ts';
import { guard } from '../../rewrite/guards.ts';
import type { PassInput } from '../../rewrite/pass.ts';
import { ruleMakers } from '../../rewrite/rule-makers.ts';
import type { Rule } from '../../rewrite/rule.ts';
import type { Available } from './available.ts';
import type { FoldBuilder } from './builder.ts';
import { obstacleTo } from './forms.ts';
import type { Form } from './forms.ts';
import type { Lanes } from './lanes.ts';

export interface FoldContext extends PassInput {
  readonly build: FoldBuilder;
  readonly lanes: Lanes;
  readonly available: Available;
  /** How many registers the loops that a block leads into hold for values that were hoisted to it. */
  readonly hoisted: Map<Block, RegisterCounts>;
  /** In layout order. */
  readonly nextBlocks: ReadonlyMap<Block, Block | undefined>;
}

export type FoldRule = Rule<FoldContext>;

export const { rule } = ruleMakers<FoldContext>();

export const HAS_ROOM = guard<{ readonly form: Form }, FoldContext>(
  ({ form }, { target }) => !obstacleTo(form, target),
  ({ form }, { target }) => obstacleTo(form, target)!,
);
