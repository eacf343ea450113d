// The shared vocabulary of conditions, so that each "why not" sentence is written once.
import type { Instruction } from '../mir/instruction.ts';
import type { Bank, Register } from '../mir/registers.ts';
import { describeTests, describeType, hasType, ofSize } from '../mir/type-tests.ts';
import type { TypeTest } from '../mir/type-tests.ts';
import { bankOf } from '../target/register-classes.ts';
import type { Feature, Subtarget } from '../target/subtarget.ts';
import type { Guard, ResultPlace, RuleContext } from './rule.ts';

/** A condition on what a rule has matched. Its functions take what `why` does. */
export function guard<Match, Context = RuleContext>(
  holds: (match: Match, context: Context, root: Instruction) => boolean,
  whyNot: (match: Match, context: Context, root: Instruction) => string,
): Guard<Match, Context> {
  return {
    holds: (root, context, match) => holds(match, context, root),
    whyNot: (root, context, match) => whyNot(match, context, root),
  };
}

/** Operand `index` is on one of these banks. */
export function onBank(index: number, ...banks: Bank[]): Guard {
  return {
    holds: (root) => banks.includes(bankOf(root.register(index))!),
    whyNot: (root) => {
      const register = root.register(index);
      return `${register} is on ${bankOf(register) ?? 'no bank'}; this form needs ${banks.join(' or ')}.`;
    },
  };
}

/** Operand `index` passes one of these tests. */
export function typed(index: number, ...tests: TypeTest[]): Guard {
  return {
    holds: (root) => hasType(root.register(index), tests),
    whyNot: (root) => {
      const register = root.register(index);
      return `${register} is ${describeType(register)}; this form needs ${describeTests(tests)}.`;
    },
  };
}

/** Operand `index` has one of these sizes, whatever its type. */
export function sized(index: number, ...sizes: number[]): Guard {
  return typed(index, ofSize(...sizes));
}

export function placeGuards(place: ResultPlace | undefined): Guard[] {
  if (!place) return [];
  const [bank, ...tests] = place;
  return tests.length > 0 ? [typed(0, ...tests), onBank(0, bank)] : [onBank(0, bank)];
}

/** The registers that a pattern has captured under these names are on this bank. */
export function capturesOn<Name extends string>(bank: Bank, ...names: Name[]): Guard<Partial<Record<Name, Register>>> {
  const stray = (found: Partial<Record<Name, Register>>): Register | undefined =>
    names.map((name) => found[name]).find((register) => register && bankOf(register) !== bank);
  return guard(
    (found) => !stray(found),
    (found) => `${stray(found)} is on ${bankOf(stray(found)!) ?? 'no bank'}; this form needs ${bank}.`,
  );
}

/** `what` completes "gfx900 lacks …". */
export function targetHas(what: string, test: (target: Subtarget) => boolean): Guard {
  return {
    holds: (_root, { target }) => test(target),
    whyNot: (_root, { target }) => `${target.name} lacks ${what}.`,
  };
}

/** `what` completes "gfx900 has …". */
export function targetLacks(what: string, test: (target: Subtarget) => boolean): Guard {
  return {
    holds: (_root, { target }) => !test(target),
    whyNot: (_root, { target }) => `${target.name} has ${what}, so this form is not used.`,
  };
}

/** `what` completes "gfx900 lacks …". */
export function since(generation: number, what: string): Guard {
  return targetHas(what, (target) => target.generation >= generation);
}

/** For what was dropped with this generation. `what` completes "gfx900 lacks …". */
export function before(generation: number, what: string): Guard {
  return targetHas(what, (target) => target.generation < generation);
}

/** `what` completes "gfx900 lacks …". */
export function withFeature(feature: Feature, what: string): Guard {
  return targetHas(what, (target) => target.has(feature));
}
