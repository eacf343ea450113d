// The flag `contract` lets a product and a sum be fused or not. Either is right, so one run follows the other's choices.
import * as float from './arithmetic/floats.ts';
import { ones } from './bits.ts';
import type { Bits } from './bits.ts';

const keyOf = (width: number, ...values: Bits[]): string =>
  `${width} ${values.map(({ value }) => value & ones(width - 1)).join(' ')}`;
const isNegative = (width: number, { value }: Bits): boolean => value > ones(width - 1);

const MOST_CANDIDATES = 64;

/** Goes by magnitudes, since negations move about. */
export class Fusions {
  /** By the rounded product and the addend: the factors of what one run fused. */
  private readonly fused = new Map<string, Map<string, readonly [Bits, Bits]>>();
  /** The factors that the other run multiplied under the flag. */
  private readonly allowed = new Set<string>();
  /** The same for one product, as long as it is passed on whole. */
  private readonly origins = new WeakMap<Bits, string[]>();

  noteFused(width: number, a: Bits, b: Bits, addend: Bits): void {
    if (a.unknown || b.unknown || addend.unknown) return;
    const key = keyOf(width, float.multiply(width, a, b), addend);
    this.fused.set(key, (this.fused.get(key) ?? new Map<string, [Bits, Bits]>()).set(keyOf(width, a, b), [a, b]));
  }

  /** The product, which may yet be fused. */
  multiply(width: number, a: Bits, b: Bits): Bits {
    const product = float.multiply(width, a, b);
    this.allowed.add(keyOf(width, a, b)).add(keyOf(width, b, a));
    this.origins.set(product, [keyOf(width, a, b), keyOf(width, b, a)]);
    return product;
  }

  /** The sum, fused if the other run fused these very values. Bits are undefined where that leaves a choice. */
  add(width: number, x: Bits, y: Bits): Bits {
    const sums = x.unknown || y.unknown ? [] : [...this.fusedSums(width, x, y), ...this.fusedSums(width, y, x)];
    if (sums.length === 0) return float.add(width, x, y);
    const unknown = sums.reduce((all, { value }) => all | (value ^ sums[0].value), 0n);
    return { value: sums[0].value & ~unknown, unknown };
  }

  private fusedSums(width: number, product: Bits, addend: Bits): Bits[] {
    const made = this.fused.get(keyOf(width, product, addend));
    if (!made) return [];
    const keys = this.origins.get(product) ?? [...made.keys()].filter((key) => this.allowed.has(key));
    return keys
      .filter((key) => made.has(key))
      .slice(0, MOST_CANDIDATES)
      .map((key) => {
        const [a, b] = made.get(key)!;
        const isFlipped = (isNegative(width, a) !== isNegative(width, b)) !== isNegative(width, product);
        return float.fusedMultiplyAdd(width, isFlipped ? float.negate(width, a) : a, b, addend);
      });
  }
}
