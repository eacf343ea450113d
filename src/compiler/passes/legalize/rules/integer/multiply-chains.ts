// Wide multiplication with 32 × 32 + 64-bit multiply-adds. Column n of the result collects the products of the
// dwords whose positions add up to n; a chain of multiply-adds does that for columns n and n + 1 at once.
import { lowMask } from '../../../../analysis/bit-facts.ts';
import { knownBits } from '../../../../analysis/known-bits.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S1, S32, S64 } from '../../../../mir/types.ts';
import type { CseBuilder } from '../../../../rewrite/cse-builder.ts';
import { NotModelled } from '../../../../rewrite/failures.ts';
import { Calculator } from '../../actions/calculator.ts';
import type { Expansion } from '../../table.ts';

/** Dwords of the result, lowest first. Undefined until something lands there. */
type Columns = (Register | undefined)[];

class WideProduct {
  readonly columns: Columns;
  private readonly math: Calculator;
  private readonly lefts: Register[];
  private readonly rights: Register[];
  private readonly zeroDwords: Set<Register>;
  private oddCarry: Register | undefined = undefined;

  constructor(
    private readonly build: CseBuilder,
    root: Instruction,
  ) {
    this.math = new Calculator(build, S32);
    [this.lefts, this.rights] = root.sources.map((source) => build.unmergeAfresh(S32, source));
    this.zeroDwords = new Set([...this.lefts, ...this.rights].filter((dword) => this.isZero(dword)));
    this.columns = this.lefts.map(() => undefined);
  }

  /** Takes an even column and the odd one below it at a time. A chain's carries belong two columns up. */
  compute(): void {
    const { columns } = this;
    let evenCarries: Register[] = [];
    let oddCarries: Register[] = [];
    for (let even = 0; even <= columns.length; even += 2) {
      const [intoEven, intoOdd] = [evenCarries, oddCarries];
      if (even < columns.length) evenCarries = this.sumProducts(columns, even, intoEven);
      if (even === 0) continue;
      // A 64-bit accumulator must start at an even register on these GPUs.
      const isSeparate = this.build.target.has('full-rate-64-ops');
      oddCarries = isSeparate ? this.sumSeparately(even - 1, intoOdd) : this.sumProducts(columns, even - 1, intoOdd);
      intoEven.push(...this.absorb(even - 1, intoOdd));
      if (even < columns.length) oddCarries.push(...this.absorb(even, intoEven));
    }
  }

  private isZero(dword: Register): boolean {
    return knownBits(dword, this.build.target).zeros === lowMask(32);
  }

  /** Adds the products of one column to `sums`, using up `carriesIn` where that is free. Returns the carries out. */
  private sumProducts(sums: Columns, column: number, carriesIn: Register[]): Register[] {
    const { math } = this;
    const pairs = this.lefts.slice(0, column + 1).map((left, at) => [left, this.rights[column - at]]);
    const counts = (pair: Register[]): boolean => !pair.some((dword) => this.zeroDwords.has(dword));
    const isTop = column === sums.length - 1;
    // The top column needs no high halves, and from gfx10 on a plain multiply is the quicker way to it.
    while (isTop && pairs.length > 0 && (this.build.target.generation >= 10 || carriesIn.length > 0)) {
      const pair = pairs.shift()!;
      if (!counts(pair)) continue;
      const [sum, product] = [sums[column], math.op('G_MUL', ...pair)];
      if (!sum || this.isZero(sum)) sums[column] = product;
      else if (carriesIn.length === 0) sums[column] = math.op('G_ADD', sum, product);
      else [sums[column]] = math.withCarry('G_UADDE', sum, product, carriesIn.pop()!);
    }
    return pairs.length > 0 ? this.chain(sums, column, pairs.filter(counts)) : [];
  }

  private chain(sums: Columns, column: number, pairs: Register[][]): Register[] {
    const { build } = this;
    const [low, high] = sums.slice(column);
    const isTop = column === sums.length - 1;
    let total =
      low && high ? build.merge(S64, [low, high]) : low && build.value(isTop ? 'G_ANYEXT' : 'G_ZEXT', S64, low);
    total ??= build.constant(S64, 0);
    const carries: Register[] = [];
    for (const pair of pairs) {
      const step = build.emit('G_AMDGPU_MAD_U64_U32', [S64, S1], [...pair, total]);
      total = step.register(0);
      carries.push(step.register(1));
    }
    sums.splice(column, 2, ...build.unmerge(S32, total).slice(0, isTop ? 1 : 2));
    // One product cannot overflow an accumulator of 32 bits.
    return high ? carries : carries.slice(1);
  }

  private sumSeparately(column: number, carriesIn: Register[]): Register[] {
    const { columns, math } = this;
    const sums: Columns = columns.map(() => undefined);
    const carries = this.sumProducts(sums, column, carriesIn);
    for (let at = column; at < Math.min(column + 2, columns.length); at++) {
      const terms = [columns[at], sums[at]].map(required);
      if (this.oddCarry) [columns[at], this.oddCarry] = math.withCarry('G_UADDE', ...terms, this.oddCarry);
      else if (columns.length > 2) [columns[at], this.oddCarry] = math.withCarry('G_UADDO', ...terms);
      else columns[at] = math.op('G_ADD', ...terms);
    }
    return carries;
  }

  /** Adds carry bits to a column. Returns the carry out of that, if there can be one. */
  private absorb(column: number, carries: Register[]): Register[] {
    const { columns, math } = this;
    const sum = columns[column];
    if (carries.length === 0) return [];
    const count = carries.length === 1 && sum ? math.constant(0) : math.op('G_ZEXT', carries[0]);
    if (carries.length === 1 && !sum) {
      columns[column] = count;
      return [];
    }
    const counted = carries.slice(1, -1).reduce((total, carry) => math.withCarry('G_UADDE', total, 0, carry)[0], count);
    const [total, carryOut] = math.withCarry('G_UADDE', counted, sum ?? 0, carries[carries.length - 1]);
    columns[column] = total;
    return sum ? [carryOut] : [];
  }
}

function required(column: Register | undefined): Register {
  if (!column) throw new NotModelled('a wide G_MUL with a column of products that are all known to be zero');
  return column;
}

export const multiplyByChains: Expansion = (build, root) => {
  const product = new WideProduct(build, root);
  product.compute();
  build.merge(root.register(0), product.columns.map(required));
};
