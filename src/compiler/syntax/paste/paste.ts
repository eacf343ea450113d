// From what people paste to clean MIR or LLVM IR, with a way back to the positions in the paste.
import type { Span } from '../../mir/instruction.ts';
import type { Diagnostic } from '../diagnostics.ts';
import { sizeRefusal } from '../limits.ts';
import { matchesAny } from '../search.ts';
import type { CluedPattern } from '../search.ts';
import { describedRegions } from './check-lines.ts';
import { CleanFile } from './clean-file.ts';
import { isCode, withoutRemark } from './code.ts';
import { onlyResemblesMir } from './foreign.ts';
import { Notes, overwritten, plainLines, spanInPaste } from './lines.ts';
import type { Line } from './lines.ts';
import { LoggedTarget } from './logged-target.ts';
import type { TargetAttributes } from './logged-target.ts';
import { HEADER_KEY, IR_FUNCTION, findRegions } from './regions.ts';
import type { Region } from './regions.ts';
import { unwrap } from './wrappers.ts';

export interface Paste {
  /** `other` is text with no code of either language in it. */
  readonly language: 'mir' | 'ir' | 'other';
  readonly text: string;
  readonly notes: readonly Diagnostic[];
  /** The functions that came with no header. */
  readonly snippets: ReadonlySet<string>;
  /** Those of them that do not start at `bb.0`, and so are cut from something larger. */
  readonly excerpts?: ReadonlySet<string>;
  /** What LLVM IR that was set aside says of the target: its triple, and attributes by function. */
  readonly triple?: string;
  readonly attributes?: ReadonlyMap<string, TargetAttributes | undefined>;
  /** From a place in `text` to that in the paste. Absent when they are the same. */
  readonly locate?: (span: Span) => Span;
}

const UNTIDY_START = String.raw`^(?:(?![ #\n]|$|---(?: *\|)? *$|\.\.\. *$|${HEADER_KEY})| +(?:\.\.\.|\^|body *:|\/\/|\d+B\b))`;

/** What a file as llc reads it does not have. */
const UNTIDY: readonly CluedPattern[] = [
  [new RegExp(UNTIDY_START, 'm')],
  [/[^\t\n -~]/],
  [/<-/, '<-'],
  [/<=/, '<='],
  [/<<</, '<<<'],
  [/<0/, '<0'],
  [/ \/\//, '//'],
  [/Machine code for/],
];
const FAILURE = /^.{0,400}?\b(?:unable to (?:legalize|map) instruction|cannot select|instruction is not legal): /;
/** Comments and document markers go without saying. */
const UNREMARKABLE = /^ *(?:$|#|;|---$|\.\.\.$)/;

/** YAML formatters put the module's `|` on a line of its own. */
const SPLIT_MODULE_START = /^(\uFEFF?---)[ \t]*(\r?\n)[ \t]*\|[ \t]*$/m;

export function preparePaste(written: string): Paste {
  const pasted = written.replace(SPLIT_MODULE_START, '$1 |$2');
  // The reader refuses it.
  const isTooLong = sizeRefusal(pasted) !== undefined;
  if (isTooLong || (/^name:/m.test(pasted) && /^body: *\|/m.test(pasted) && !matchesAny(pasted, UNTIDY))) {
    return { language: 'mir', text: pasted, notes: [], snippets: new Set() };
  }
  const notes = new Notes();
  const pieces = unwrap(plainLines(pasted), notes);
  let regions = describedRegions(pieces.flat(), notes) ?? pieces.flatMap(findRegions);
  const hasWhole = regions.some(isWhole);
  const irPieces = hasWhole ? [] : pieces.filter((piece) => piece.some(({ text }) => IR_FUNCTION.test(text)));
  if (irPieces.length > 0) {
    const text = inPlace(irLines(irPieces, notes));
    return { language: 'ir', text, notes: notes.diagnostics, snippets: new Set() };
  }

  if (!hasWhole) {
    const lines = pieces.flat();
    if (onlyResemblesMir(lines.map(({ text }) => text).join('\n'))) return finish('other', lines, new Notes());
    if (!regions.some(({ kind }) => kind === 'code')) regions = [...failedInstructions(lines, notes), ...regions];
  }
  const file = new CleanFile(notes);
  const isRead = (region: Region): boolean => (hasWhole ? isWhole(region) : region.kind === 'code');
  for (const region of regions) {
    if (isRead(region)) file.add(region);
    else
      setAside(
        region.lines.filter(({ text }) => !FAILURE.test(text)),
        notes,
      );
  }
  const hasText = regions.some(({ lines }) => lines.some(({ text }) => !UNREMARKABLE.test(text)));
  if (file.lines.length === 0 && hasText) return finish('other', pieces.flat(), new Notes());
  const hasModule = regions.some(({ kind }) => kind === 'module');
  const logged = new LoggedTarget(hasModule ? [] : regions.flatMap((region) => (isRead(region) ? [] : region.lines)));
  const attributes = new Map([...file.writtenNames].map(([name, written]) => [name, logged.of(written)]));
  return {
    ...finish('mir', file.lines, notes),
    snippets: file.snippets,
    excerpts: file.excerpts,
    triple: logged.triple,
    attributes,
  };
}

function isWhole(region: Region): boolean {
  if (region.kind !== 'document') return region.kind !== 'code' && region.kind !== 'prose';
  return region.body.length > 0 || region.lines.some(({ text }) => /^name *:/.test(text));
}

/** The instruction in each of llc's reports of a failure, as code of its own. */
function failedInstructions(lines: readonly Line[], notes: Notes): Region[] {
  return lines.flatMap((line): Region[] => {
    if (!FAILURE.test(line.text)) return [];
    const instruction = overwritten(overwritten(line, FAILURE), / \(in function: [^()]*\)$/);
    if (!isCode(instruction)) return [];
    notes.add(line, "this is llc's report of a failure: its instruction is read");
    return [{ kind: 'code', lines: [instruction] }];
  });
}

function setAside(lines: readonly Line[], notes: Notes): void {
  const first = lines.find(({ text }) => !UNREMARKABLE.test(text));
  if (first) notes.add(first, 'the text around the code is set aside');
}

/** Prose before and after the IR goes. */
function irLines(pieces: readonly (readonly Line[])[], notes: Notes): Line[] {
  const isIr = ({ text }: Line): boolean =>
    /^ *(?:[;}@!%]|(?:define|declare|attributes|target|source_filename) |\$\S+ = comdat)/.test(text);
  return pieces.flatMap((lines) => {
    const start = lines.findIndex(isIr);
    const last = lines.findLastIndex(isIr);
    const isClosed = /\}|^(?:[;@!]|declare|attributes)/.test(lines[last].text);
    const end = isClosed ? last + 1 : lines.length;
    setAside([...lines.slice(0, start), ...lines.slice(end)], notes);
    return lines.slice(start, end).map((line) => (line.text.includes('<-') ? withoutRemark(line, notes) : line));
  });
}

/** Each line at its line and column in the paste, which LLVM IR allows because layout means nothing to it. */
function inPlace(lines: readonly Line[]): string {
  const texts = new Array<string>(lines.at(-1)!.number).fill('');
  for (const { text, number, shift = 0 } of lines) texts[number - 1] = ' '.repeat(shift) + text;
  return `${texts.join('\n')}\n`;
}

function finish(language: Paste['language'], lines: readonly Line[], notes: Notes): Paste {
  const locate = ({ line, column, endColumn }: Span): Span => {
    const origin = lines[line - 1] ?? lines.at(-1);
    return origin ? spanInPaste(origin, column, endColumn) : { line, column, endColumn };
  };
  const text = `${lines.map((line) => line.text).join('\n')}\n`;
  return { language, text, notes: notes.diagnostics, snippets: new Set(), locate };
}
