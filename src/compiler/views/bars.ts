// Finds the values of a listing by name, register and row. A physical value has a bar in each block that it passes through.
import type { BlockView, Listing, ValueView } from './types.ts';

function push<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  (lists.get(key) ?? lists.set(key, []).get(key)!).push(item);
}

export class Bars {
  private readonly byName = new Map<string, ValueView[]>();
  /** By file, number and block. Each list is in the order of the rows. */
  private readonly byRegister = new Map<string, ValueView[]>();
  private readonly byWrite = new Map<number, ValueView[]>();
  private readonly blocks = new Map<number, BlockView>();
  private readonly predecessors = new Map<number, number[]>();

  constructor(private readonly listing: Pick<Listing, 'rows' | 'blocks' | 'values'>) {
    for (const block of listing.blocks) {
      this.blocks.set(block.number, block);
      for (const successor of block.successors) push(this.predecessors, successor, block.number);
    }
    for (const value of listing.values) {
      for (const row of value.definitionRows) push(this.byWrite, row, value);
      if (value.first === undefined) push(this.byName, value.name, value);
      else
        for (const number of numbersOf(value))
          push(this.byRegister, `${value.bank} ${number} ${this.blockOf(value)}`, value);
    }
  }

  /** Of a virtual register. */
  named(name: string): readonly ValueView[] {
    return this.byName.get(name) ?? [];
  }

  writtenAt(row: number): readonly ValueView[] {
    return this.byWrite.get(row) ?? [];
  }

  /** What a physical register holds once a row is done. */
  holding(file: string, number: number, row: number): ValueView | undefined {
    const bars = this.byRegister.get(`${file} ${number} ${this.listing.rows[row].block}`);
    const last = bars?.findLast((value) => startOf(value) <= row);
    return last && numbersOf(last, row).includes(number) ? last : undefined;
  }

  /** The bar, and those that lead to it from the writes of its value. */
  earlier(bar: ValueView): ValueView[] {
    return this.spread(bar, (value) =>
      value.definitionRows.length > 0
        ? []
        : (this.predecessors.get(this.blockOf(value)) ?? []).flatMap((block) =>
            numbersOf(value).flatMap(
              (number) => this.holding(value.bank!, number, this.blocks.get(block)!.lastRow) ?? [],
            ),
          ),
    );
  }

  /** The bar, and those in which its value goes on. */
  later(bar: ValueView): ValueView[] {
    return this.spread(bar, (value) => {
      const { lastRow, successors } = this.blocks.get(this.blockOf(value))!;
      const leaving = numbersOf(value).filter((number) => this.holding(value.bank!, number, lastRow) === value);
      return successors.flatMap((block) =>
        leaving.flatMap((number) => this.holding(value.bank!, number, this.blocks.get(block)!.firstRow) ?? []),
      );
    });
  }

  private spread(bar: ValueView, next: (value: ValueView) => ValueView[]): ValueView[] {
    const found = new Set([bar]);
    if (bar.first !== undefined) for (const value of found) for (const other of next(value)) found.add(other);
    return [...found];
  }

  private blockOf(value: ValueView): number {
    return this.listing.rows[startOf(value)].block;
  }
}

const startOf = ({ segments }: ValueView): number => segments[0].from;

/** The numbers of the registers that a physical value holds as far as this row, at least. */
function numbersOf({ first = 0, dwords, segments }: ValueView, row = 0): number[] {
  const lanes = segments.reduce((all, segment) => (segment.to >= row ? all | segment.lanes : all), 0);
  return Array.from({ length: dwords }, (_, dword) => first + dword).filter((_, dword) => (lanes >> dword) & 1);
}
