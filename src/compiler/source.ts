// From text to verified functions, each with the GPU that it is for.
import type { Flags } from './command/flags.ts';
import { splitTriple } from './command/triples.ts';
import { MachineFunction } from './mir/function.ts';
import type { IrFunction } from './mir/function-info.ts';
import type { Span } from './mir/instruction.ts';
import { translate } from './passes/translate/pass.ts';
import { TRANSLATOR } from './pipeline.ts';
import type { PassEntry } from './pipeline.ts';
import { inferStageFlags } from './stage-flags.ts';
import { suggestionFor } from './syntax/diagnostics.ts';
import type { Diagnostic } from './syntax/diagnostics.ts';
import { readIr } from './syntax/ir/read.ts';
import { preparePaste } from './syntax/paste/paste.ts';
import type { Paste } from './syntax/paste/paste.ts';
import { readPastedMir } from './syntax/paste/read.ts';
import type { TargetOf } from './syntax/mir/read/function.ts';
import { overrule, retarget } from './target-attributes.ts';
import type { Picks } from './target-attributes.ts';
import { featureNames } from './target/features.ts';
import { createSubtarget } from './target/subtarget.ts';
import type { Subtarget } from './target/subtarget.ts';
import { verifyFunction } from './verify/verify.ts';

export interface SourceFunction {
  readonly name: string;
  readonly span: Span;
  readonly target: Subtarget;
  /** Absent after an error, or when not modelled. Empty for LLVM IR, until `translator` has run on it. */
  readonly fn?: MachineFunction;
  readonly isLlvmIr?: boolean;
  readonly translator?: PassEntry;
  readonly notModelled?: string;
}

export interface Source {
  /** The LLVM IR that goes at the head of the output. */
  readonly module: string | undefined;
  readonly triple: string;
  readonly target: Subtarget;
  readonly functions: readonly SourceFunction[];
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
export function readSource(text: string, options: SourceOptions): Source {
  const { picks = {} } = options;
  const paste = preparePaste(text);
  const moduleTriple = /^[ \t]*target triple = "([^"\n]+)"/m.exec(paste.text)?.[1];
  const { triple, cpu: tripleCpu } = splitTriple(options.triple ?? moduleTriple ?? paste.triple ?? 'amdgcn');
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
    paste.language === 'ir' ? readIrSource(paste, targetOf, options) : readMirSource(paste, target, targetOf, options);
  const module = moduleTriple
    ? read.module?.replace(`"${moduleTriple}"`, () => `"${splitTriple(moduleTriple).triple}"`)
    : read.module;
  return { ...read, module: module && retarget(module, picks), triple, target };
}

type Functions = Pick<Source, 'module' | 'functions' | 'diagnostics'>;

function readMirSource(paste: Paste, fileTarget: Subtarget, targetOf: TargetOf, flags: SourceOptions): Functions {
  const file = readPastedMir(paste, fileTarget, targetOf);
  const { diagnostics } = file;
  const functions = file.functions.map(({ fn, ...rest }): SourceFunction => {
    if (!fn) return { ...rest, target: targetOf(rest.name) };
    const target = targetOf(fn.name, fn.ir);
    if (target.notModelled && !flags.onlyReads) return { ...rest, target, notModelled: target.notModelled };
    diagnostics.push(...inferStageFlags(fn, paste.snippets.has(fn.name), flags));
    const findings = verifyFunction(fn, target);
    diagnostics.push(...findings);
    return { ...rest, target, fn: findings.some(isError) ? undefined : fn };
  });
  return { module: file.module, functions, diagnostics };
}

function readIrSource({ text, notes }: Paste, targetOf: TargetOf, { stopAfter }: SourceOptions): Functions {
  const { functions: definitions, diagnostics } = readIr(text);
  const functions = definitions.map((definition): SourceFunction => {
    const { name, span, info, notModelled } = definition;
    const target = targetOf(name, info);
    if (target.notModelled) return { name, span, target, notModelled: target.notModelled, isLlvmIr: true };
    if (notModelled || diagnostics.some(isError)) return { name, span, target, notModelled, isLlvmIr: true };
    const pass = translate(definition, stopAfter === TRANSLATOR);
    const translator: PassEntry = { pass, stage: 'translate', skipsRejected: false };
    return { name, span, target, translator, isLlvmIr: true, fn: new MachineFunction(name) };
  });
  return { module: text, functions, diagnostics: [...notes, ...diagnostics] };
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
