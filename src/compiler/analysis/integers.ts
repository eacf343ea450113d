const FIRST_ROOM = 16;

/** A long list of 32-bit numbers. Unlike an array, it gives the garbage collector nothing to copy. */
export class Integers {
  length = 0;
  private items = new Int32Array(FIRST_ROOM);

  push(item: number): void {
    if (this.length === this.items.length) {
      const larger = new Int32Array(4 * this.length);
      larger.set(this.items);
      this.items = larger;
    }
    this.items[this.length++] = item;
  }

  pop(): number {
    return this.items[--this.length];
  }

  /** Not a copy. */
  get all(): Int32Array {
    return this.items.subarray(0, this.length);
  }
}
