// The flag `contract` lets a product and a sum be fused or not. Either is right, so one run follows the other's choices.
import * as float from './arithmetic/floats.ts';
import { ones } from './bits.ts';
import type { Bits } from './bits.ts';

const keyOf = (width: number, ...values: Bits[]): string =>
  `${width} ${values.map(({ value }) => value & ones(width - 1)).join(' ')}`;
const isNegative = (width: number, { value }: Bits): boolean => value > ones(width - 1);

/** Goes by magnitudes, since negations move about. */
export class Fusions {
  /** By the rounded product and the addend: the factors of what one run fused. */
  private readonly fused = new Map<string, Map<string, readonly [Bits, Bits]>>();
  /** The factors that the other run multiplied under the flag. */
  private readonly allowed = new Set<string>();

  noteFused(width: number, a: Bits, b: Bits, addend: Bits): void {
    if (a.unknown || b.unknown || addend.unknown) return;
    const key = keyOf(width, float.multiply(width, a, b), addend);
    this.fused.set(key, (this.fused.get(key) ?? new Map<string, [Bits, Bits]>()).set(keyOf(width, a, b), [a, b]));
  }

  allow(width: number, a: Bits, b: Bits): void {
    this.allowed.add(keyOf(width, a, b)).add(keyOf(width, b, a));
  }

  /** The sum, fused if the other run fused these very values. */
  add(width: number, x: Bits, y: Bits): Bits {
    for (const [product, addend] of x.unknown || y.unknown ? [] : [[x, y], [y, x]]) {
      for (const [key, [a, b]] of this.fused.get(keyOf(width, product, addend)) ?? []) {
        if (!this.allowed.has(key)) continue;
        const isFlipped = (isNegative(width, a) !== isNegative(width, b)) !== isNegative(width, product);
        return float.fusedMultiplyAdd(width, isFlipped ? float.negate(width, a) : a, b, addend);
      }
    }
    return float.add(width, x, y);
  }
}
