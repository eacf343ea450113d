// The shared vocabulary of conditions, so that each "why not" sentence is written once.
import type { Bank } from '../mir/registers.ts';
import type { LowLevelType } from '../mir/types.ts';
import { bankOf } from '../target/register-classes.ts';
import type { Subtarget } from '../target/subtarget.ts';
import type { Guard } from './rule.ts';

const alternatives = (items: readonly unknown[]): string => items.join(' or ');

/** Operand `index` is on one of these banks. */
export function onBank(index: number, ...banks: Bank[]): Guard {
  return {
    holds: (root) => banks.includes(bankOf(root.register(index))!),
    whyNot: (root) => {
      const register = root.register(index);
      return `${register} is on ${bankOf(register) ?? 'no bank'}; this form needs ${alternatives(banks)}.`;
    },
  };
}

/** Operand `index` has one of these types. */
export function typed(index: number, ...types: LowLevelType[]): Guard {
  return {
    holds: (root) => types.includes(root.register(index).type!),
    whyNot: (root) => {
      const register = root.register(index);
      return `${register} is ${register.type ?? 'untyped'}; this form needs ${alternatives(types)}.`;
    },
  };
}

/** Operand `index` has one of these sizes, whatever its type. */
export function sized(index: number, ...sizes: number[]): Guard {
  return {
    holds: (root) => sizes.includes(root.register(index).bits),
    whyNot: (root) => {
      const register = root.register(index);
      return `${register} has ${register.bits} bit${register.bits === 1 ? '' : 's'}; this form needs ${alternatives(sizes)}.`;
    },
  };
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
