// A product keeps more than 24 bits if the constant in it is the sum of a head and a small tail.
import type { Register } from '../../../../mir/registers.ts';
import { S32 } from '../../../../mir/types.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import type { Formula } from './formula.ts';

export interface SplitConstant {
  readonly value: number;
  readonly forFma: readonly [head: number, tail: number];
  /** This head has 12 bits, so its product with `highBitsOf` a value is exact. */
  readonly forMultiply: readonly [head: number, tail: number];
}

export function isFmaFast(target: Subtarget): boolean {
  return target.has('fast-fmaf');
}

export function highBitsOf({ build }: Formula, value: Register): Register {
  return build.value('G_AND', S32, value, build.constant(S32, 0xfffff000));
}
