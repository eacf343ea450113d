import type { Token } from './tokens.ts';

/** Lines after the first are indented by this many characters. */
export const HANGING_INDENT = 2;

/** The offset at which each line ends. A line breaks after a space, or inside a word too long for any line. */
export function lineEnds(text: string, columns: number): number[] {
  const ends: number[] = [];
  let start = 0;
  for (let room = columns; text.length - start > room; room = columns - HANGING_INDENT) {
    const space = text.lastIndexOf(' ', start + room);
    start = space > start ? space + 1 : start + room;
    ends.push(start);
  }
  return [...ends, text.length];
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
