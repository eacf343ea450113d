// CHECK lines that were pasted without the test's own code.
import { describedLines, undefinedNumbers } from '../checks/described-code.ts';
import type { DescribedLine } from '../checks/described-code.ts';
import { directivesIn, sectionsOf } from '../checks/directives.ts';
import type { Directive, Section } from '../checks/directives.ts';
import { isCode } from './code.ts';
import { withoutPrefix } from './lines.ts';
import type { Line, Notes } from './lines.ts';
import type { Region } from './regions.ts';

/** What grep, or a viewer of code, puts before a line. */
const LINE_NUMBER = /^ *(?:\S{0,200}\.\w{1,8}[:-])?(?:\d+[:-]?)?/;
const STRUCTURE = /^ *(?:bb\.\d|liveins:|successors:|\})/;
const MAY_HAVE_CHECKS = /[A-Z\d](?:-(?:NEXT|LABEL|DAG|SAME))?: /;
const OWN_CODE = /^ *(?:name *:|define )|Machine code for/;

/** A function for each label. Undefined unless the lines have CHECK lines of MIR, and no code of their own. */
export function describedRegions(pasted: readonly Line[], notes: Notes): Region[] | undefined {
  if (!pasted.some(({ text }) => MAY_HAVE_CHECKS.test(text))) return undefined;
  const lines = pasted.map((line) => withoutPrefix(line, LINE_NUMBER.exec(line.text)![0].length));
  const directives = directivesIn(lines);
  const checks = new Set(directives.map(({ origin }) => origin));
  const isOwn = (line: Line): boolean => OWN_CODE.test(line.text) || (isCode(line) && !STRUCTURE.test(line.text));
  if (lines.some((line) => !checks.has(line) && isOwn(line))) return undefined;

  const sections = sectionsOf(directives).flatMap(byPrefix);
  const regions = sections.flatMap(({ name, directives: own }): Region[] => {
    const code = withPhiClasses(describedLines(own));
    const vague = code.find(({ isVague }) => isVague);
    if (vague) notes.add(vague, 'a pattern here does not say what it stands for: spell it out');
    if (code.every(({ text }) => STRUCTURE.test(text))) return [];
    notes.add(code[0], 'these are CHECK lines: the code that they describe is read');
    const isShared = sections.some((other) => other.name === name && other.directives !== own);
    return [
      { kind: 'described', lines: code, name: `${name ?? 'snippet'}${isShared ? `.${own.at(-1)!.prefix}` : ''}` },
    ];
  });
  return regions.length > 0 ? regions : undefined;
}

/** A stand-in needs a class or a bank, and an operand of a phi can have that of its result. */
function withPhiClasses(lines: readonly DescribedLine[]): DescribedLine[] {
  const loose = new Set(undefinedNumbers(lines));
  return lines.map((line) => {
    const kind = /^%\w+(:\w+)\S* = (?:G_)?PHI /.exec(line.text)?.[1];
    return kind
      ? { ...line, text: line.text.replace(/%\d+\b(?![:.])/g, (name) => (loose.delete(name) ? name + kind : name)) }
      : line;
  });
}

/** Where a label's prefix is mixed with others, it is common to them, and each of those is one version of the code. */
function byPrefix({ name, directives }: Section): Section[] {
  const [common, ...others] = new Set(directives.map(({ prefix }) => prefix));
  const under = (...prefixes: string[]): Directive[] => directives.filter(({ prefix }) => prefixes.includes(prefix));
  if (name === undefined) return [common, ...others].map((prefix) => ({ name, directives: under(prefix) }));
  return (others.length > 0 ? others : [common]).map((prefix) => ({
    name,
    directives: under(common, prefix).map((directive) => ({ ...directive, prefix })),
  }));
}
