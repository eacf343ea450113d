import { translationAdvice } from '../driver/advice.ts';
import { choicesOf, routeOf } from '../driver/plan.ts';
import { findRunLines } from '../driver/run-lines.ts';
import type { RunLine } from '../driver/run-lines.ts';
import { DEFAULT_CPU, featureWarnings, readSource } from '../driver/source.ts';
import type { Source, SourceFunction } from '../driver/source.ts';
import type { SourceMemory } from '../driver/source-memory.ts';
import { findStage, suggestPass } from '../driver/stages.ts';
import { isAssembly } from '../syntax/assembly/recognise.ts';
import { sizeRefusal } from '../syntax/limits.ts';
import { UnknownTarget } from '../target/subtarget.ts';
import { FileTimelines } from '../timeline/call-graph.ts';
import { emptyTimeline } from '../timeline/traced.ts';
import { assemblyJourney } from './assembly-journey.ts';
import { Journey } from './journey.ts';
import type { Reading } from './journey.ts';
import { litOutcomeOf } from './lit-test.ts';
import { logIn, logJourney } from './log-journey.ts';
import { runLineView, runLineWarning } from './run-line-views.ts';
import type { Compilation, CompileRequest, Diagnostic } from './types.ts';

const NO_RUN_LINE: RunLine = { line: 1, args: [], flags: { fallbackCpu: DEFAULT_CPU, unknown: [] } };

/** Compiles one function of the source, each stage when it is first needed. It does not throw on bad input. */
export function compile(request: CompileRequest): Compilation {
  return journeyOf(request);
}

/** With a `memory`, a function that has not changed since the last request is neither read nor compiled again. */
export function journeyOf(request: CompileRequest, memory?: SourceMemory): Journey {
  const log = logIn(request);
  if (log) return logJourney(log, request);
  if (!sizeRefusal(request.source) && isAssembly(request.source)) return assemblyJourney(request);
  const runLines = findRunLines(request.source);
  const runLineIndex = runLines[request.runLine ?? 0] ? (request.runLine ?? 0) : runLines[0] && 0;
  const runLine = runLines[runLineIndex] ?? NO_RUN_LINE;
  const { flags } = runLine;
  const source = readRequested(request, runLine, memory);
  const entry = source.functions.find(({ name }) => name === request.functionName) ?? source.functions[0];
  const target = entry?.target ?? source.target;

  const choices = choicesOf(flags, entry?.code, request);
  const route = entry?.code && routeOf(entry.code, flags, choices, findStage(request.from));
  const setting = { ...source, target };
  const lit = route && litOutcomeOf(request, runLine, source, entry, route);
  const file = new FileTimelines(source, (code) => routeOf(code, flags, choicesOf(flags, code, request)).passes);
  const timeline = lit?.timeline ?? (route ? file.of(entry, route.passes) : emptyTimeline(setting));
  const reading: Reading = {
    settings: {
      cpu: target.name,
      features: target.features,
      triple: source.triple,
      waveSize: target.waveSize,
      functionName: entry?.name,
      runLine: runLineIndex,
      ...choices,
      vgprBudget: target.switches.vgprBudget,
      from: lit?.timeline ? undefined : timeline.snapshots[1]?.key,
    },
    diagnostics: [
      ...runLineDiagnostics(runLine, lit?.timeline ? [] : (route?.missing ?? []), source),
      ...source.diagnostics,
      ...refusals(source),
      ...(lit?.diagnostics ?? []),
    ],
    runLines: runLines.map(runLineView),
    functions: source.functions.map(({ name, span }) => ({ name, line: span.line })),
  };
  return new Journey(timeline, reading, request.source, lit?.timeline?.snapshots.at(-1)!.key ?? route?.focus?.key);
}

function readRequested(request: CompileRequest, runLine: RunLine, memory?: SourceMemory): Source {
  const { flags } = runLine;
  try {
    return readSource(
      request.source,
      {
        ...flags,
        cpu: request.cpu ?? flags.cpu,
        features: request.features ?? flags.features,
        vgprBudget: request.vgprBudget ?? flags.vgprBudget,
        picks: { cpu: request.cpu, features: request.features },
      },
      memory,
    );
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

function refusals({ functions, triple, language }: Source): Diagnostic[] {
  return functions.flatMap(({ name, span, notModelled, target }: SourceFunction): Diagnostic[] => {
    if (!notModelled) return [];
    const advice = language === 'ir' ? ` ${translationAdvice(triple, target)}` : '';
    return [{ severity: 'warning', message: `Not modelled here: ${notModelled}.${advice}`, span, functionName: name }];
  });
}
