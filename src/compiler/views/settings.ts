// Puts together a request, the source's RUN line and the defaults.
import { namesPasses } from '../command/flags.ts';
import type { Flags } from '../command/flags.ts';
import type { RunLine } from '../command/run-lines.ts';
import { findPass, STAGE_ORDER, TRANSLATOR } from '../pipeline.ts';
import type { PassEntry } from '../pipeline.ts';
import { impliedStage, passNamesBetween, requestedPasses } from '../plan.ts';
import type { SourceFunction } from '../source.ts';
import { switchArguments } from '../target/switches.ts';
import type { BankSelector, Diagnostic, RunLineView, StageId } from './types.ts';

export function runLineView({ line, flags }: RunLine): RunLineView {
  const passes = flags.runPasses?.join(', ') ?? flags.stopAfter ?? flags.stopBefore;
  return {
    line,
    summary: [
      flags.cpu ?? 'no -mcpu',
      flags.features,
      flags.optimizationLevel === 0 && '-O0',
      ...switchArguments(flags),
      passes,
    ]
      .filter(Boolean)
      .join(' · '),
  };
}

export function runLineWarning({ line }: RunLine, message: string): Diagnostic {
  return { severity: 'warning', message, span: { line, column: 1, endColumn: 7 } };
}

export interface Route {
  readonly passes: readonly PassEntry[];
  /** The last stage that the RUN line asks for. */
  readonly focus: StageId | undefined;
  /** Passes that the RUN line names and that we do not have. */
  readonly missing: readonly string[];
}

/** The RUN line's passes, and then the rest of the pipeline. */
export function routeOf(entry: SourceFunction, flags: Flags, banks: BankSelector, from: StageId | undefined): Route {
  const lookUp = (name: string): PassEntry | undefined => (name === TRANSLATOR ? entry.translator : findPass(name));
  const onwardsFrom = (stage: StageId | undefined): PassEntry[] =>
    stage ? passNamesBetween(stage, 'expand', banks).flatMap((name) => lookUp(name) ?? []) : [];

  const names = namesPasses(flags) ? requestedPasses(flags, entry) : [];
  const missing = names.filter((name) => !lookUp(name));
  const named = missing.length > 0 ? [] : names.map((name) => lookUp(name)!);
  const focus = named.at(-1)?.stage ?? (namesPasses(flags) ? 'input' : undefined);
  if (entry.translator) return { passes: onwardsFrom('translate'), focus, missing };
  if (from && from !== 'input') return { passes: onwardsFrom(from), focus: undefined, missing };
  if (named.length === 0) return { passes: onwardsFrom(impliedStage(entry)), focus, missing };

  const stages = STAGE_ORDER.filter((stage) => named.some((pass) => pass.stage === stage));
  const swapsSelector = named.some((pass) => (pass.banks ?? banks) !== banks);
  const asked = stages.flatMap((stage) => {
    // The uniformity-based selector takes for granted that lane masks have been lowered.
    if (stage === 'banks' && swapsSelector)
      return onwardsFrom(stages.includes('lanemasks') ? 'banks' : 'lanemasks').filter(isUpToBanks);
    return named.filter((pass) => pass.stage === stage);
  });
  const leavesBanksUnfinished = asked.at(-1)?.pass.name === 'amdgpu-regbankselect';
  const rest = leavesBanksUnfinished ? [] : onwardsFrom(STAGE_ORDER[STAGE_ORDER.indexOf(stages.at(-1)!) + 1]);
  return { passes: [...asked, ...rest], focus, missing };
}

function isUpToBanks({ stage }: PassEntry): boolean {
  return stage === 'lanemasks' || stage === 'banks';
}
