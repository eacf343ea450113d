// A function of a log, as a compilation.
import { choicesOf } from '../driver/plan.ts';
import { DEFAULT_CPU } from '../driver/source.ts';
import { hasSeveralBanners } from '../syntax/log/recognise.ts';
import { createSubtarget } from '../target/subtarget.ts';
import logCode from '../timeline/logs.on-demand.ts';
import type { OpenLog } from '../timeline/logs/open.ts';
import { isShown } from '../timeline/timeline.ts';
import { emptyTimeline } from '../timeline/traced.ts';
import { Journey } from './journey.ts';
import type { CompileRequest, Diagnostic } from './types.ts';

/** Undefined for other input. A function's one dump is not a log: it is code for our own passes. */
export function logIn({ source, functionName }: CompileRequest): OpenLog | undefined {
  if (!hasSeveralBanners(source)) return undefined;
  const log = logCode().openLog(source);
  const { functions, diagnostics } = log;
  if (functions.length === 0) return diagnostics.some(({ severity }) => severity === 'error') ? log : undefined;
  // `f.after-legalizer` picks one dump of `f`.
  const picksDump =
    /\.(?:after|before)-/.test(functionName ?? '') && !functions.some(({ name }) => name === functionName);
  return !picksDump && functions.some(({ dumpCount }) => dumpCount > 1) ? log : undefined;
}

export function logJourney({ functions, diagnostics }: OpenLog, request: CompileRequest): Journey {
  const chosen = functions.find(({ name }) => name === request.functionName) ?? functions.at(0);
  const opened = chosen?.timeline({ cpu: request.cpu, features: request.features });
  const isOpen = opened !== undefined && 'snapshots' in opened;
  const timeline = isOpen
    ? opened
    : emptyTimeline({ target: createSubtarget({ cpu: DEFAULT_CPU }), triple: 'amdgcn', module: undefined });
  const { target, triple, snapshots, assumptions = [] } = timeline;
  const span = { line: chosen?.line ?? 1, column: 1, endColumn: 1 };
  const warnings = assumptions.map((message): Diagnostic => ({ severity: 'warning', message, span }));
  const reading = {
    settings: {
      cpu: target.name,
      features: target.features,
      triple,
      waveSize: target.waveSize,
      functionName: chosen?.name,
      runLine: undefined,
      ...choicesOf({ unknown: [] }),
      from: undefined,
    },
    diagnostics: [...diagnostics, ...(opened && !isOpen ? [opened] : []), ...warnings],
    runLines: [],
    functions: functions.map(({ name, line }) => ({ name, line })),
  };
  return new Journey(timeline, reading, '', snapshots.findLast(isShown)?.key);
}
