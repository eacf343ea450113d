// Finds a bracket's partner by looking outwards from it. Monaco would parse the whole text, and stall keys in a long one.

export interface Place {
  readonly line: number;
  readonly column: number;
}

/** A Monaco model has these. Lines and columns count from 1. */
interface Lines {
  getLineCount(): number;
  getLineContent(line: number): string;
}

const PAIRS = ['()', '<>', '[]', '{}'];
/** A function's body and a switch's cases run over several lines. */
const SPANS_LINES = ['[]', '{}'];
const MOST_CHARACTERS = 200_000;
const NO_CODE = /"[^"]*"|'[^']*'|\/\*.*?\*\/|(?:;|\/\/|#(?!\d|dbg_)).*|->|<<(?=[\s\d])|(?<=[\s\d)])>>(?=[\s\d])/g;

/** The bracket next to the cursor and its partner, or nothing. */
export function matchingBrackets(lines: Lines, { line, column }: Place): Place[] {
  const text = lines.getLineContent(line);
  for (const index of [column - 1, column - 2]) {
    const pair = PAIRS.find((each) => each.includes(text[index] ?? ' '));
    if (!pair || text.length > MOST_CHARACTERS || codeOf(text)[index] === ' ') continue;
    const start = { line, column: index + 1 };
    const partner = partnerOf(lines, start, pair, text[index] === pair[0] ? 1 : -1);
    if (partner) return [start, partner];
  }
  return [];
}

function codeOf(text: string): string {
  return text.replace(NO_CODE, (part) => ' '.repeat(part.length));
}

function partnerOf(lines: Lines, start: Place, pair: string, step: 1 | -1): Place | undefined {
  let depth = 0;
  let seen = 0;
  for (let { line } = start; line >= 1 && line <= lines.getLineCount(); line += step) {
    const text = lines.getLineContent(line);
    seen += text.length;
    if (seen > MOST_CHARACTERS || (line !== start.line && !SPANS_LINES.includes(pair))) break;
    const code = codeOf(text);
    const edge = step > 0 ? 0 : code.length - 1;
    for (let index = line === start.line ? start.column - 1 : edge; index >= 0 && index < code.length; index += step) {
      if (code[index] === pair[0]) depth++;
      else if (code[index] === pair[1]) depth--;
      if (depth === 0) return { line, column: index + 1 };
    }
  }
  return undefined;
}
