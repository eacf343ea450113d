// From text to verified functions, each with the GPU that it is for.
import type { Flags } from './command/flags.ts';
import { MachineFunction } from './mir/function.ts';
import type { IrFunction } from './mir/function-info.ts';
import type { Span } from './mir/instruction.ts';
import { translate } from './passes/translate/pass.ts';
import { TRANSLATOR } from './pipeline.ts';
import type { PassEntry } from './pipeline.ts';
import type { Diagnostic } from './syntax/diagnostics.ts';
import { readIr } from './syntax/ir/read.ts';
import { readMir } from './syntax/read.ts';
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

export interface SourceOptions extends Pick<Flags, 'cpu' | 'triple' | 'features' | 'language' | 'stopAfter'> {
  /** llc lets a function's "target-cpu" beat `-mcpu`. A GPU picked on the page beats both. */
  readonly ignoresTargetAttributes?: boolean;
}

export const DEFAULT_CPU = 'gfx900';

/** Throws `UnknownTarget` for a GPU, feature or triple that llc does not have. */
export function readSource(text: string, options: SourceOptions): Source {
  const triple = options.triple ?? /^[ \t]*target triple = "([^"\n]+)"/m.exec(text)?.[1] ?? 'amdgcn';
  const target = createSubtarget({ cpu: options.cpu, features: options.features, triple });
  const targetOf = ({ attributes }: IrFunction): Subtarget => {
    const cpu = attributes.get('target-cpu');
    const features = attributes.get('target-features');
    if (options.ignoresTargetAttributes || !(cpu || features)) return target;
    const allFeatures = [features, options.features].filter(Boolean).join(',');
    return createSubtarget({ cpu: cpu || options.cpu, features: allFeatures, triple });
  };
  const read = isLlvmIr(text) ? readIrSource(text, targetOf, options) : readMirSource(text, target, targetOf);
  return { ...read, triple, target };
}

type Functions = Pick<Source, 'module' | 'functions' | 'diagnostics'>;
type TargetOf = (info: IrFunction) => Subtarget;

function isLlvmIr(text: string): boolean {
  return /^[ \t]*define\s/m.test(text) && !/^(---|body:)/m.test(text);
}

function readMirSource(text: string, fileTarget: Subtarget, targetOf: TargetOf): Functions {
  const file = readMir(text, fileTarget);
  let { diagnostics } = file;
  const functions = file.functions.map(({ fn, ...rest }): SourceFunction => {
    if (!fn) return { ...rest, target: fileTarget };
    const target = targetOf(fn.ir);
    const findings = verifyFunction(fn, target);
    if (findings.length > 0) diagnostics = diagnostics.concat(findings);
    return { ...rest, target, fn: findings.some(isError) ? undefined : fn };
  });
  return { module: file.module, functions, diagnostics };
}

function readIrSource(text: string, targetOf: TargetOf, { stopAfter }: SourceOptions): Functions {
  const { functions: definitions, diagnostics } = readIr(text);
  const functions = definitions.map((definition): SourceFunction => {
    const { name, span, info, notModelled } = definition;
    const target = targetOf(info);
    if (notModelled || diagnostics.some(isError)) return { name, span, target, notModelled, isLlvmIr: true };
    const pass = translate(definition, stopAfter === TRANSLATOR);
    const translator: PassEntry = { pass, stage: 'translate', skipsRejected: false };
    return { name, span, target, translator, isLlvmIr: true, fn: new MachineFunction(name) };
  });
  return { module: text, functions, diagnostics };
}

export function isError(diagnostic: Diagnostic): boolean {
  return diagnostic.severity === 'error';
}
