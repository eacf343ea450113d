import type { Listing, ValueView } from '../../compiler/views/types.ts';
import { parseSlice } from '../../state/register-names.ts';
import { classes } from '../classes.ts';
import { remembered } from '../remembered.ts';
import type { Token } from './tokens.ts';

const valuesByName = remembered(({ values }: Listing) => {
  const index = new Map<string, ValueView>();
  for (const value of values) index.set(value.name, value);
  return index;
});

export function valueNamed(listing: Listing, name: string): ValueView | undefined {
  return valuesByName(listing).get(name);
}

/** A register takes the colour of its bank. */
export function tokenClasses({ kind, register, isDimmed }: Token, listing?: Listing): string {
  const bank =
    register &&
    (parseSlice(register)?.file ??
      (register.startsWith('$vcc') ? 'vcc' : listing && valueNamed(listing, register)?.bank));
  return classes(`token-${kind}`, bank && `bank-${bank}`, isDimmed && 'is-dimmed');
}
