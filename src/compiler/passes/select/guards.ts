// Conditions that several families of selection rules share.
import { targetHas, targetLacks, withFeature } from '../../rewrite/guards.ts';
import { bankOf } from '../../target/register-classes.ts';
import { isLaneMask } from './classes.ts';
import type { SelectGuard } from './context.ts';

export const HAS_16_BIT = withFeature('16-bit-insts', '16-bit instructions');
export const HALF_REGISTERS = targetHas('16-bit registers (real-true16)', (target) => target.usesRealTrue16);
export const WHOLE_REGISTERS = targetLacks('16-bit registers (real-true16)', (target) => target.usesRealTrue16);

/** The result and the first source. */
export const SAME_BANK: SelectGuard = {
  holds: (root) => bankOf(root.register(0)) === bankOf(root.register(1)),
  whyNot: (root) => `${root.register(0)} and ${root.register(1)} are on different banks.`,
};

export function laneMaskAt(index: number): SelectGuard {
  return {
    holds: (root, { target }) => isLaneMask(root.register(index), target),
    whyNot: (root) => `${root.register(index)} is not a lane mask.`,
  };
}

export function noLaneMaskAt(index: number): SelectGuard {
  return {
    holds: (root, { target }) => !isLaneMask(root.register(index), target),
    whyNot: (root) => `${root.register(index)} is a lane mask.`,
  };
}
