// The lines that a row is drawn on.
import { displayText, type Token, tokenize } from '../mir-text/tokens.ts';
import { lineCount, lineEnds, splitTokens } from '../mir-text/wrap.ts';
import { markWidth, type ShortRow, shortRow } from './short-rows.ts';

/**
 * `short` is one line. `wrapped` is such a line in pieces, in a list too narrow for one line to say much. `open` is whole,
 * with a mark that closes it. `exact` is as llc prints it.
 */
export type RowForm = 'short' | 'wrapped' | 'open' | 'exact';

const CLOSING_MARK = 'less';
/** About what one line holds on a laptop. */
export const WRAPPED_CHARACTERS = 56;

export function contentOf(text: string, form: RowForm, characters: number): ShortRow {
  if (form === 'exact') return { text, mark: undefined };
  if (form === 'open') return { text, mark: CLOSING_MARK };
  return shortRow(text, form === 'short' ? characters : WRAPPED_CHARACTERS);
}

/** The mark follows the text as one more word. */
function laidOut({ text, mark }: ShortRow, form: RowForm): string {
  return displayText(text, form === 'exact') + (mark === undefined ? '' : ' '.padEnd(markWidth(mark), '#'));
}

export function countLines(text: string, form: RowForm, characters: number): number {
  if (form === 'short' || (form === 'exact' && text.length <= characters)) return 1;
  return lineCount(laidOut(contentOf(text, form, characters), form), characters);
}

/** The mark, if there is one, ends the last line. */
export function linesOf(text: string, form: RowForm, characters: number): { lines: Token[][]; mark?: string } {
  const content = contentOf(text, form, characters);
  const tokens = tokenize(content.text, form === 'exact');
  const lines = form === 'short' ? [tokens] : splitTokens(tokens, lineEnds(laidOut(content, form), characters));
  return { lines, mark: content.mark };
}
