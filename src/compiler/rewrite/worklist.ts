import type { Instruction } from '../mir/instruction.ts';

const ABSENT = -1;

/** A stack without repeats: adding what is already there leaves it where it is. */
export class Worklist<Item extends { readonly id: number } = Instruction> {
  private readonly stack: (Item | undefined)[] = [];
  /** By id. */
  private readonly positions: number[];
  private size = 0;

  constructor(idCount: number) {
    this.positions = Array(idCount).fill(ABSENT);
  }

  get isEmpty(): boolean {
    return this.size === 0;
  }

  add(item: Item): void {
    while (this.positions.length <= item.id) this.positions.push(ABSENT);
    if (this.positions[item.id] !== ABSENT) return;
    this.positions[item.id] = this.stack.push(item) - 1;
    this.size++;
  }

  delete({ id }: Item): void {
    if (id >= this.positions.length || this.positions[id] === ABSENT) return;
    this.stack[this.positions[id]] = undefined;
    this.positions[id] = ABSENT;
    this.size--;
  }

  /** Removes the newest. */
  take(): Item | undefined {
    while (this.stack.length > 0) {
      const item = this.stack[this.stack.length - 1];
      if (item) this.delete(item);
      this.stack.pop();
      if (item) return item;
    }
    return undefined;
  }
}
