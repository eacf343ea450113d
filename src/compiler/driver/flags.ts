// llc's command line, as far as it bears on what we model.
import { DENORMAL_MODES } from '../target/switches.ts';
import type { Switches } from '../target/switches.ts';

export interface Flags extends Switches {
  readonly cpu?: string;
  /** The GPU to use when neither `cpu` nor the triple gives one. */
  readonly fallbackCpu?: string;
  readonly triple?: string;
  readonly features?: string;
  readonly language?: 'mir' | 'ir';
  readonly runPasses?: readonly string[];
  readonly startBefore?: string;
  readonly startAfter?: string;
  readonly stopBefore?: string;
  readonly stopAfter?: string;
  /** `-global-isel-abort`: 0 marks a rejected function, 1 stops with an error, 2 marks it and warns. */
  readonly abort?: number;
  readonly usesNewBankSelect?: boolean;
  readonly optimizationLevel?: number;
  readonly input?: string;
  readonly output?: string;
  /** Flags that may change llc's answer in ways that we do not follow. */
  readonly unknown: readonly string[];
}

export class UsageError extends Error {}

type Reader = (value: string, flags: Flags) => Partial<Flags>;

/** What `-passes` calls a pass, where `-run-pass` calls it something else. */
const NEWER_PASS_NAMES = new Map([
  ['post-ra-pseudos', 'postrapseudos'],
  ['reg-bank-select', 'regbankselect'],
  ['amdgpu-reg-bank-select', 'amdgpu-regbankselect'],
  ['amdgpu-reg-bank-legalize', 'amdgpu-regbanklegalize'],
]);
const passesIn = (names: string): string[] => names.split(',').map((name) => NEWER_PASS_NAMES.get(name) ?? name);

const VALUE_FLAGS = new Map<string, Reader>([
  ['mcpu', (cpu) => ({ cpu })],
  ['mtriple', (triple) => ({ triple })],
  ['march', (architecture, { triple }) => ({ triple: triple ?? architecture })],
  ['mattr', (more, { features }) => ({ features: features ? `${features},${more}` : more })],
  ['x', (language) => ({ language: oneOf('x', language, ['mir', 'ir'] as const) })],
  ['run-pass', (names, { runPasses = [] }) => ({ runPasses: [...runPasses, ...passesIn(names)] })],
  ['passes', (names) => ({ runPasses: passesIn(names) })],
  ['start-before', (startBefore) => ({ startBefore })],
  ['start-after', (startAfter) => ({ startAfter })],
  ['stop-before', (stopBefore) => ({ stopBefore })],
  ['stop-after', (stopAfter) => ({ stopAfter })],
  ['global-isel-abort', (mode) => ({ abort: Number(oneOf('global-isel-abort', mode, ['0', '1', '2'])) })],
  [
    'amdhsa-code-object-version',
    (version) => ({ codeObjectVersion: wholeNumber('amdhsa-code-object-version', version) }),
  ],
  ['denormal-fp-math', (mode) => ({ denormalMode: oneOf('denormal-fp-math', mode, DENORMAL_MODES) })],
  ['denormal-fp-math-f32', (mode) => ({ denormalModeF32: oneOf('denormal-fp-math-f32', mode, DENORMAL_MODES) })],
  ['vgpr-budget', (count) => ({ vgprBudget: registerCount('vgpr-budget', count) })],
  ['o', (output) => ({ output })],
]);

/** On when bare. A value can come only after `=`. */
const BOOLEAN_FLAGS = new Map<string, (isOn: boolean) => Partial<Flags>>([
  ['new-reg-bank-select', (usesNewBankSelect) => ({ usesNewBankSelect })],
  ['amdgpu-global-isel-new-legality', (usesNewLegality) => ({ usesNewLegality })],
]);
const TRUE_WORDS = ['1', 'true', 'True', 'TRUE'];
const FALSE_WORDS = ['0', 'false', 'False', 'FALSE'];

/** Options of passes that come after selection and that we never run. */
const LATER_PASS_OPTIONS = `enable-delay-alu enable-vopd sdwa-peephole dpp-combine dce-in-ra early-ifcvt mode-register
  opt-exec-mask-pre-ra opt-vgpr-liverange enable-merge-m0 enable-pre-ra-optimizations enable-rewrite-partial-reg-uses
  reassign-regs set-wave-priority waitcnt-forcezero waitcnt-load-forcezero disable-loop-alignment`.split(/\s+/);

/** Flags that do not change the code that comes out of the passes that we model. */
const HARMLESS = [
  /^global-isel(=1|=true)?$/,
  /^(verify-(machineinstrs|each|coalescing|regalloc|misched)|disable-gisel-legality-check|simplify-mir)(=\w+)?$/,
  /^(debug|(debug-only|debug-pass|pass-remarks[\w-]*|filter-print-funcs)=.*|print-(before|after|changed).*)$/,
  new RegExp(`^amdgpu-(${LATER_PASS_OPTIONS.join('|')})(=\\w+)?$`),
];

function oneOf<Value extends string>(flag: string, value: string, allowed: readonly Value[]): Value {
  if (allowed.includes(value as Value)) return value as Value;
  throw new UsageError(`-${flag} takes ${allowed.join(' or ')}, not '${value}'`);
}

function wholeNumber(flag: string, value: string): number {
  if (/^(0|[1-9]\d{0,5})$/.test(value)) return Number(value);
  throw new UsageError(`-${flag} takes a number, not '${value}'`);
}

function registerCount(flag: string, value: string): number {
  const count = wholeNumber(flag, value);
  if (count > 0) return count;
  throw new UsageError(`-${flag} takes a number of registers from 1 up, not '${value}'`);
}

function isOn(flag: string, value: string | undefined): boolean {
  if (!value || TRUE_WORDS.includes(value)) return true;
  if (FALSE_WORDS.includes(value)) return false;
  throw new UsageError(`-${flag} takes 0 or 1, not '${value}'`);
}

/** Like llc, takes one dash or two, and a value after `=` or as the next word. */
export function parseFlags(args: readonly string[]): Flags {
  let flags: Flags = { unknown: [] };
  for (let index = 0; index < args.length; index++) {
    const word = args[index];
    const [, spelling, name, attached] = /^--?(([^=]+)(?:=(.*))?)$/s.exec(word) ?? [];
    const read = VALUE_FLAGS.get(name);
    if (!name) {
      if (flags.input !== undefined) throw new UsageError(`there are two input files: '${flags.input}' and '${word}'`);
      flags = { ...flags, input: word };
    } else if (read) {
      const value = attached ?? args[++index];
      if (value === undefined) throw new UsageError(`-${name} needs a value`);
      flags = { ...flags, ...read(value, flags) };
    } else if (BOOLEAN_FLAGS.has(name)) {
      flags = { ...flags, ...BOOLEAN_FLAGS.get(name)!(isOn(name, attached)) };
    } else if (/^regbankselect-(fast|greedy)$/.test(spelling)) {
      flags = { ...flags, selectsBanksGreedily: spelling === 'regbankselect-greedy' };
    } else if (/^O=?[0-3]$/.test(spelling)) {
      flags = { ...flags, optimizationLevel: Number(spelling.at(-1)) };
    } else if (!HARMLESS.some((pattern) => pattern.test(spelling))) {
      flags = { ...flags, unknown: [...flags.unknown, word] };
    }
  }
  return flags;
}

/** For flags that the user gave, where one that we do not follow is an error. */
export function parseKnownFlags(args: readonly string[]): Flags {
  const flags = parseFlags(args);
  if (flags.unknown.length > 0) throw new UsageError(`the flag '${flags.unknown[0]}' is not one that MIRscope follows`);
  return flags;
}

export function namesPasses({ runPasses, startBefore, startAfter, stopBefore, stopAfter }: Flags): boolean {
  return (runPasses ?? startBefore ?? startAfter ?? stopBefore ?? stopAfter) !== undefined;
}
