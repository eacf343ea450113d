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

  /** By a product that was rounded and then widened: what it would be without that rounding. */
  private readonly unrounded = new Map<string, Map<bigint, Bits>>();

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
    if (width < 64 && !product.unknown) this.noteUnrounded(width, product, a, b);
    return product;
  }

  /** A product may be fused through G_FPEXT too, and then it is exact, since twice the width holds all its digits. */
  private noteUnrounded(width: number, product: Bits, a: Bits, b: Bits): void {
    for (let wide = 2 * width; wide <= 64; wide *= 2) {
      const widened = (value: Bits): Bits => float.convertFloat(wide)(width, value);
      const [key, exact] = [keyOf(wide, widened(product)), float.multiply(wide, widened(a), widened(b))];
      this.unrounded.set(key, (this.unrounded.get(key) ?? new Map<bigint, Bits>()).set(exact.value, exact));
    }
  }

  /** The sum, fused if the other run fused these very values. Bits are undefined where that leaves a choice. */
  add(width: number, x: Bits, y: Bits): Bits {
    const plain = float.add(width, x, y);
    if (x.unknown || y.unknown) return plain;
    const fused = [...this.fusedSums(width, x, y), ...this.fusedSums(width, y, x)];
    const sums = [
      ...(fused.length > 0 ? fused : [plain]),
      ...this.widerSums(width, x, y),
      ...this.widerSums(width, y, x),
    ];
    if (sums.length === 1) return sums[0];
    const unknown = sums.reduce((all, sum) => all | sum.unknown | (sum.value ^ sums[0].value), 0n);
    return { value: sums[0].value & ~unknown, unknown };
  }

  private widerSums(width: number, product: Bits, addend: Bits): Bits[] {
    return [...(this.unrounded.get(keyOf(width, product))?.values() ?? [])].slice(0, MOST_CANDIDATES).map((exact) => {
      const isFlipped = isNegative(width, exact) !== isNegative(width, product);
      return float.add(width, isFlipped ? float.negate(width, exact) : exact, addend);
    });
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
