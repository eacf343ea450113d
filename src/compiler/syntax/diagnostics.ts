import { distance } from 'fastest-levenshtein';
import type { Span } from '../mir/instruction.ts';

/** Plain data, so that it can cross to the page. */
export interface Diagnostic {
  severity: 'error' | 'warning' | 'note';
  message: string;
  span: Span;
  functionName?: string;
  /** Replacing `span` with `text` mends the fault. */
  fix?: { title: string; span: Span; text: string };
}

export const START_OF_TEXT: Span = { line: 1, column: 1, endColumn: 1 };

/** Unwinds a reader to the place where it can carry on. */
export class ReadError extends Error {
  readonly diagnostic: Diagnostic;

  constructor(message: string, span: Span, fix?: Diagnostic['fix']) {
    super(message);
    this.diagnostic = { severity: 'error', message, span, ...(fix && { fix }) };
  }
}

const LONGEST_QUOTE = 60;

/** The user's text in quotes, cut to a length that suits a message. */
export function quote(text: string): string {
  return `'${text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text}'`;
}

/** The known name that `written` most likely stands for, if any is near enough. */
function nearestName(written: string, known: Iterable<string>): string | undefined {
  const folded = written.toLowerCase();
  let bound = Math.min(4, Math.max(1, Math.floor(written.length / 3))) + 1;
  let nearest: string | undefined;
  for (const name of known) {
    if (Math.abs(name.length - written.length) >= bound) continue;
    const edits = distance(folded, name.toLowerCase());
    if (edits < bound) [bound, nearest] = [edits, name];
  }
  return nearest;
}

/** The end of a message about an unknown name. Empty if no known one is near. */
export function suggestionFor(written: string, known: Iterable<string>): string {
  const nearest = nearestName(written, known);
  return nearest === undefined ? '' : `; did you mean '${nearest}'?`;
}

/** `what` is the kind of name, such as "opcode". `span` covers exactly `written`. */
export function unknownName(what: string, written: string, known: Iterable<string>, span: Span): ReadError {
  const nearest = nearestName(written, known);
  const message = `unknown ${what} ${quote(written)}`;
  if (nearest === undefined) return new ReadError(message, span);
  const fix = { title: `Change to ${nearest}`, span, text: nearest };
  return new ReadError(`${message}; did you mean '${nearest}'?`, span, fix);
}

/** An empty span just after `span`, for a fix that adds text. */
export function endOf(span: Span): Span {
  return { ...span, column: span.endColumn };
}
