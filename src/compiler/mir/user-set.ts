import type { Instruction } from './instruction.ts';

/**
 * The instructions that read a register, in the order in which they were added. Do not change it while walking it.
 * Nearly every register has one or two, and a `Set` for each would be the largest part of a function.
 */
export class UserSet implements Iterable<Instruction> {
  private first: Instruction | undefined = undefined;
  private second: Instruction | undefined = undefined;
  /** Takes over from the two fields at the third user. */
  private many: Set<Instruction> | undefined = undefined;

  get size(): number {
    return this.many?.size ?? (this.second ? 2 : this.first ? 1 : 0);
  }

  add(user: Instruction): void {
    if (this.many) this.many.add(user);
    else if (!this.first || this.first === user) this.first = user;
    else if (!this.second || this.second === user) this.second = user;
    else this.many = new Set<Instruction>().add(this.first).add(this.second).add(user);
  }

  delete(user: Instruction): void {
    if (this.many) this.many.delete(user);
    else if (this.first === user || this.second === user) {
      if (this.first === user) this.first = this.second;
      this.second = undefined;
    }
  }

  forEach(visit: (user: Instruction) => void): void {
    if (this.many) return this.many.forEach(visit);
    if (this.first) visit(this.first);
    if (this.second) visit(this.second);
  }

  [Symbol.iterator](): Iterator<Instruction> {
    const { first, second, many } = this;
    return (many ?? (first ? (second ? [first, second] : [first]) : [])).values();
  }
}
