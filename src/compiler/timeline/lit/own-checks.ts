// Which of a test's CHECK lines are about one function.
import type { SourceFunction } from '../../driver/source.ts';
import { directivesIn, sectionsOf } from '../../syntax/checks/directives.ts';
import type { Directive } from '../../syntax/checks/directives.ts';
import { plainLines } from '../../syntax/paste/lines.ts';

/** Those under its label. With no labels, all of them if it is the only function, and otherwise those within it. */
export function checksOf(
  text: string,
  prefixes: readonly string[],
  entry: SourceFunction,
  functions: readonly SourceFunction[],
): Directive[] {
  const directives = directivesIn(plainLines(text), prefixes);
  const sections = sectionsOf(directives);
  const own = sections.filter(({ name }) => name === entry.name);
  if (own.length > 0) return own.flatMap((section) => section.directives);
  if (functions.length === 1) return directives;
  const end = functions[functions.indexOf(entry) + 1]?.span.line ?? Infinity;
  const unlabelled = sections.find(({ name }) => name === undefined)?.directives ?? [];
  return unlabelled.filter(({ span }) => entry.span.line < span.line && span.line < end);
}
