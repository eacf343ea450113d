/** A pattern, and a text that each of its matches contains and that starts with a rare character. */
export type CluedPattern = readonly [pattern: RegExp, clue?: string];

/** Looking for a clue is some fifty times quicker than running a pattern over a long text. */
export function matchesAny(text: string, patterns: readonly CluedPattern[]): boolean {
  return patterns.some(([pattern, clue = '']) => text.includes(clue) && pattern.test(text));
}
