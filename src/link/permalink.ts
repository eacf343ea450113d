// The permalink: `#v=1&src=DATA&cpu=gfx900`. docs/links.md lists its parameters.
import { STAGE_KEYS } from '../compiler/driver/stage-names.ts';
import type { BankSelector, CompileRequest, StageId } from '../compiler/views/types.ts';
import { type Arrangement, decodeArrangement, encodeArrangement } from './arrangement.ts';
import { LinkError, packText, unpackText } from './packed-text.ts';
import { formatSelection, oneOf, parseSelection, type Selection, stageKey, wholeNumber } from './selection.ts';

const VERSION = 1;

/** The first release translated only shaders of one block, with a few kinds of instruction. */
const SHADER = /^[^@]*\bamdgpu_[cpvghle]s\b/;
const LATER_INSTRUCTION =
  /(?:^|\s)(?:br|switch)\s|=\s+(?!(?:\w*tail\s+)?call\b|f(?:add|sub|mul|pext|ptrunc)\b|bitcast\b|extract|insertelement\b)[a-z]/;

const SWITCH_VALUES = [
  ['1', true],
  ['0', false],
  ['early', 'early'],
] as const;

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
  /** `stage`, `step` and `selection` are as the first release numbered LLVM IR, until the worker has migrated them. */
  readonly hasFirstNumbers?: boolean;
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

/** The address of an example stays short, unless it has numbers that could be taken for the first release's. */
export function encodeExampleOptions(options: ViewOptions): string {
  return hasNumbers(options) ? encodeStoredOptions(options) : encodeOptions(options);
}

export function decodeExampleOptions(query: string, source: string | undefined): ViewOptions {
  const options = decodeOptions(query);
  return source !== undefined && hasNumbers(options) ? decodeStoredOptions(query, source) : options;
}

const hasNumbers = ({ step, selection }: ViewOptions): boolean => step !== undefined || selection !== undefined;

export function decodeStoredOptions(query: string, source: string): ViewOptions {
  if (new URLSearchParams(query).has('opt')) return decodeOptions(query);
  const optimizes = optimizesUnlessSaid(source);
  return { optimizes, ...(optimizes === 'early' && { hasFirstNumbers: true }), ...decodeOptions(query) };
}

/** For what is stored without the switch: the passes that the first release ran on it, or all for IR that it declined. */
export function optimizesUnlessSaid(source: string): NonNullable<ViewOptions['optimizes']> {
  const isIr = /^[ \t]*define\b/m.test(source) && !/^(body: *\||[ \t]*bb\.\d+[.: ])/m.test(source);
  if (!isIr) return false;
  const functions = source.replace(/;.*/g, '').split(/^[ \t]*define\b/m);
  return functions.slice(1).some(wasTranslatedAtFirst) ? 'early' : true;
}

function wasTranslatedAtFirst(definition: string): boolean {
  const [body] = definition.split(/^[ \t]*\}/m, 1);
  return SHADER.test(body) && !LATER_INSTRUCTION.test(body);
}

export function encodeOptions(options: ViewOptions): string {
  const entries = Object.entries({
    cpu: options.cpu,
    features: options.features,
    fn: options.functionName,
    run: options.runLine,
    banks: options.banks,
    opt: options.hasFirstNumbers ? undefined : SWITCH_VALUES.find(([, value]) => value === options.optimizes)?.[0],
    vgprs: options.vgprBudget,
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
    optimizes: SWITCH_VALUES.find(([word]) => word === given.opt)?.[1],
    vgprBudget: wholeNumber(given.vgprs) || undefined,
    from: oneOf(STAGE_KEYS, given.from),
    stage: stageKey(given.stage),
    base: stageKey(given.base),
    step: wholeNumber(given.step),
    compare: given.compare || undefined,
    selection: parseSelection(given.sel ?? ''),
  };
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}
