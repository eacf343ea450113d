// The figures of every function of a source, for `mirscope report` and for programs.
import { isEntry } from '../analysis/entry.ts';
import type { Limit } from '../analysis/waves.ts';
import { SourceMemory } from '../driver/source-memory.ts';
import { hasMachineDump } from '../syntax/log/recognise.ts';
import logCode from '../timeline/logs.on-demand.ts';
import { lastReached } from '../timeline/timeline.ts';
import { journeyOf } from './compile.ts';
import type { Journey } from './journey.ts';
import { logIn, logJourney } from './log-journey.ts';
import type { PassFigures, PeakMove, Registers, SpillCounts } from './pass-figures.ts';
import type { CompileRequest, Diagnostic, PeakGroup } from './types.ts';

export interface ReportRequest extends Pick<
  CompileRequest,
  'source' | 'cpu' | 'features' | 'functionName' | 'vgprBudget'
> {
  /** Every kernel must reach this many waves per SIMD. */
  readonly minWaves?: number;
  /** No function may spill. */
  readonly forbidsSpills?: boolean;
}

export interface ReportStep extends Omit<PassFigures, 'waves' | 'assumptions'> {
  readonly waves?: number;
}

/** The registers of a peak that one source line, and perhaps one variable, accounts for. */
export interface PeakShare {
  /** Both are absent for values that have no line. */
  readonly file?: string;
  readonly line?: number;
  readonly variable?: string;
  readonly registers: number;
}

/** The figures are those of the last step. Any that it cannot give are undefined. */
export interface FunctionReport {
  readonly name: string;
  /** Undefined if the source names none, and is not for our own passes to compile. */
  readonly gpu: string | undefined;
  readonly isKernel: boolean;
  /** Who chose the registers. With `nobody` they are still virtual, and the figures are estimates from those that are live. */
  readonly allocator: 'compiler' | 'mirscope' | 'nobody';
  /** As llc's `TotalNumSgprs`, `NumVgprs`, `NumAgprs`, `Occupancy` and `ScratchSize`. */
  readonly sgprs?: number;
  readonly vgprs?: number;
  readonly agprs?: number;
  readonly waves?: number;
  readonly scratchBytes?: number;
  readonly maxWaves?: number;
  /** All that allows no more waves. */
  readonly limits: readonly Limit[];
  readonly spills?: SpillCounts;
  /** Why its way ended early, if it did. */
  readonly problem?: string;
  readonly assumptions: readonly string[];
  readonly moves: readonly PeakMove[];
  /** What holds the peak of live registers, the largest share first. Absent with no debug information. */
  readonly peakLines?: Readonly<Record<keyof Registers, readonly PeakShare[]>>;
  readonly steps: readonly ReportStep[];
}

export interface Report {
  readonly functions: readonly FunctionReport[];
  readonly diagnostics: readonly Diagnostic[];
  /** A sentence for each demand that a function does not meet, or that cannot be judged. */
  readonly failures: readonly string[];
  /** 0, or 1 for an error or a failure, or else 2 if a function was not modelled. */
  readonly status: 0 | 1 | 2;
}

/** It does not throw on bad input. */
export function report(request: ReportRequest): Report {
  const functions: FunctionReport[] = [];
  const diagnostics = new Map<string, Diagnostic>();
  for (const journey of journeysOf(request)) {
    const { assumptions = [] } = journey.timeline;
    for (const each of journey.reading.diagnostics)
      if (!assumptions.includes(each.message)) diagnostics.set(`${each.span.line} ${each.message}`, each);
    const { functionName } = journey.reading.settings;
    if (functionName !== undefined && functionName === (request.functionName ?? functionName))
      functions.push(functionReport(functionName, journey));
  }
  const hasError = [...diagnostics.values()].some(({ severity }) => severity === 'error');
  const failures = failuresOf(functions, request);
  if (functions.length === 0 && !hasError)
    failures.push(request.functionName ? `There is no function '${request.functionName}'.` : 'There is no function.');
  const problems = functions.flatMap(({ problem }) => problem ?? []);
  const isRejected = problems.some((problem) => !problem.startsWith(NOT_MODELLED));
  const status = hasError || isRejected || failures.length > 0 ? 1 : problems.length > 0 ? 2 : 0;
  return { functions, diagnostics: [...diagnostics.values()], failures, status };
}

/** One at a time, so that each can be let go. Here even a lone dump stands for what llc did, and no pass of ours runs on it. */
function* journeysOf(request: ReportRequest): Generator<Journey, void> {
  const { source, functionName } = request;
  const log = hasMachineDump(source) ? logCode().openLog(source) : logIn(request);
  const memory = new SourceMemory();
  const open = (name?: string): Journey =>
    log ? logJourney(log, { ...request, functionName: name }) : journeyOf({ ...request, functionName: name }, memory);
  const first = open(functionName);
  yield first;
  if (functionName !== undefined) return;
  const compiled = log?.functions.filter(({ isCompiled }) => isCompiled);
  for (const { name } of (compiled?.length ? compiled : first.reading.functions).slice(1)) yield open(name);
}

const NOT_MODELLED = 'Not modelled';

function functionReport(name: string, journey: Journey): FunctionReport {
  const { timeline, result } = journey;
  const { passes, moves } = journey.course();
  const { target, guessesGpu } = timeline;
  const last = passes.at(-1);
  const problem = problemOf(name, journey);
  // What stopped halfway has no final figures.
  const final = problem ? undefined : last;
  const registers = final?.allocated ?? final?.live;
  const waves = guessesGpu ? undefined : final?.waves;
  const code = last && lastReached(timeline).code();
  return {
    name,
    gpu: guessesGpu || !last ? undefined : target.name,
    isKernel: !!code && 'fn' in code && isEntry(code.fn),
    allocator: !final?.allocated ? 'nobody' : result.stages.at(-1)!.hasOurRegisters ? 'mirscope' : 'compiler',
    sgprs: waves?.counts.sgpr ?? registers?.sgprs,
    vgprs: registers?.vgprs,
    agprs: registers?.agprs,
    waves: waves?.waves,
    maxWaves: waves?.maxWaves,
    limits: waves?.limits ?? [],
    scratchBytes: final?.scratchBytes,
    spills: final?.spills,
    problem,
    assumptions: [...new Set([...(timeline.assumptions ?? []), ...passes.flatMap(({ assumptions }) => assumptions)])],
    moves,
    peakLines: final?.live && peakLinesOf(journey),
    steps: passes.map((step) => stepOf(step, guessesGpu)),
  };
}

function stepOf(figures: PassFigures, guessesGpu = false): ReportStep {
  const { stage, pass, passes, label, isIdle, instructions, live, allocated, spills, scratchBytes } = figures;
  const waves = guessesGpu ? undefined : figures.waves?.waves;
  return { stage, pass, passes, label, isIdle, instructions, live, allocated, waves, spills, scratchBytes };
}

function peakLinesOf(journey: Journey): FunctionReport['peakLines'] {
  const peak = journey.listing(lastReached(journey.timeline)).source?.peak;
  const sharesOf = (groups: readonly PeakGroup[]): PeakShare[] =>
    groups.map(({ line, variable, registers }) => ({ ...line, variable, registers }));
  return peak && { sgprs: sharesOf(peak.sgpr), vgprs: sharesOf(peak.vgpr), agprs: sharesOf(peak.agpr) };
}

function problemOf(name: string, { result: { stages, diagnostics } }: Journey): string | undefined {
  const last = stages.at(-1);
  if (!last) {
    const refusal = diagnostics.find(
      ({ functionName, message }) => functionName === name && message.startsWith(NOT_MODELLED),
    );
    return refusal?.message ?? 'It could not be read.';
  }
  const { outcome, label } = last;
  if (outcome.kind === 'done') return undefined;
  return `${outcome.kind === 'rejected' ? 'Stopped' : NOT_MODELLED} in ${label}: ${outcome.message}`;
}

function failuresOf(functions: readonly FunctionReport[], request: ReportRequest): string[] {
  const hasKernels = functions.some(({ isKernel }) => isKernel);
  return functions.flatMap((each) => {
    // A function that kernels call runs in their waves.
    const minWaves = each.isKernel || !hasKernels ? request.minWaves : undefined;
    const faults = [minWaves !== undefined && wavesFault(each, minWaves), request.forbidsSpills && spillFault(each)];
    return faults.flatMap((fault) => (fault ? `${each.name} ${fault}.` : []));
  });
}

/** Only a compiler's own registers can pass: an estimate that passed would hide what the demand is there to catch. */
function whyUnjudged({ allocator, problem }: FunctionReport): string | undefined {
  if (problem) return 'it was not compiled to its end';
  if (allocator === 'compiler') return undefined;
  return `its registers are ${allocator === 'nobody' ? 'still virtual' : "MIRscope's choice, and not llc's"}; give llc's whole log or its assembly`;
}

function wavesFault(each: FunctionReport, least: number): string | undefined {
  const { waves, assumptions } = each;
  const doubt = assumptions.find((assumption) => /waves are worked out|may be higher/.test(assumption));
  const reason = whyUnjudged(each) ?? (waves === undefined ? 'its GPU is not known' : undefined);
  if (reason) return `cannot be held to ${least} waves: ${reason}`;
  if (waves! < least) return `has ${waves} ${waves === 1 ? 'wave' : 'waves'} per SIMD, and needs ${least}`;
  return doubt && `cannot be held to ${least} waves. ${doubt.slice(0, -1)}`;
}

function spillFault(each: FunctionReport): string | undefined {
  // Spills that went to free AGPRs look like any other move in the final code.
  const step = each.steps.findLast(({ spills }) => spills && spills.spills + spills.reloads > 0);
  if (!step) return whyUnjudged(each) && `cannot be shown not to spill: ${whyUnjudged(each)}`;
  const where = step === each.steps.at(-1) ? '' : ` as late as ${step.pass}`;
  return `spills: it has ${step.spills!.spills} spills and ${step.spills!.reloads} reloads${where}`;
}
