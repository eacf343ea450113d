/** Gives equal rows one position, so that tables can share them. */
export class Pool {
  private readonly positions = new Map<string, number>();

  add(row: string): number {
    if (!this.positions.has(row)) this.positions.set(row, this.positions.size);
    return this.positions.get(row)!;
  }

  get rows(): string[] {
    return [...this.positions.keys()];
  }
}

/** Each number as its distance from the one before, which compresses far better. */
export function deltas(numbers: readonly number[]): string {
  return numbers.map((number, index) => number - (numbers[index - 1] ?? 0)).join(' ');
}
