// From text to verified functions, each with the GPU that it is for.
import type { IrDefinition } from '../ir/definition.ts';
import type { IrFunction } from '../mir/function-info.ts';
import type { Span } from '../mir/instruction.ts';
import { suggestionFor } from '../syntax/diagnostics.ts';
import type { Diagnostic } from '../syntax/diagnostics.ts';
import type { TargetOf } from '../syntax/mir/read/function.ts';
import { preparePaste } from '../syntax/paste/paste.ts';
import type { Paste } from '../syntax/paste/paste.ts';
import { readPastedMir } from '../syntax/paste/read.ts';
import { untranslatedModule } from '../syntax/paste/untranslated.ts';
import { featureNames } from '../target/features.ts';
import { createSubtarget } from '../target/subtarget.ts';
import type { Subtarget } from '../target/subtarget.ts';
import { verifyFunction } from '../verify/verify.ts';
import type { Code, Language } from './code.ts';
import type { Flags } from './flags.ts';
import irCode from './ir.on-demand.ts';
import type { Readings, SourceMemory } from './source-memory.ts';
import { inferStageFlags } from './stage-flags.ts';
import { overrule, retarget } from './target-attributes.ts';
import type { Picks } from './target-attributes.ts';
import { splitTriple } from './triples.ts';

export interface SourceFunction {
  readonly name: string;
  readonly span: Span;
  readonly target: Subtarget;
  /** Absent after an error, or when not modelled. */
  readonly code?: Code;
  readonly notModelled?: string;
}

export interface Source {
  readonly language: Language;
  /** The LLVM IR that goes at the head of the output. */
  readonly module: string | undefined;
  /** The same, with these changed functions in it. Only LLVM IR has any. */
  moduleWith(changed: readonly IrDefinition[]): string | undefined;
  readonly triple: string;
  readonly target: Subtarget;
  readonly functions: readonly SourceFunction[];
  readonly diagnostics: readonly Diagnostic[];
}

/** A function that has been read, with what was then found in it. */
export interface CheckedFunction {
  readonly entry: SourceFunction;
  readonly diagnostics: readonly Diagnostic[];
}

export interface SourceOptions extends Flags {
  /** Those of `cpu` and `features` that the user picked, which beat a function's attributes too. */
  readonly picks?: Picks;
  /** No pass will run and no figure be given, so features that we do not follow do no harm. */
  readonly onlyReads?: boolean;
}

export const DEFAULT_CPU = 'gfx900';

/** Throws `UnknownTarget` for a GPU, feature or triple that llc does not have. */
export function readSource(text: string, options: SourceOptions, memory?: SourceMemory): Source {
  const { picks = {} } = options;
  const mayTranslate = options.runPasses?.includes('irtranslator') ?? true;
  const paste = (mayTranslate && untranslatedModule(text)) || preparePaste(text);
  const moduleTriple = /^[ \t]*target triple = "([^"\n]+)"/m.exec(paste.text)?.[1];
  const { triple, cpu: tripleCpu } = splitTriple(options.triple ?? moduleTriple ?? paste.triple ?? 'amdgcn');
  const readings = memory?.under({ ...options, triple, tripleCpu });
  if (readings?.last?.text === text) return readings.last.source;
  const fileCpu = options.cpu ?? tripleCpu ?? options.fallbackCpu;
  const target = createSubtarget({ ...options, cpu: fileCpu, triple });
  const targetOf = (name: string, ir?: IrFunction): Subtarget => {
    const { cpu, features } = overrule(
      paste.attributes?.get(name) ?? {
        cpu: ir?.attributes.get('target-cpu'),
        features: ir?.attributes.get('target-features'),
      },
      picks,
    );
    if (!(cpu || features)) return target;
    const allFeatures = [features, options.features].filter(Boolean).join(',');
    return createSubtarget({ ...options, cpu: cpu || fileCpu, features: allFeatures, triple });
  };
  const read =
    paste.language === 'ir' ? readIrSource(paste, targetOf) : readMirSource(paste, target, targetOf, options, readings);
  const forTarget = (module: string): string =>
    retarget(
      moduleTriple ? module.replace(`"${moduleTriple}"`, () => `"${splitTriple(moduleTriple).triple}"`) : module,
      picks,
    );
  const module = read.module && forTarget(read.module);
  const moduleWith: Source['moduleWith'] = (changed) =>
    changed.length > 0 ? forTarget(irCode().printModuleWith(changed)) : module;
  const source = { ...read, module, moduleWith, triple, target };
  if (readings) readings.last = { text, source };
  return source;
}

type Functions = Pick<Source, 'language' | 'module' | 'functions' | 'diagnostics'>;

function readMirSource(
  paste: Paste,
  fileTarget: Subtarget,
  targetOf: TargetOf,
  flags: SourceOptions,
  readings?: Readings,
): Functions {
  const file = readPastedMir(paste, fileTarget, targetOf, readings?.recall);
  const checked = file.functions.map(({ fn, ...rest }): CheckedFunction => {
    if (!fn) return { entry: { ...rest, target: targetOf(rest.name) }, diagnostics: [] };
    const known = readings?.checked.get(fn);
    if (known) return known;
    const target = targetOf(fn.name, fn.ir);
    if (target.notModelled && !flags.onlyReads)
      return { entry: { ...rest, target, notModelled: target.notModelled }, diagnostics: [] };
    const diagnostics = [...inferStageFlags(fn, paste.snippets.has(fn.name), flags), ...verifyFunction(fn, target)];
    const code: Code | undefined = diagnostics.some(isError) ? undefined : { language: 'mir', fn };
    const result = { entry: { ...rest, target, code }, diagnostics };
    readings?.checked.set(fn, result);
    return result;
  });
  return {
    language: 'mir',
    module: file.module,
    functions: checked.map(({ entry }) => entry),
    diagnostics: [...file.diagnostics, ...checked.flatMap(({ diagnostics }) => diagnostics)],
  };
}

function readIrSource({ text, notes }: Paste, targetOf: TargetOf): Functions {
  const { module, functions: read, diagnostics } = irCode().readIrFunctions(text);
  const functions = read.map(({ name, span, facts, code }): SourceFunction => {
    const target = targetOf(name, facts);
    return target.notModelled ? { name, span, target, notModelled: target.notModelled } : { name, span, target, code };
  });
  return { language: 'ir', module, functions, diagnostics: [...notes, ...diagnostics] };
}

/** llc, too, warns of these and carries on. */
export function featureWarnings({ unknownFeatures }: Subtarget): string[] {
  return unknownFeatures.map(
    (name) => `the feature '${name}' is unknown, and is ignored${suggestionFor(name, featureNames())}`,
  );
}

export function isError(diagnostic: Diagnostic): boolean {
  return diagnostic.severity === 'error';
}
