// The rows that have a text.
import { type Place, sidesOf } from '../../state/focus.ts';
import type { Sought } from '../../state/store.ts';
import type { Picture } from '../../worker/scene.ts';
import { displayText } from '../mir-text/tokens.ts';

/** In any case. The name of a register is whole, so `%1` is not found in `%12`. */
export function patternOf(query: string): RegExp | undefined {
  const text = query.trim();
  if (text === '') return undefined;
  const [before, after] = /^[sva]\d+$/i.test(text)
    ? ['\\b', '\\b']
    : ['', /[%$][a-z.]*\d+$/i.test(text) ? '(?!\\d)' : ''];
  return new RegExp(before + text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&') + after, 'gi');
}

/** As llc prints it, or with tuples shortened. */
export function matches(text: string, pattern: RegExp): boolean {
  return text.search(pattern) >= 0 || displayText(text, false).search(pattern) >= 0;
}

export function placeOfSought(picture: Picture, { text, side }: Sought): Place | undefined {
  const pattern = patternOf(text);
  for (const each of sidesOf(picture).toReversed()) {
    if (!pattern || (side && side !== each && picture.kind !== 'input')) continue;
    const row = picture.panes[each].listing.rows.findIndex((row) => matches(row.text, pattern));
    if (row >= 0) return { side: each, row };
  }
  return undefined;
}
