// Puts what follows Select to llc's verifier, the allocation checker, the budget and the interpreter.
import { figuresOf } from '../../src/compiler/analysis/figures.ts';
import type { Source } from '../../src/compiler/driver/source.ts';
import { allocateAndCheck } from '../../src/compiler/passes/allocate/testing/check.ts';
import { describeVerdict } from '../../src/compiler/run/check.ts';
import type { Verdict } from '../../src/compiler/run/check.ts';
import { printExtract } from '../../src/compiler/syntax/ir-extract.ts';
import { calleesIn } from '../../src/compiler/timeline/callees.ts';
import { runnableIn, stageVerdicts } from '../../src/compiler/timeline/checks.ts';
import type { Runnable } from '../../src/compiler/timeline/checks.ts';
import type { Timeline } from '../../src/compiler/timeline/timeline.ts';
import { complaintsOfLlc } from '../fixtures/installed-llc.ts';

export interface Judgement {
  readonly faults: string[];
  /** Of the interpreter, for each stage that changed something. */
  readonly verdicts: Verdict[];
}

function moduleOf(timeline: Timeline): string | undefined {
  const prepared = timeline.snapshots.map((each) => each.code()).findLast(({ language }) => language === 'ir');
  return timeline.moduleWith!(prepared?.language === 'ir' ? [prepared.definition!] : []);
}

function staticFaults({ snapshot, fn }: Runnable, before: Runnable, timeline: Timeline): string[] {
  const { target, triple } = timeline;
  const faults = complaintsOfLlc(
    [`-mtriple=${triple}`, `-mcpu=${target.name}`],
    printExtract([fn], moduleOf(timeline), target),
  );
  if (!snapshot.traits.assignsRegisters) return faults;
  const overruns = figuresOf(fn, target).overruns.map((overrun) => `it uses ${overrun}`);
  return [...faults, ...overruns, ...allocateAndCheck(before.fn, target).faults];
}

/** The timeline must have reached its end. */
export function judge(timeline: Timeline, source: Source, inputs: number): Judgement {
  const all = [...runnableIn(timeline)];
  const [selected, ...later] = all.slice(all.findIndex(({ fn }) => fn.properties.selected));
  const stages = [selected, ...later.filter(({ snapshot }) => !snapshot.isIdle())];
  const faults = stages
    .slice(1)
    .flatMap((stage, index) =>
      staticFaults(stage, stages[index], timeline).map((each) => `${stage.snapshot.key}: ${each}`),
    );
  const runs =
    inputs > 0 ? [...stageVerdicts(stages, timeline.target, { count: inputs, callees: calleesIn(source) })] : [];
  for (const { snapshot, verdict } of runs)
    if (verdict.kind === 'different') faults.push(`${snapshot.key}: ${describeVerdict(verdict)}`);
  return { faults, verdicts: runs.map(({ verdict }) => verdict) };
}
