import type { Instruction } from '../mir/instruction.ts';
import { isRegisterOperand } from '../mir/operands.ts';
import type { Bank } from '../mir/registers.ts';
import { isOfType } from '../mir/type-tests.ts';
import type { LowLevelType } from '../mir/types.ts';
import { memoized } from '../target/decode.ts';
import { bankOf } from '../target/register-classes.ts';
import type { ResultPlace } from './rule.ts';

interface Listed {
  readonly rule: { readonly on?: ResultPlace };
}

/** The rules of one operation, less those whose `on` rules out an instruction's result. */
export class Shortlist<Entry extends Listed> {
  private readonly isSelective: boolean;
  private readonly byPlace = memoized((bank: Bank | undefined) =>
    memoized((type: LowLevelType | undefined) => this.all.filter(({ rule }) => mayTake(rule.on, bank, type))),
  );

  constructor(readonly all: readonly Entry[]) {
    this.isSelective = all.some(({ rule }) => rule.on);
  }

  entriesFor({ operands }: Instruction): readonly Entry[] {
    if (!this.isSelective) return this.all;
    const result = isRegisterOperand(operands[0]) ? operands[0].register : undefined;
    return this.byPlace(result && bankOf(result))(result?.type);
  }
}

function mayTake(place: ResultPlace | undefined, bank: Bank | undefined, type: LowLevelType | undefined): boolean {
  if (!place) return true;
  const [wanted, ...tests] = place;
  return wanted === bank && (!type || tests.length === 0 || isOfType(type, tests));
}
