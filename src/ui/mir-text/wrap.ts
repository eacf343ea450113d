import type { Token } from './tokens.ts';

/** Lines after the first are indented by this many characters. */
export const HANGING_INDENT = 2;

/** The offset at which each line ends. A line breaks after a space, or inside a word too long for any line. */
export function lineEnds(text: string, columns: number): number[] {
  const ends = [lineEnd(text, 0, columns)];
  while (ends.at(-1)! < text.length) ends.push(lineEnd(text, ends.at(-1)!, columns));
  return ends;
}

export function lineCount(text: string, columns: number): number {
  let count = 1;
  for (let end = lineEnd(text, 0, columns); end < text.length; end = lineEnd(text, end, columns)) count++;
  return count;
}

function lineEnd(text: string, start: number, columns: number): number {
  const limit = start + (start === 0 ? columns : columns - HANGING_INDENT);
  if (text.length <= limit) return text.length;
  const space = text.lastIndexOf(' ', limit);
  return space > start ? space + 1 : limit;
}

export function splitTokens(tokens: readonly Token[], ends: readonly number[]): Token[][] {
  const lines = ends.map((): Token[] => []);
  let [line, offset] = [0, 0];
  for (const token of tokens) {
    for (let rest = token.text; rest !== '' && line < ends.length;) {
      const text = rest.slice(0, ends[line] - offset);
      lines[line].push({ ...token, text });
      rest = rest.slice(text.length);
      offset += text.length;
      if (offset === ends[line]) line++;
    }
  }
  return lines;
}
