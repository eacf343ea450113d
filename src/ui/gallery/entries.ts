// What the gallery lists, and its search.
import { EXAMPLES, LISTED_EXAMPLES } from '../../examples/index.ts';
import { type Draft, draftName } from '../../state/drafts.ts';
import { plural } from '../plural.ts';
import { kindOf } from '../text-kind.ts';

export interface Entry {
  readonly id: string;
  readonly title: string;
  readonly summary: string;
  readonly family: string;
  /** Empty for an example that is fetched when it is opened. */
  readonly source: string;
  readonly draft?: Draft;
}

const SAVED_AT = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
});

export function entriesWith(drafts: readonly Draft[]): Entry[] {
  return [
    ...drafts.map((draft) => ({
      id: draft.id,
      title: draftName(draft),
      summary: `${kindOf(draft.source)}, ${plural(draft.source.trimEnd().split('\n').length, 'line')}, ${SAVED_AT.format(draft.savedAt)}`,
      family: 'Your drafts',
      source: draft.source,
      draft,
    })),
    ...LISTED_EXAMPLES.map((example) => ({
      ...example,
      source: EXAMPLES.find(({ id }) => id === example.id)?.source ?? '',
    })),
  ];
}

export interface Found {
  readonly entries: readonly Entry[];
  /** No description has the words, so these are the entries whose code has them. */
  readonly isInCode: boolean;
}

/** Every word must occur, in any order and case. */
export function search(entries: readonly Entry[], query: string): Found {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const hasWords = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  const described = entries.filter(({ title, summary, family }) => hasWords(`${title} ${summary} ${family}`));
  if (described.length > 0) return { entries: described, isInCode: false };
  return { entries: entries.filter(({ source }) => hasWords(source)), isInCode: true };
}
