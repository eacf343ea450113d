/** docs/teachers-guide.md states these. */
export const LIMITS = {
  lessonCharacters: 250_000,
  steps: 50,
  trials: 50,
  aliases: 100,
  listItems: 20,
  lineCharacters: 300,
  textCharacters: 10_000,
  /** Of a step's code, a solution, and an answer that is to be checked. */
  sourceCharacters: 30_000,
  handInCharacters: 8_000_000,
  answers: 2000,
} as const;

/** What is wrong with a lesson or a file of answers, in a sentence for the person who opened it. */
export class FormatError extends Error {
  constructor(cause: string, line?: number) {
    super(line === undefined ? cause : `line ${line}: ${cause}`);
  }
}

export function refuseUnlessText(text: string, limit: number): void {
  if (text.length > limit) throw new FormatError(`it is longer than the limit of ${limit} characters`);
  if (text.includes('\0'))
    throw new FormatError('it is not UTF-8 text (a file saved as UTF-16 must be converted first)');
}

export function refuseIfNewer(version: unknown, known: number): void {
  if (typeof version === 'object' || !(Number(version) > known)) return;
  throw new FormatError(`it is in format ${Number(version)}, for a newer MIRscope; this one reads format ${known}`);
}
