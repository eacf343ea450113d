import type { Listing, ValueView } from '../../compiler/views/types.ts';
import { parseSlice } from '../../state/register-names.ts';
import { classes } from '../classes.ts';
import type { Token } from './tokens.ts';

const indexes = new WeakMap<Listing, Map<string, ValueView>>();

export function valueNamed(listing: Listing, name: string): ValueView | undefined {
  let index = indexes.get(listing);
  if (!index) {
    index = new Map();
    for (const value of listing.values) index.set(value.name, value);
    indexes.set(listing, index);
  }
  return index.get(name);
}

/** A register takes the colour of its bank. */
export function tokenClasses({ kind, register, isDimmed }: Token, listing?: Listing): string {
  const bank =
    register &&
    (parseSlice(register)?.file ??
      (register.startsWith('$vcc') ? 'vcc' : listing && valueNamed(listing, register)?.bank));
  return classes(`token-${kind}`, bank && `bank-${bank}`, isDimmed && 'is-dimmed');
}
