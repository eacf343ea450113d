// Runs of integers of one width, which may wrap around.

/** `size` values from `first` on. */
export interface Range {
  readonly first: bigint;
  readonly size: bigint;
}

/** `value + offset` compared with `bound`. */
export interface RangeTest {
  readonly predicate: string;
  readonly bound: bigint;
  readonly offset: bigint;
}

export class Ranges {
  private readonly count: bigint;

  constructor(private readonly bits: number) {
    this.count = 1n << BigInt(bits);
  }

  private wrap(value: bigint): bigint {
    return BigInt.asUintN(this.bits, value);
  }

  private endOf({ first, size }: Range): bigint {
    return this.wrap(first + size);
  }

  /** The values that pass a test. */
  passing({ predicate, bound, offset }: RangeTest): Range {
    const least = predicate.startsWith('s') ? this.count / 2n : 0n;
    const relation = predicate.slice(-2);
    const below = this.wrap(bound - least) + (relation === 'le' || relation === 'gt' ? 1n : 0n);
    const [first, size] = predicate.length === 2 ? [bound, 1n] : [least, below];
    const range = { first: this.wrap(first - offset), size };
    return relation === 'ne' || relation.startsWith('g') ? this.inverse(range) : range;
  }

  inverse(range: Range): Range {
    return { first: this.endOf(range), size: this.count - range.size };
  }

  /** Undefined if it would have a gap. */
  union(a: Range, b: Range): Range | undefined {
    if (a.size === 0n || b.size === 0n) return a.size ? a : b;
    return this.extended(a, b) ?? this.extended(b, a);
  }

  private extended(lead: Range, other: Range): Range | undefined {
    const distance = this.wrap(other.first - lead.first);
    if (distance > lead.size) return undefined;
    const reach = distance + other.size > lead.size ? distance + other.size : lead.size;
    return { first: lead.first, size: reach < this.count ? reach : this.count };
  }

  /** The one bit in which two ranges differ, if they are otherwise alike. */
  differingBit(a: Range, b: Range): bigint | undefined {
    if (a.size !== b.size || [a, b].some(({ first, size }) => first + size > this.count)) return undefined;
    const bit = a.first ^ b.first;
    const isAlike = bit === ((a.first + a.size - 1n) ^ (b.first + b.size - 1n));
    return isAlike && (bit & (bit - 1n)) === 0n ? bit : undefined;
  }

  testFor(range: Range): RangeTest {
    const { first, size } = range;
    const [end, half] = [this.endOf(range), this.count / 2n];
    const plain = (predicate: string, bound: bigint): RangeTest => ({ predicate, bound, offset: 0n });
    if (size === 0n || size === this.count) return plain(size ? 'uge' : 'ult', 0n);
    if (size === 1n) return plain('eq', first);
    if (size === this.count - 1n) return plain('ne', end);
    if (first === half || first === 0n) return plain(first ? 'slt' : 'ult', end);
    if (end === half || end === 0n) return plain(end ? 'sge' : 'uge', first);
    return { predicate: 'ult', bound: size, offset: this.wrap(-first) };
  }
}
