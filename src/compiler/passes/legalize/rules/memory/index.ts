import type { LegalizeRule } from '../../context.ts';
import { addressSpaceRules } from './address-spaces.ts';
import { atomicRules } from './atomics.ts';
import { blockMoveRules } from './block-moves.ts';
import { globalRules } from './globals.ts';
import { loadAndStoreRules } from './loads-and-stores.ts';
import { stackRules } from './stack.ts';

export const memoryRules: LegalizeRule[] = [
  ...loadAndStoreRules,
  ...atomicRules,
  ...addressSpaceRules,
  ...stackRules,
  ...globalRules,
  ...blockMoveRules,
];
