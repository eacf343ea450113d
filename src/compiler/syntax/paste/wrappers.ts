// Takes off what mail, Markdown and diffs put around code, in any order of nesting.
import { withoutPrefix } from './lines.ts';
import type { Line, Notes } from './lines.ts';

const QUOTE = /^ {0,8}>(?: ?>){0,15} ?/;
const FENCE = /^ *(?:```|~~~)[^`]*`*$/;
const HUNK_HEADER = /^@@ .*@@/;
const DIFF_HEADER =
  /^(?:diff --git |index [\da-f]+\.\.|(?:new|deleted) file mode |--- (?!\|)\S|\+\+\+ |\\ No newline|@@ )/;
const ADDED_CODE = /^\+(?: *[%$>]|.*[A-Z]_[A-Z]| *(?:bb\.\d|\w+:|---|define ))/;
const DEEPEST_WRAPPING = 6;

/** The stretches of text between fences, each without its quote marks and diff columns. */
export function unwrap(lines: readonly Line[], notes: Notes, depth = 0): (readonly Line[])[] {
  if (depth > DEEPEST_WRAPPING) return [lines];
  const quoted = lines.find(({ text }) => QUOTE.test(text));
  if (quoted) {
    notes.add(quoted, "the '>' marks of a quotation are set aside");
    lines = lines.map((line) => withoutPrefix(line, QUOTE.exec(line.text)?.[0].length ?? 0));
  }
  const pieces = splitAtFences(lines, notes);
  if (pieces.length > 1) return pieces.flatMap((piece) => unwrap(piece, notes, depth + 1));
  const changed = lines.find(({ text }) => HUNK_HEADER.test(text) || ADDED_CODE.test(text));
  if (!changed) return [lines];
  notes.add(changed, 'this is a diff: its new side is read, and removed lines are set aside');
  return unwrap(newSide(lines), notes, depth + 1);
}

/** A paste may start or end inside a fence, so a fence only parts the text: the content tells code from prose. */
function splitAtFences(lines: readonly Line[], notes: Notes): Line[][] {
  const pieces: Line[][] = [[]];
  for (const line of lines) {
    if (FENCE.test(line.text)) {
      notes.add(line, 'Markdown fences are set aside');
      pieces.push([]);
    } else pieces.at(-1)!.push(line);
  }
  return pieces;
}

function newSide(lines: readonly Line[]): Line[] {
  return lines
    .filter(({ text }) => !DIFF_HEADER.test(text) && !text.startsWith('-'))
    .map((line) => withoutPrefix(line, /^[+ ]/.test(line.text) ? 1 : 0));
}
