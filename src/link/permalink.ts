// The permalink: `#v=1&src=DATA&cpu=gfx900`. docs/user-guide.md lists its parameters.
import { STAGE_KEYS } from '../compiler/driver/stage-names.ts';
import type { BankSelector, CompileRequest, StageId } from '../compiler/views/types.ts';
import { type Arrangement, decodeArrangement, encodeArrangement } from './arrangement.ts';
import { LinkError, packText, unpackText } from './packed-text.ts';
import { formatSelection, oneOf, parseSelection, type Selection, stageKey, wholeNumber } from './selection.ts';

const VERSION = 1;

export const BANK_SELECTORS = ['classic', 'uniformity'] as const satisfies readonly BankSelector[];

/** How the source is compiled and what is on show. Whatever is left out follows from the source. */
export interface ViewOptions extends Omit<CompileRequest, 'source'> {
  readonly stage?: StageId;
  /** The pass of a log that stands on the left, in place of the one before `stage`. */
  readonly base?: StageId;
  /** How many of the stage's rewrites are done. */
  readonly step?: number;
  /** A second GPU, or a bank selector. */
  readonly compare?: string;
  readonly selection?: Selection;
}

export interface Permalink extends ViewOptions, Arrangement {
  readonly source: string;
  readonly embed?: boolean;
}

/** The part of the address after `#`. */
export function encodePermalink(link: Permalink): string {
  const parts = [
    `v=${VERSION}`,
    `src=${packText(link.source)}`,
    encodeStoredOptions(link),
    encodeArrangement(link),
    link.embed ? 'embed=1' : '',
  ];
  return parts.filter(Boolean).join('&');
}

/** Undefined for a fragment that is not a permalink. Throws `LinkError` for one that cannot be opened. */
export function decodePermalink(fragment: string): Permalink | undefined {
  const parameters = new URLSearchParams(fragment.replace(/^#/, ''));
  const [version, packed] = [parameters.get('v'), parameters.get('src')];
  if (version === null && packed === null) return undefined;
  const versionNumber = wholeNumber(version ?? undefined);
  if (!versionNumber) throw new LinkError('This link is damaged: its format version (v) is missing or unreadable.');
  if (versionNumber > VERSION) {
    throw new LinkError(
      `This link was made by a newer MIRscope (format ${versionNumber}; this one reads format ${VERSION}). Reload to get the latest version.`,
    );
  }
  if (packed === null) throw new LinkError('This link is damaged: its text (src) is missing.');
  const embed = parameters.get('embed') === '1';
  const source = unpackText(packed);
  const query = parameters.toString();
  return { source, ...decodeStoredOptions(query, source), ...decodeArrangement(query), ...(embed && { embed }) };
}

/** For links and drafts. They always say `opt`, which tells them from those that were stored before there was a switch. */
export function encodeStoredOptions(options: ViewOptions): string {
  return [encodeOptions(options), options.optimizes === undefined ? 'opt=auto' : ''].filter(Boolean).join('&');
}

export function decodeStoredOptions(query: string, source: string): ViewOptions {
  return {
    ...(!new URLSearchParams(query).has('opt') && { optimizes: optimizesUnlessSaid(source) }),
    ...decodeOptions(query),
  };
}

/** For what is stored without the switch: its steps and selections are those of LLVM IR combined, and MIR as it is. */
export function optimizesUnlessSaid(source: string): boolean {
  return /^[ \t]*define\b/m.test(source) && !/^(body:|[ \t]*bb\.\d+[.: ])/m.test(source);
}

export function encodeOptions(options: ViewOptions): string {
  const entries = Object.entries({
    cpu: options.cpu,
    features: options.features,
    fn: options.functionName,
    run: options.runLine,
    banks: options.banks,
    opt: options.optimizes === undefined ? undefined : Number(options.optimizes),
    from: options.from,
    stage: options.stage,
    base: options.base,
    step: options.step,
    compare: options.compare,
    sel: options.selection && formatSelection(options.selection),
  });
  const given = entries.flatMap(([key, value]) => (value === undefined ? [] : [[key, String(value)]]));
  return new URLSearchParams(given).toString();
}

/** Unknown keys and unreadable values are left out, so that the text still opens. */
export function decodeOptions(query: string): ViewOptions {
  const given: Partial<Record<string, string>> = Object.fromEntries(new URLSearchParams(query));
  const options: ViewOptions = {
    cpu: given.cpu || undefined,
    // A `+` written by hand reads as a space.
    features: given.features?.replace(/(^|,) (?=\w)/g, '$1+'),
    functionName: given.fn,
    runLine: wholeNumber(given.run),
    banks: oneOf(BANK_SELECTORS, given.banks),
    optimizes: given.opt === '1' ? true : given.opt === '0' ? false : undefined,
    from: oneOf(STAGE_KEYS, given.from),
    stage: stageKey(given.stage),
    base: stageKey(given.base),
    step: wholeNumber(given.step),
    compare: given.compare || undefined,
    selection: parseSelection(given.sel ?? ''),
  };
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}
