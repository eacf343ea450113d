import { allocationWarning } from '../analysis/figures.ts';
import { functionsIn } from '../language/symbols.ts';
import { dismantle } from '../mir/dismantle.ts';
import type { MachineFunction } from '../mir/function.ts';
import { findPass, runPass, suggestPass, TRANSLATOR } from '../pipeline.ts';
import { requestedPasses } from '../plan.ts';
import { FatalError, NotModelled } from '../rewrite/failures.ts';
import type { PassFailure } from '../rewrite/failures.ts';
import { Tracer } from '../rewrite/trace.ts';
import { DEFAULT_CPU, featureWarnings, isError, readSource } from '../source.ts';
import type { SourceFunction } from '../source.ts';
import { inModuleOrder, printExtract } from '../syntax/ir-extract.ts';
import { printInstruction, printMir } from '../syntax/mir/print.ts';
import { UnknownTarget, UnmodelledTarget } from '../target/subtarget.ts';
import { namesPasses, parseKnownFlags, UsageError } from './flags.ts';
import type { Flags } from './flags.ts';
import { Report, translationAdvice } from './messages.ts';
import { RENAMED_PASS, usesRenamedPass } from './renamed-pass.ts';
import { findRunLines } from './run-lines.ts';

export interface LlcResult {
  readonly stdout: string;
  readonly stderr: string;
  /** 0 when done, 1 for an error in the input, 2 when a function was not modelled. */
  readonly status: 0 | 1 | 2;
}

export interface LlcHooks {
  /** Called after each pass on each function, with the ids of the rules that fired and what stopped the pass. */
  afterPass?(rules: readonly string[], failure: Error | undefined): void;
}

/** Does what `llc` does with these flags and this input. If the flags name no pass, the first RUN line fills in. */
export function llc(args: readonly string[], source: string, hooks: LlcHooks = {}): LlcResult {
  let report = new Report('<stdin>', source);
  try {
    const flags = flagsFor(args, source);
    if (flags.input && flags.input !== '-') report = new Report(flags.input, source);
    return compileFile(source, { flags, report, hooks });
  } catch (error) {
    if (!(error instanceof UsageError || error instanceof UnknownTarget)) throw error;
    if (error instanceof UnmodelledTarget) {
      for (const { name } of functionsIn(source.split(/\r\n?|\n/)))
        report.add('not modelled', `in function '${name}'. ${error.message}`);
      return { stdout: '', stderr: report.text, status: 2 };
    }
    report.add('error', error.message);
    return { stdout: '', stderr: report.text, status: 1 };
  }
}

function flagsFor(args: readonly string[], source: string): Flags {
  const given = parseKnownFlags(args);
  if (namesPasses(given)) return given;
  const [runLine] = findRunLines(source);
  if (runLine?.problem) throw new UsageError(`in the RUN line at line ${runLine.line}, ${runLine.problem}`);
  return {
    ...(runLine?.flags ?? { fallbackCpu: DEFAULT_CPU }),
    ...given,
    input: given.input,
    unknown: runLine?.flags.unknown ?? [],
  };
}

interface Job {
  readonly flags: Flags;
  readonly report: Report;
  readonly hooks: LlcHooks;
}

function compileFile(text: string, job: Job): LlcResult {
  const { flags, report } = job;
  const source = readSource(text, { ...flags, onlyReads: flags.runPasses?.every((name) => name === 'none') });
  for (const flag of flags.unknown) report.add('warning', `the RUN line's flag '${flag}' is ignored`);
  for (const message of featureWarnings(source.target)) report.add('warning', message);
  if (usesRenamedPass(flags)) report.add('note', RENAMED_PASS);
  for (const { severity, message, span } of source.diagnostics) report.add(severity, message, span);
  if (source.diagnostics.some(isError)) return { stdout: '', stderr: report.text, status: 1 };
  if (source.functions.length === 0) report.add('warning', 'there is no function in the input');

  const finished: MachineFunction[] = [];
  for (const entry of inModuleOrder(source.functions, source.module)) {
    const outcome = compileFunction(entry, source.triple, job);
    if (outcome === 'error') return { stdout: '', stderr: report.text, status: 1 };
    if (outcome === 'done') finished.push(entry.fn!);
  }
  const target = source.functions[0]?.target ?? source.target;
  const isWhole = finished.length === source.functions.length;
  // A definition that has lost its MIR would stop llc from carrying on.
  const print = isWhole ? printMir : printExtract;
  const stdout = finished.length > 0 ? print(finished, source.module, target) : '';
  finished.forEach(dismantle);
  return { stdout, stderr: report.text, status: isWhole ? 0 : 2 };
}

const FOREIGN_PASS_ADVICE =
  '. -run-pass=none reads the code as it is. To see what the pass does, run llc with it and open the output';

type Outcome = 'done' | 'declined' | 'error';

function compileFunction(entry: SourceFunction, triple: string, job: Job): Outcome {
  const { name, fn, target, translator } = entry;
  const decline = (what: string, span = entry.span): Outcome => {
    const advice = entry.isLlvmIr && !fn?.blocks.length ? `. ${translationAdvice(triple, target)}` : '';
    job.report.add('not modelled', `in function '${name}', ${what}${advice}`, span);
    return 'declined';
  };
  if (!fn) return decline(entry.notModelled ?? 'its text');

  const names = requestedPasses(job.flags, entry);
  if (translator && names[0] !== TRANSLATOR) names.unshift(TRANSLATOR);
  for (const passName of names) {
    const pass = passName === TRANSLATOR ? translator : findPass(passName);
    if (!pass) return decline(`the pass '${passName}'${suggestPass(passName) || FOREIGN_PASS_ADVICE}`);
    const tracer = new Tracer(fn, { records: job.hooks.afterPass !== undefined });
    const failure = runPass(pass, { fn, target, tracer });
    job.hooks.afterPass?.(
      tracer.rewrites.map(({ rule }) => rule),
      failure,
    );
    if (failure instanceof NotModelled) {
      if (pass === translator) fn.blocks = [];
      return decline(`${failure.message} (${passName})${quote(failure)}`, failure.instruction?.span);
    }
    if (failure && reportRejection(failure, passName, entry, job) === 'error') return 'error';
    const overrun = passName === 'allocate' && !failure && !fn.properties.failedISel && allocationWarning(fn, target);
    if (overrun) job.report.add('warning', `in function '${name}', ${overrun}`, entry.span);
  }
  return 'done';
}

function reportRejection(
  failure: PassFailure,
  passName: string,
  entry: SourceFunction,
  { flags, report }: Job,
): Outcome {
  const abort = failure instanceof FatalError ? 1 : (flags.abort ?? 1);
  if (abort === 0) return 'done';
  const message = `LLVM's ${passName} fails in function '${entry.name}'${quote(failure)}\n  ${failure.message}`;
  report.add(abort === 1 ? 'error' : 'warning', message, failure.instruction?.span ?? entry.span);
  return abort === 1 ? 'error' : 'done';
}

function quote({ instruction }: PassFailure): string {
  return instruction && !instruction.isErased ? `: ${printInstruction(instruction)}` : '';
}
