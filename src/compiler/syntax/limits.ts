/** Input past these is refused. docs/input.md states them for users. */
export const LIMITS = {
  /** Characters of text. */
  text: 32 * 2 ** 20,
  lines: 2_000_000,
  /** Characters of a log, in which each dump keeps to the other limits. */
  log: 256 * 2 ** 20,
  /** Characters of one function's YAML, not counting its body and its list of registers. */
  header: 2 ** 20,
  /** Levels of YAML collections or of brackets. */
  nesting: 32,
  /** In the whole text. */
  instructions: 500_000,
  blocks: 100_000,
  functions: 20_000,
  /** Of one instruction. */
  operands: 10_000,
  /** Of a whole type, vector or scalar. */
  typeBits: 65_536,
  /** Of one place in LLVM IR, and likewise its metadata attachments. */
  attributes: 256,
  /** Levels of structs and arrays in LLVM IR, through named types. */
  typeDepth: 256,
  /** The N of `%N` and `bb.N`, as in llc. */
  number: 2 ** 32 - 1,
  /** Digits of an integer: enough for the widest type. */
  digits: 20_000,
  /** Reading stops after this many. */
  errorsInFunction: 10,
  errors: 100,
} as const;

export function pastLimit(what: string, limit: number): string {
  return `too ${what}: the limit is ${limit.toLocaleString('en-US')}`;
}

/** Why the text is refused before anything reads it, if it is. */
export function sizeRefusal(text: string): string | undefined {
  if (text.length > LIMITS.text) return pastLimit('many characters', LIMITS.text);
  if (text.length <= LIMITS.lines) return undefined;
  const lines = countUpToLimit('\n', text) + countUpToLimit('\r', text) - countUpToLimit('\r\n', text);
  return lines > LIMITS.lines ? pastLimit('many lines', LIMITS.lines) : undefined;
}

/** Stops one past the limit on lines. */
function countUpToLimit(lineEnd: string, text: string): number {
  let count = 0;
  for (let at = -1; count <= LIMITS.lines && (at = text.indexOf(lineEnd, at + 1)) >= 0;) count++;
  return count;
}
