import type { Instruction } from '../mir/instruction.ts';
import type { Operation } from '../mir/names.ts';
import { isRegisterOperand } from '../mir/operands.ts';
import type { Operand } from '../mir/operands.ts';
import type { Bank } from '../mir/registers.ts';
import { isOfType } from '../mir/type-tests.ts';
import type { LowLevelType } from '../mir/types.ts';
import { memoized } from '../target/decode.ts';
import { bankOf } from '../target/register-classes.ts';
import type { ResultPlace } from './rule.ts';
import { firstListed } from './skeleton.ts';
import type { Origins } from './skeleton.ts';

interface Listed {
  readonly rule: { readonly on?: ResultPlace; allows?(operation: Operation, origins: Origins): boolean };
}

/** With fewer patterns than this, trying them is as quick as looking them up. */
const MANY_PATTERNS = 3;

/** The rules of one operation, less those that an instruction's result or the origins of its operands rule out. */
export class Shortlist<Entry extends Listed> {
  private readonly isSelective: boolean;
  private readonly anywhere: ByOrigins<Entry>;
  private readonly byPlace = memoized((bank: Bank | undefined) =>
    memoized(
      (type: LowLevelType | undefined) => new ByOrigins(this.all.filter(({ rule }) => mayTake(rule.on, bank, type))),
    ),
  );

  constructor(readonly all: readonly Entry[]) {
    this.isSelective = all.some(({ rule }) => rule.on);
    this.anywhere = new ByOrigins(all);
  }

  entriesFor(root: Instruction): readonly Entry[] {
    if (!this.isSelective) return this.anywhere.entriesFor(root);
    const first = root.operands[0];
    const result = isRegisterOperand(first) ? first.register : undefined;
    return this.byPlace(result && bankOf(result))(result?.type).entriesFor(root);
  }
}

type ByOrigin<Value> = Map<Operation | undefined, Value>;

class ByOrigins<Entry extends Listed> {
  private readonly known: ByOrigin<ByOrigin<ByOrigin<readonly Entry[]>>> | undefined;

  constructor(private readonly all: readonly Entry[]) {
    this.known = all.filter(({ rule }) => rule.allows).length >= MANY_PATTERNS ? new Map() : undefined;
  }

  entriesFor(root: Instruction): readonly Entry[] {
    const { known } = this;
    if (!known) return this.all;
    const { operands } = root;
    const start = firstListed(root);
    const a = originOf(operands[start]);
    const b = originOf(operands[start + 1]);
    const c = originOf(operands[start + 2]);
    const found = known.get(a)?.get(b)?.get(c);
    if (found) return found;
    const entries = this.all.filter(({ rule }) => rule.allows?.(root.operation, [a, b, c]) ?? true);
    const second = known.get(a) ?? known.set(a, new Map()).get(a)!;
    (second.get(b) ?? second.set(b, new Map()).get(b)!).set(c, entries);
    return entries;
  }
}

function originOf(operand: Operand | undefined): Operation | undefined {
  return operand && isRegisterOperand(operand) ? operand.register.definition?.operation : undefined;
}

function mayTake(place: ResultPlace | undefined, bank: Bank | undefined, type: LowLevelType | undefined): boolean {
  if (!place) return true;
  const [wanted, ...tests] = place;
  return wanted === bank && (!type || tests.length === 0 || isOfType(type, tests));
}
