// Types through which values of two different sizes can be cut up and put together again.
import { scalar } from '../../../mir/types.ts';
import type { LowLevelType } from '../../../mir/types.ts';

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));
const lcm = (a: number, b: number): number => (a / gcd(a, b)) * b;

/** The largest type that divides both, made of `original`'s elements where it can be. */
export function commonPart(original: LowLevelType, other: LowLevelType): LowLevelType {
  if (original.bits === other.bits) return original;
  const { element } = original;
  if (original.isVector && other.isVector) {
    const bits = gcd(original.bits, other.bits);
    return bits < element.bits ? scalar(bits) : original.withLength(Math.floor(bits / element.bits));
  }
  if (element.bits === other.element.bits) return element;
  return scalar(gcd(element.bits, other.element.bits));
}

/** The smallest type that both divide, made of `original`'s elements where it can be. */
export function commonWhole(original: LowLevelType, other: LowLevelType): LowLevelType {
  if (original.bits === other.bits) return original;
  const bits = lcm(original.bits, other.bits);
  if (original.isVector || other.isVector) return original.withLength(bits / original.element.bits);
  return [original, other].find((type) => type.bits === bits) ?? scalar(bits);
}
