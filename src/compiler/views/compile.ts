import { findRunLines } from '../command/run-lines.ts';
import type { RunLine } from '../command/run-lines.ts';
import { translationAdvice } from '../command/messages.ts';
import { suggestPass, TRANSLATOR } from '../pipeline.ts';
import { bankSelectorOf } from '../plan.ts';
import { DEFAULT_CPU, featureWarnings, readSource } from '../source.ts';
import type { Source, SourceFunction } from '../source.ts';
import { UnknownTarget } from '../target/subtarget.ts';
import { exportsOf } from './exports/stage-exports.ts';
import { Journey } from './journey.ts';
import { routeOf, runLineView, runLineWarning } from './settings.ts';
import { StageRuns } from './stage-runs.ts';
import { runStages } from './stages.ts';
import type { Compilation, CompileRequest, CompileResult, Diagnostic } from './types.ts';

const NO_RUN_LINE: RunLine = { line: 1, args: [], flags: { fallbackCpu: DEFAULT_CPU, unknown: [] } };

/** Compiles one function of the source through every stage that applies to it. It does not throw on bad input. */
export function compile(request: CompileRequest): Compilation {
  const runLines = findRunLines(request.source);
  const runLineIndex = runLines[request.runLine ?? 0] ? (request.runLine ?? 0) : runLines[0] && 0;
  const runLine = runLines[runLineIndex] ?? NO_RUN_LINE;
  const { flags } = runLine;
  const banks = request.banks ?? bankSelectorOf(flags);
  const source = readRequested(request, runLine);
  const entry = source.functions.find(({ name }) => name === request.functionName) ?? source.functions[0];
  const target = entry?.target ?? source.target;

  const route = entry?.fn && routeOf(entry, flags, banks, request.from);
  const stages = route ? runStages(entry.fn!, route.passes, target) : [];
  const origin = { source, entry, target, text: request.source };
  const journey = new Journey(stages, origin);
  const summaries = journey.summaries();
  const stop = summaries.find(({ outcome }) => outcome.kind !== 'done');
  const focus = summaries.find(({ id }) => id === route?.focus);
  const result: CompileResult = {
    settings: {
      cpu: target.name,
      features: target.features,
      triple: source.triple,
      waveSize: target.waveSize,
      functionName: entry?.name,
      runLine: runLineIndex,
      banks,
      from: stages[1]?.id,
    },
    diagnostics: [
      ...runLineDiagnostics(runLine, route?.missing ?? [], source),
      ...source.diagnostics,
      ...refusals(source),
    ],
    runLines: runLines.map(runLineView),
    functions: source.functions.map(({ name, span }) => ({ name, line: span.line })),
    stages: summaries,
    suggestedStage: (focus ?? stop ?? summaries.find(({ stepCount }) => stepCount > 0) ?? summaries[0])?.id,
  };
  const exports = exportsOf(stages, origin, flags.stopAfter === TRANSLATOR);
  return Object.assign(journey, exports, { result, runs: new StageRuns(stages, origin) });
}

function readRequested(request: CompileRequest, runLine: RunLine): Source {
  const { flags } = runLine;
  try {
    return readSource(request.source, {
      ...flags,
      cpu: request.cpu ?? flags.cpu,
      features: request.features ?? flags.features,
      picks: request,
    });
  } catch (error) {
    if (!(error instanceof UnknownTarget)) throw error;
    const diagnostic: Diagnostic = { ...runLineWarning(runLine, error.message), severity: 'error' };
    return { ...readSource('', NO_RUN_LINE.flags), diagnostics: [diagnostic] };
  }
}

function runLineDiagnostics(runLine: RunLine, missingPasses: readonly string[], { target }: Source): Diagnostic[] {
  const messages = [
    ...(runLine.problem ? [`This RUN line is ignored: ${runLine.problem}.`] : []),
    ...runLine.flags.unknown.map((flag) => `The flag ${flag} is not modelled, so llc's answer may differ.`),
    ...featureWarnings(target),
    ...missingPasses.map(
      (name) =>
        `The pass ${name} is not modelled, so the stages start from the input as it is${suggestPass(name) || '.'}`,
    ),
  ];
  return [...messages.map((message) => runLineWarning(runLine, message)), ...(runLine.note ? [runLine.note] : [])];
}

function refusals({ functions, triple }: Source): Diagnostic[] {
  return functions.flatMap(({ name, span, notModelled, isLlvmIr, target }: SourceFunction): Diagnostic[] => {
    if (!notModelled) return [];
    const advice = isLlvmIr ? ` ${translationAdvice(triple, target)}` : '';
    return [{ severity: 'warning', message: `Not modelled here: ${notModelled}.${advice}`, span, functionName: name }];
  });
}
