import type { ReactNode } from 'react';
import type { Listing } from '../../compiler/views/types.ts';
import { usePreferences } from '../../state/preferences.ts';
import { select } from '../../state/store.ts';
import { tokenClasses } from './token-classes.ts';
import { tokenize } from './tokens.ts';

interface Props {
  readonly text: string;
  /** With the listing that it comes from, its registers have their banks' colours and can be picked. */
  readonly listing?: Listing;
  /** For text that is to be typed or copied, whatever the preference. */
  readonly isExact?: boolean;
}

export function MirText({ text, listing, isExact = false }: Props): ReactNode {
  const prefersExact = usePreferences((preferences) => preferences.showsExactText);
  return (
    <code className="mir-text">
      {tokenize(text, isExact || prefersExact).map((token, index) => {
        const { register: name } = token;
        return listing && name ? (
          <button
            key={index}
            className={tokenClasses(token, listing)}
            onClick={() => select({ kind: 'register', name })}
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
