import type { Instruction } from './instruction.ts';

/**
 * The instructions that read a register, in the order in which they were added. Do not change it while walking it.
 * Nearly every register has only a few, and a `Set` for each would be the largest part of a function.
 */
export class UserSet implements Iterable<Instruction> {
  private first: Instruction | undefined = undefined;
  private second: Instruction | undefined = undefined;
  private third: Instruction | undefined = undefined;
  private fourth: Instruction | undefined = undefined;
  /** Takes over from the fields at the fifth user. */
  private many: Set<Instruction> | undefined = undefined;

  get size(): number {
    return this.many?.size ?? (this.fourth ? 4 : this.third ? 3 : this.second ? 2 : this.first ? 1 : 0);
  }

  add(user: Instruction): void {
    if (this.many) this.many.add(user);
    else if (!this.first || this.first === user) this.first = user;
    else if (!this.second || this.second === user) this.second = user;
    else if (!this.third || this.third === user) this.third = user;
    else if (!this.fourth || this.fourth === user) this.fourth = user;
    else this.many = new Set<Instruction>().add(this.first).add(this.second).add(this.third).add(this.fourth).add(user);
  }

  delete(user: Instruction): void {
    if (this.many) return void this.many.delete(user);
    // From the user's own place on, each field takes the next one's.
    let isPast = this.first === user;
    if (isPast) this.first = this.second;
    if ((isPast ||= this.second === user)) this.second = this.third;
    if ((isPast ||= this.third === user)) this.third = this.fourth;
    if (isPast || this.fourth === user) this.fourth = undefined;
  }

  toArray(): Instruction[] {
    const { first, second, third, fourth, many } = this;
    if (many) return [...many];
    if (!second) return first ? [first] : [];
    return fourth ? [first!, second, third!, fourth] : third ? [first!, second, third] : [first!, second];
  }

  [Symbol.iterator](): Iterator<Instruction> {
    return (this.many ?? this.toArray()).values();
  }
}
