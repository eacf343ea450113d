import type { Instruction } from '../mir/instruction.ts';
import { isRegisterOperand } from '../mir/operands.ts';
import type { Bank } from '../mir/registers.ts';
import type { LowLevelType } from '../mir/types.ts';
import { bankOf } from '../target/register-classes.ts';
import type { Rule } from './rule.ts';

interface Listed {
  readonly rule: Pick<Rule, 'onlyFor'>;
}

interface Selection<Entry> {
  readonly bank: Bank | undefined;
  readonly type: LowLevelType | undefined;
  readonly entries: readonly Entry[];
}

/** The rules of one operation, less those whose `onlyFor` rules out an instruction's result. */
export class Shortlist<Entry extends Listed> {
  private readonly isSelective: boolean;
  private readonly namedTypes: readonly (LowLevelType | undefined)[];
  private readonly selections: Selection<Entry>[] = [];

  constructor(readonly all: readonly Entry[]) {
    this.isSelective = all.some(({ rule }) => rule.onlyFor);
    this.namedTypes = [...new Set(all.flatMap(({ rule }) => (rule.onlyFor?.slice(1) ?? []) as LowLevelType[]))];
  }

  entriesFor({ operands }: Instruction): readonly Entry[] {
    if (!this.isSelective) return this.all;
    const result = isRegisterOperand(operands[0]) ? operands[0].register : undefined;
    const bank = result && bankOf(result);
    // Types that no rule names all fare alike, which keeps the selections few.
    const type = this.namedTypes.includes(result?.type) ? result!.type : undefined;
    for (const each of this.selections) if (each.bank === bank && each.type === type) return each.entries;
    return this.select(bank, type);
  }

  private select(bank: Bank | undefined, type: LowLevelType | undefined): readonly Entry[] {
    const entries = this.all.filter(
      ({ rule: { onlyFor } }) => !onlyFor || (onlyFor[0] === bank && (onlyFor.length === 1 || onlyFor.includes(type!))),
    );
    this.selections.push({ bank, type, entries });
    return entries;
  }
}
