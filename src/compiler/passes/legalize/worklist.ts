import type { Instruction } from '../../mir/instruction.ts';

/** A stack without repeats: adding what is already there leaves it where it is. */
export class Worklist {
  private readonly stack: (Instruction | undefined)[] = [];
  private readonly positions = new Map<Instruction, number>();

  get isEmpty(): boolean {
    return this.positions.size === 0;
  }

  add(instruction: Instruction): void {
    if (!this.positions.has(instruction)) this.positions.set(instruction, this.stack.push(instruction) - 1);
  }

  delete(instruction: Instruction): void {
    const position = this.positions.get(instruction);
    if (position === undefined) return;
    this.stack[position] = undefined;
    this.positions.delete(instruction);
  }

  /** Takes the newest until none is left, those added on the way included. */
  *drain(): Generator<Instruction> {
    while (this.stack.length > 0) {
      const instruction = this.stack.pop();
      if (instruction && this.positions.delete(instruction)) yield instruction;
    }
  }
}
