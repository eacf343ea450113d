import { translationAdvice } from '../driver/advice.ts';
import { mirOf } from '../driver/code.ts';
import type { Code, Language } from '../driver/code.ts';
import { namesPasses, parseKnownFlags, UsageError } from '../driver/flags.ts';
import type { Flags } from '../driver/flags.ts';
import { requestedPasses } from '../driver/plan.ts';
import { RENAMED_PASS, usesRenamedPass } from '../driver/renamed-pass.ts';
import { findRunLines } from '../driver/run-lines.ts';
import { runPasses } from '../driver/run.ts';
import { DEFAULT_CPU, featureWarnings, isError, readSource } from '../driver/source.ts';
import type { Source, SourceFunction } from '../driver/source.ts';
import { suggestPass } from '../driver/stages.ts';
import type { IrDefinition } from '../ir/definition.ts';
import { functionsIn } from '../language/symbols.ts';
import type { MachineFunction } from '../mir/function.ts';
import { FatalError, NotModelled } from '../rewrite/failures.ts';
import type { PassFailure } from '../rewrite/failures.ts';
import type { CalleeVectors } from '../rewrite/pass.ts';
import { inModuleOrder, printExtract } from '../syntax/ir-extract.ts';
import { printInstruction, printMir } from '../syntax/mir/print.ts';
import { UnknownTarget, UnmodelledTarget } from '../target/subtarget.ts';
import { FileTimelines } from '../timeline/call-graph.ts';
import { Report } from './messages.ts';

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
    return compileFile(source, { flags, report, hooks, notes: new Set(), changedIr: [] });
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
  /** Those that have been said. */
  readonly notes: Set<string | undefined>;
  /** What passes have made of the functions of LLVM IR. */
  readonly changedIr: IrDefinition[];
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

  const { calleeVectors } = new FileTimelines(source, (code) =>
    requestedPasses(code, flags).filter((pass) => typeof pass !== 'string'),
  );
  const finished: MachineFunction[] = [];
  let declined = 0;
  for (const entry of inModuleOrder(source.functions, source.module)) {
    const outcome = compileFunction(entry, source, job, calleeVectors);
    if (outcome === 'error') return { stdout: '', stderr: report.text, status: 1 };
    if (outcome === 'declined') declined++;
    else if (outcome.language === 'mir') finished.push(outcome.fn);
  }
  const target = source.functions[0]?.target ?? source.target;
  const isWhole = declined === 0;
  const module = source.moduleWith(job.changedIr);
  // A definition that has lost its MIR would stop llc from carrying on.
  const print = isWhole ? printMir : printExtract;
  const endsInIr = isWhole && job.changedIr.length > 0;
  const stdout = finished.length > 0 ? print(finished, module, target) : endsInIr ? module! : '';
  return { stdout, stderr: report.text, status: isWhole ? 0 : 2 };
}

const FOREIGN_PASS_ADVICE =
  '. -run-pass=none reads the code as it is. To see what the pass does, run llc with it and open the output';

function compileFunction(
  entry: SourceFunction,
  source: Source,
  job: Job,
  calleeVectors: CalleeVectors,
): Code | 'declined' | 'error' {
  const { name, target } = entry;
  const decline = (what: string, language?: Language, span = entry.span): 'declined' => {
    const advice = language === 'ir' ? `. ${translationAdvice(source.triple, target)}` : '';
    job.report.add('not modelled', `in function '${name}', ${what}${advice}`, span);
    return 'declined';
  };
  let { code } = entry;
  if (!code) return decline(entry.notModelled ?? 'its text', source.language);

  for (const pass of requestedPasses(code, job.flags)) {
    if (typeof pass === 'string') return decline(`the pass '${pass}'${suggestPass(pass) || FOREIGN_PASS_ADVICE}`);
    const note = pass.note?.(code);
    if (note && !job.notes.has(note)) job.report.add('note', note);
    job.notes.add(note);
    const { output, rewrites, failure } = runPasses(code, [pass], target, {
      records: !!job.hooks.afterPass,
      calleeVectors,
    });
    code = output;
    job.hooks.afterPass?.(
      rewrites.map(({ rule }) => rule),
      failure,
    );
    if (failure instanceof NotModelled)
      return decline(
        `${failure.message} (${pass.name})${quote(failure)}`,
        pass.stage.reads,
        failure.instruction?.span ?? failure.span,
      );
    if (failure && reportRejection(failure, pass.name, entry, job) === 'error') return 'error';
    if (output.language === 'ir') job.changedIr.push(output.definition!);
    const fn = mirOf(output);
    const warning = fn && !failure && !fn.properties.failedISel && pass.warning?.(fn, target);
    if (warning) job.report.add('warning', `in function '${name}', ${warning}`, entry.span);
  }
  return code;
}

function reportRejection(
  failure: PassFailure,
  passName: string,
  entry: SourceFunction,
  { flags, report }: Job,
): 'done' | 'error' {
  const abort = failure instanceof FatalError ? 1 : (flags.abort ?? 1);
  if (abort === 0) return 'done';
  const message = `LLVM's ${passName} fails in function '${entry.name}'${quote(failure)}\n  ${failure.message}`;
  report.add(abort === 1 ? 'error' : 'warning', message, failure.instruction?.span ?? failure.span ?? entry.span);
  return abort === 1 ? 'error' : 'done';
}

function quote({ instruction }: PassFailure): string {
  return instruction && !instruction.isErased ? `: ${printInstruction(instruction)}` : '';
}
