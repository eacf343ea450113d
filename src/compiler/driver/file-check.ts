// The call of FileCheck at the end of a RUN line.

export interface FileCheckCall {
  readonly prefixes: readonly string[];
  /** Why its lines cannot be held against our output, if they cannot: a noun phrase. */
  readonly unsupported?: string;
}

const HARMLESS = /^(?:%s|--?(?:enable-var-scope|allow-unused-prefixes|dump-input[\w-]*|vv?)(?:=.*)?)$/;

/** `words` are those of the whole command. Undefined unless llc's output goes to FileCheck. */
export function fileCheckIn(words: readonly string[]): FileCheckCall | undefined {
  const start = words.findIndex((word, index) => /(?:^|\/)FileCheck(?:-\d+)?$/.test(word) && words[index - 1] === '|');
  if (start < 0) return undefined;
  const prefixes: string[] = [];
  let unsupported: string | undefined;
  if (words.indexOf('|') < start - 1) unsupported = 'another command between llc and FileCheck';
  if (words.includes('2>&1') || words[0] === 'not') unsupported = "a check of llc's messages";
  for (let index = start + 1; index < words.length; index++) {
    const word = words[index].replace(/['"]/g, '');
    const [flag, value] = /^--?check-prefix(?:es)?(?:=(.*))?$/.exec(word) ?? [];
    if (flag) prefixes.push(...(value ?? words[++index] ?? '').split(',').filter((prefix) => /^[\w-]+$/.test(prefix)));
    else if (!HARMLESS.test(word)) unsupported ??= `FileCheck's ${word.split('=')[0]}`;
  }
  return { prefixes: prefixes.length > 0 ? prefixes : ['CHECK'], unsupported };
}
