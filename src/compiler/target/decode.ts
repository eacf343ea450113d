// Reading the generated tables, whose rows are decoded on first use.

export function words(text: string): string[] {
  return text ? text.split(' ') : [];
}

export function numbers(text: string): number[] {
  return words(text).map(Number);
}

/** Numbers that were stored as distances, each from the one before. */
export function runningSums(text: string): number[] {
  let sum = 0;
  return numbers(text).map((delta) => (sum += delta));
}

/** The engine's one copy of a text, as a literal would be: it then compares by address, and holds on to no source. */
export function interned(text: string): string {
  return Object.keys({ [text]: true })[0];
}

export function lazy<Value>(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= compute());
}

/** Misses are not kept, so that looking up users' misspellings takes no memory. */
export function memoized<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined && (value = compute(key)) !== undefined) known.set(key, value);
    return value;
  };
}

interface Spellings {
  name: string | undefined;
  readonly byNextPart: (part: string | number) => Spellings;
}

const newSpellings = (): Spellings => ({ name: undefined, byNextPart: memoized(newSpellings) });
const spellingsOf = memoized<TemplateStringsArray, Spellings>(newSpellings);

/**
 * A template tag that builds each name once, for parts that take only a few values. A string that has just been put
 * together is many times slower to look up than an interned one.
 */
export function spelt(template: TemplateStringsArray, ...parts: (string | number)[]): string {
  let spellings = spellingsOf(template);
  for (let index = 0; index < parts.length; index++) spellings = spellings.byNextPart(parts[index]);
  return (spellings.name ??= interned(String.raw(template, ...parts)));
}
