const WORDS_IN_CHUNK = 32;
const CHUNK_SHIFT = 10;

type Chunk = Int32Array | undefined;

/** An immutable set of small whole numbers. Sets share the chunks in which they agree, so many large ones are cheap. */
export class BitSet {
  static readonly EMPTY = new BitSet([]);

  private constructor(private readonly chunks: readonly Chunk[]) {}

  has(bit: number): boolean {
    const word = this.chunks[bit >> CHUNK_SHIFT]?.[(bit >> 5) % WORDS_IN_CHUNK] ?? 0;
    return ((word >> bit) & 1) === 1;
  }

  /** Takes `removed` out, and then puts `added` in. */
  edited(removed: readonly number[], added: readonly number[]): BitSet {
    if (removed.length + added.length === 0) return this;
    const chunks = this.chunks.slice();
    const wordsFor = (bit: number): Int32Array => {
      const index = bit >> CHUNK_SHIFT;
      if (chunks[index] === this.chunks[index])
        chunks[index] = chunks[index]?.slice() ?? new Int32Array(WORDS_IN_CHUNK);
      return chunks[index]!;
    };
    for (const bit of removed) if (this.has(bit)) wordsFor(bit)[(bit >> 5) % WORDS_IN_CHUNK] &= ~(1 << bit);
    for (const bit of added) wordsFor(bit)[(bit >> 5) % WORDS_IN_CHUNK] |= 1 << bit;
    return new BitSet(chunks);
  }

  /** This very set, if the other adds nothing to it. */
  union(other: BitSet): BitSet {
    let chunks: Chunk[] | undefined;
    other.chunks.forEach((theirs, index) => {
      const ours = this.chunks[index];
      if (!theirs || theirs === ours || theirs.every((word, at) => (word & ~(ours?.[at] ?? 0)) === 0)) return;
      (chunks ??= this.chunks.slice())[index] = ours ? ours.map((word, at) => word | theirs[at]) : theirs;
    });
    return chunks ? new BitSet(chunks) : this;
  }

  /** The members of just one of the two sets that are under `limit`, in ascending order. */
  differences(other: BitSet, limit = Infinity): number[] {
    const bits: number[] = [];
    const count = Math.min(Math.max(this.chunks.length, other.chunks.length), limit / (1 << CHUNK_SHIFT));
    for (let index = 0; index < count; index++) {
      const [ours, theirs] = [this.chunks[index], other.chunks[index]];
      if (ours === theirs) continue;
      for (let at = 0; at < WORDS_IN_CHUNK; at++) {
        for (let word = (ours?.[at] ?? 0) ^ (theirs?.[at] ?? 0); word !== 0; word &= word - 1) {
          const bit = (index << CHUNK_SHIFT) + (at << 5) + 31 - Math.clz32(word & -word);
          if (bit >= limit) return bits;
          bits.push(bit);
        }
      }
    }
    return bits;
  }
}
