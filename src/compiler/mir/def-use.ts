import type { Instruction } from './instruction.ts';

/**
 * The instructions that define and read a register, which its function keeps current. Nearly every register has only a
 * few, so they are held in the register's own fields: a list or a set for each would be the largest part of a function.
 */
export class DefUseLists {
  /** The newest definition: the only one in SSA form, except in the middle of a rewrite. */
  definition: Instruction | undefined = undefined;
  private formerDefinition: Instruction | undefined = undefined;
  /** Debug instructions are users, but do not add to this. */
  useCount = 0;
  private firstUser: Instruction | undefined = undefined;
  private secondUser: Instruction | undefined = undefined;
  private thirdUser: Instruction | undefined = undefined;
  private fourthUser: Instruction | undefined = undefined;
  private overflow: Overflow | undefined = undefined;

  /** One entry for each defining operand, oldest first. */
  get definitions(): Instruction[] {
    const { definition, formerDefinition } = this;
    if (!formerDefinition) return definition ? [definition] : [];
    return [...(this.overflow?.definitions ?? []), formerDefinition, definition!];
  }

  get hasSeveralDefinitions(): boolean {
    return this.formerDefinition !== undefined;
  }

  /** A copy, in the order in which they were added. */
  get users(): Instruction[] {
    const { firstUser: first, secondUser: second, thirdUser: third, fourthUser: fourth } = this;
    if (this.overflow?.users) return [...this.overflow.users];
    if (!second) return first ? [first] : [];
    return fourth ? [first!, second, third!, fourth] : third ? [first!, second, third] : [first!, second];
  }

  /** The one instruction that reads it, however often, leaving debug instructions aside. */
  get soleReader(): Instruction | undefined {
    let sole: Instruction | undefined;
    for (const user of this.overflow?.users ?? this.users) {
      if (user.isDebug) continue;
      if (sole) return undefined;
      sole = user;
    }
    return sole;
  }

  addDefinition(instruction: Instruction): void {
    if (this.formerDefinition !== undefined) (this.overflow ??= newOverflow()).definitions.push(this.formerDefinition);
    this.formerDefinition = this.definition;
    this.definition = instruction;
  }

  removeDefinition(instruction: Instruction): void {
    const older = this.overflow?.definitions;
    const position = older ? older.indexOf(instruction) : -1;
    if (position >= 0) return void older!.splice(position, 1);
    if (this.formerDefinition !== instruction) this.definition = this.formerDefinition;
    this.formerDefinition = older?.pop();
  }

  addUser(user: Instruction): void {
    if (this.overflow?.users) this.overflow.users.add(user);
    else if (this.firstUser === undefined || this.firstUser === user) this.firstUser = user;
    else if (this.secondUser === undefined || this.secondUser === user) this.secondUser = user;
    else if (this.thirdUser === undefined || this.thirdUser === user) this.thirdUser = user;
    else if (this.fourthUser === undefined || this.fourthUser === user) this.fourthUser = user;
    else {
      const users = new Set(this.users).add(user);
      (this.overflow ??= newOverflow()).users = users;
      this.firstUser = this.secondUser = this.thirdUser = this.fourthUser = undefined;
    }
  }

  removeUser(user: Instruction): void {
    if (this.overflow?.users) return void this.overflow.users.delete(user);
    // From the user's own place on, each field takes the next one's.
    let isPast = this.firstUser === user;
    if (isPast) this.firstUser = this.secondUser;
    if ((isPast ||= this.secondUser === user)) this.secondUser = this.thirdUser;
    if ((isPast ||= this.thirdUser === user)) this.thirdUser = this.fourthUser;
    if (isPast || this.fourthUser === user) this.fourthUser = undefined;
  }
}

interface Overflow {
  /** Those before the former one, oldest first. */
  readonly definitions: Instruction[];
  /** Takes over from the fields at the fifth user. */
  users: Set<Instruction> | undefined;
}

function newOverflow(): Overflow {
  return { definitions: [], users: undefined };
}
