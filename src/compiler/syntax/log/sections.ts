// Cuts a log at its banners.
import { BANNER_START } from './recognise.ts';

export interface Banner {
  readonly moment: 'before' | 'after';
  /** `Greedy Register Allocator`. */
  readonly title: string;
  /** `greedy`, or the title where the banner gives no other name. */
  readonly pass: string;
  /** The functions that it names. Undefined if it names none, or the whole module. */
  readonly functions: readonly string[] | undefined;
  /** `-print-changed` left the dump out. */
  readonly isUnchanged: boolean;
}

export interface Section {
  readonly banner: Banner;
  /** From the end of the banner to the line of the next. */
  readonly text: string;
  /** The line of the banner, on which `text` starts. */
  readonly line: number;
  readonly end: number;
}

const BANNER =
  /\*\*\* IR Dump (?:At Start|(?:\d+-)?(Before|After) ([^\n]{1,20000}?)( omitted because no change| filtered out| \(invalidated\))?):? \*\*\*:?/y;
const NAMED_PASS = /^(.{1,200}?) \(([\w.-]+)\)(?: on (.*))?$/;
const CLASS_OF_PASS = /^(\S+(?:<.*>)?) on (.*)$/;

export function* sectionsOf(text: string): Generator<Section, void> {
  let open: { banner: Banner; start: number } | undefined;
  let [line, counted] = [1, 0];
  const close = (end: number): Section => {
    const { banner, start } = open!;
    line += countLines(text.slice(counted, start));
    counted = start;
    return { banner, text: text.slice(start, end), line, end };
  };
  for (let at = text.indexOf(BANNER_START); at >= 0; at = text.indexOf(BANNER_START, at + 1)) {
    BANNER.lastIndex = at;
    const found = BANNER.exec(text);
    if (!found) continue;
    const start = BANNER.lastIndex;
    if (open) yield close(/^[#;] $/.test(text.slice(at - 2, at)) ? at - 2 : at);
    open = { banner: bannerOf(found), start };
  }
  if (open) yield close(text.length);
}

export function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

function bannerOf([, moment, words, remark]: RegExpExecArray): Banner {
  if (!moment) return { moment: 'after', title: 'Start', pass: 'start', functions: undefined, isUnchanged: false };
  const [named, ofClass] = [NAMED_PASS.exec(words), CLASS_OF_PASS.exec(words)];
  const [title, pass, subject] = ofClass
    ? [ofClass[1], ofClass[1], ofClass[2]]
    : named
      ? named.slice(1)
      : [words, words, undefined];
  return {
    moment: moment === 'Before' ? 'before' : 'after',
    title: title!,
    pass: pass!,
    functions: functionsIn(subject),
    isUnchanged: remark === ' omitted because no change',
  };
}

function functionsIn(subject: string | undefined): string[] | undefined {
  if (subject === undefined || subject === '[module]') return undefined;
  return subject.startsWith('(') ? subject.slice(1, -1).split(', ') : [subject.replace(/^loop .* in function /, '')];
}
