import type { ReactNode } from 'react';
import type { Listing } from '../../compiler/views/types.ts';
import type { Side } from '../../link/selection.ts';
import { selectName } from '../../state/picked-values.ts';
import { usePreferences } from '../../state/preferences.ts';
import { select } from '../../state/store.ts';
import { tokenClasses } from './token-classes.ts';
import { tokenize } from './tokens.ts';

interface Props {
  readonly text: string;
  /** With the row that it comes from, its registers have their banks' colours and can be picked. */
  readonly place?: { readonly listing: Listing; readonly side: Side; readonly row: number };
  /** For text that is to be typed or copied, whatever the preference. */
  readonly isExact?: boolean;
}

export function MirText({ text, place, isExact = false }: Props): ReactNode {
  const prefersExact = usePreferences((preferences) => preferences.showsExactText);
  return (
    <code className="mir-text">
      {tokenize(text, isExact || prefersExact).map((token, index) => {
        const { register: name, isWritten } = token;
        return place && name ? (
          <button
            key={index}
            className={tokenClasses(token, place.listing)}
            onClick={() => select(selectName(place.listing, place.side, place.row, name, isWritten))}
          >
            {token.text}
          </button>
        ) : (
          <span key={index} className={tokenClasses(token)}>
            {token.text}
          </span>
        );
      })}
    </code>
  );
}
