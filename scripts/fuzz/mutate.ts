// Small random damage to a text, of the kinds that typing and pasting do.

/** Gives a whole number below its argument. */
export type Random = (below: number) => number;

export function seededRandom(seed: number): Random {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

const TOKEN = /<\d+ x \w+>|[%$@!]?[\w.-]+|\S/g;

/** Tokens that can stand in for one another and still leave text that reads. */
const KINDS: readonly (readonly [RegExp, string])[] = [
  [
    /^(?:[sp]\d+|<\d.*>)$/,
    's1|s3|s8|s16|s32|s48|s64|s96|s1024|s4096|p0|p1|p3|p5|p7|p99|<2 x s16>|<3 x s8>|<33 x s32>|<2 x p1>',
  ],
  [/^-?\d+$/, '0|1|-1|2|31|64|65536|2147483648|-9223372036854775808|18446744073709551615|99999999999999999999'],
  [/^\$/, '$vgpr0|$sgpr105|$vgpr255|$agpr1|$vgpr1_vgpr2|$sgpr0_sgpr1|$vgpr0_lo16|$vcc|$exec_lo|$scc|$m0|$noreg'],
  [
    /^(?:_|[sva]gpr\w*|[sva]reg_\w+|vcc)$/,
    '_|sgpr|vgpr|agpr|vcc|sreg_32|vgpr_32|vreg_64|sreg_64_xexec|sgpr_128|vreg_1',
  ],
  [/^(?:i\d+|half|float|double|ptr|void)$/, 'i1|i16|i32|i64|i999999|half|float|double|ptr|void'],
];

const DEBRIS = ['\n', '\r', '\t', ' ', '\0', '\uFEFF', '\uD800', '"', "'", '`', '\\', '---', '...', '```', '> ', '+']
  .concat(...'()<>{}[],:;=#%$@&*!|')
  .concat('/*', '::', 'killed ', 'undef ', 'dead ', 'implicit ', '.sub1', 'bb.0:', '__proto__', 'constructor');

export function mutate(text: string, random: Random): string {
  const pick = <Item>(items: readonly Item[]): Item => items[random(items.length)];
  const splice = (at: number, length: number, insert: string): string =>
    text.slice(0, at) + insert + text.slice(at + length);
  const tokens = [...text.matchAll(TOKEN)];
  const lines = [...text.matchAll(/.+\n/g)];
  if (tokens.length === 0 || lines.length === 0) return pick(DEBRIS);
  const [token, line] = [pick(tokens), pick(lines)];

  const swapWithinKind = (): string => {
    const [pattern, others] = pick(KINDS);
    const old = pick(tokens.filter(([word]) => pattern.test(word))) ?? token;
    const fresh = pick(others.split('|'));
    // Changing every mention keeps the types consistent, so more of these reach the passes.
    return random(2)
      ? splice(old.index, old[0].length, fresh)
      : text.replace(TOKEN, (word) => (word === old[0] ? fresh : word));
  };
  const borrowToken = (): string =>
    splice(token.index, token[0].length, pick(tokens.filter(([word]) => word[0] === token[0][0]))[0]);
  return pick([
    swapWithinKind,
    swapWithinKind,
    swapWithinKind,
    borrowToken,
    borrowToken,
    () => splice(token.index, token[0].length, ''),
    () => splice(random(text.length), random(2), pick(DEBRIS)),
    () => splice(line.index, line[0].length, ''),
    () => splice(pick(lines).index, 0, line[0]),
    () => text.slice(0, random(text.length)),
  ])();
}
