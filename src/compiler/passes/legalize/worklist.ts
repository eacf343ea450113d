import type { Instruction } from '../../mir/instruction.ts';

const ABSENT = -1;

/** A stack without repeats: adding what is already there leaves it where it is. */
export class Worklist {
  private readonly stack: (Instruction | undefined)[] = [];
  /** By instruction id. */
  private readonly positions: number[];
  private size = 0;

  constructor(idCount: number) {
    this.positions = Array(idCount).fill(ABSENT);
  }

  get isEmpty(): boolean {
    return this.size === 0;
  }

  add(instruction: Instruction): void {
    while (this.positions.length <= instruction.id) this.positions.push(ABSENT);
    if (this.positions[instruction.id] !== ABSENT) return;
    this.positions[instruction.id] = this.stack.push(instruction) - 1;
    this.size++;
  }

  delete({ id }: Instruction): void {
    if (id >= this.positions.length || this.positions[id] === ABSENT) return;
    this.stack[this.positions[id]] = undefined;
    this.positions[id] = ABSENT;
    this.size--;
  }

  /** Removes the newest. */
  take(): Instruction | undefined {
    while (this.stack.length > 0) {
      const instruction = this.stack[this.stack.length - 1];
      if (instruction) this.delete(instruction);
      this.stack.pop();
      if (instruction) return instruction;
    }
    return undefined;
  }
}
