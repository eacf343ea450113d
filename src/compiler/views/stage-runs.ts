// Answers questions about running one function, at any of its stages.
import type { MachineFunction } from '../mir/function.ts';
import { Trials } from '../run/check.ts';
import { Inputs } from '../run/inputs.ts';
import type { Scope } from '../run/results.ts';
import { Signature } from '../run/signature.ts';
import { isError, readSource } from '../source.ts';
import { printBody, printMir } from '../syntax/mir/print.ts';
import { linksOf } from './ancestry.ts';
import { checkVersions, runnableOf, runnableStages, scopeOf, stageVerdicts, VERSION_SCOPE } from './checks.ts';
import type { StageVerdict } from './checks.ts';
import { copiesOf } from './copies.ts';
import type { Origin } from './journey.ts';
import { listingOf } from './listing.ts';
import { momentsOf } from './moments.ts';
import type { InputChoice, Playback, PlaybackRequest, Runs, Track, Verdict, VersionReport } from './run-types.ts';
import { inputViews, instructiveInputs, runView } from './runs.ts';
import type { Stage } from './stages.ts';
import type { Diagnostic, Link, StageId } from './types.ts';
import { dependsOnOrder, markSpoilt, withMovesReversed } from './wrong-order.ts';

/** With more instructions than this in any stage, a check takes too long to wait for. */
const LONGEST_FUNCTION = 5000;
const TOO_LONG = 'running more than 5,000 instructions here (`mirscope check` has no such limit)';

interface Side {
  readonly fn: MachineFunction;
  readonly stage: StageId | undefined;
}

export class StageRuns implements Runs {
  private readonly runnable: readonly Stage[];
  private readonly pending: Generator<StageVerdict, void>;
  private readonly verdicts = new Map<StageId, Verdict>();

  constructor(
    stages: readonly Stage[],
    private readonly origin: Origin,
  ) {
    this.runnable = runnableStages(stages);
    this.pending = stageVerdicts(stages, origin.target);
  }

  verdict(stage: StageId): Verdict | undefined {
    if (this.indexOf(stage) < 1) return undefined;
    if (this.isTooLong) return { kind: 'not modelled', reason: TOO_LONG };
    while (!this.verdicts.has(stage)) {
      const { value } = this.pending.next();
      if (!value) break;
      this.verdicts.set(value.stage, value.verdict);
    }
    return this.verdicts.get(stage);
  }

  playback(id: StageId, { inputs = {}, isInWrongOrder, version }: PlaybackRequest = {}): Playback | string {
    if (this.isTooLong) return `Not modelled: ${TOO_LONG}.`;
    if (version !== undefined) return this.versionPlayback(version, inputs);
    const index = this.indexOf(id);
    if (index < 0) return 'This stage gives no MIR that can be run. Pick another stage.';
    const { before, after, rewrites } = this.runnable[index];
    // Lane masks are not shown where they change nothing.
    const shown = this.runnable.slice(0, index).findLast(({ id, steps }) => id !== 'lanemasks' || steps.length > 0);
    const earlier = shown && { fn: before, stage: shown.id };
    const copies = id === 'expand' ? copiesOf(before, after, rewrites).filter(dependsOnOrder) : [];
    const fn = isInWrongOrder && copies.length > 0 ? withMovesReversed(after, copies) : after;
    const choice = this.choose(inputs);
    const played = this.play(earlier, { fn, stage: id }, choice, linksOf(before, after, rewrites), scopeOf(id));
    const steps =
      fn === after
        ? played.after.steps
        : markSpoilt(played.after.steps, this.track({ fn: after, stage: id }, choice).steps);
    return { ...played, after: { ...played.after, steps }, hasOverlappingCopy: copies.length > 0 };
  }

  compareVersion(text: string): VersionReport {
    const { fn, errors, refusal } = this.readVersion(text);
    if (!fn) return { errors, verdict: refusal, inputs: [] };
    const [original, { target }] = [this.runnable[0].after, this.origin];
    const verdict = checkVersions(original, fn, target);
    if (verdict.kind !== 'different') return { errors, verdict, inputs: [] };
    return { errors, verdict, inputs: inputViews(original, target, this.choose(verdict.input, fn), verdict.lane) };
  }

  startingPoint(id: StageId): string {
    const stage = this.runnable[this.indexOf(id)] ?? this.runnable.at(id === 'input' ? 0 : -1);
    if (!stage) return '';
    const { text, source, target } = this.origin;
    const needsHeader = source.module !== undefined || /^(machineFunctionInfo|stack|fixedStack|constants):/m.test(text);
    if (needsHeader) return printMir([stage.after], source.module, target, { numbering: 'number' });
    return printBody(stage.after, 'number').replace(/^ {2}/gm, '');
  }

  get isTooLong(): boolean {
    return this.runnable.some(({ after }) => after.instructions.length > LONGEST_FUNCTION);
  }

  private indexOf(id: StageId): number {
    return this.runnable.findIndex((stage) => stage.id === id);
  }

  private readVersion(text: string): { fn?: MachineFunction; errors: Diagnostic[]; refusal?: Verdict } {
    const refuse = (kind: 'not modelled' | 'inconclusive', reason: string) => ({
      errors: [],
      refusal: { kind, reason },
    });
    const { source, target, entry } = this.origin;
    if (this.runnable.length === 0) return refuse('inconclusive', 'the source has no function that can be run');
    const { functions, diagnostics } = readSource(text, {
      cpu: target.name,
      features: target.features,
      triple: source.triple,
      picks: { cpu: target.name, features: target.features },
      unknown: [],
    });
    const errors = diagnostics.filter(isError);
    if (errors.length > 0) return { errors };
    const version = functions.length === 1 ? functions[0] : functions.find(({ name }) => name === entry?.name);
    if (!version) return refuse('inconclusive', `this version has no function named ${entry?.name}`);
    const fn = runnableOf(version);
    if (!fn) return refuse('not modelled', version.notModelled ?? 'the text of this version');
    return this.isTooLong || fn.instructions.length > LONGEST_FUNCTION
      ? refuse('not modelled', TOO_LONG)
      : { fn, errors };
  }

  private versionPlayback(text: string, inputs: Partial<InputChoice>): Playback | string {
    const { fn } = this.readVersion(text);
    if (!fn) return 'Your version cannot be run. My version says why.';
    const [{ id, after }] = this.runnable;
    return this.play({ fn: after, stage: id }, { fn, stage: undefined }, this.choose(inputs, fn), [], VERSION_SCOPE);
  }

  private choose({ seed, ...given }: Partial<InputChoice>, version?: MachineFunction): Inputs {
    const [first, { target }] = [this.runnable[0].after, this.origin];
    const signature = new Signature(first, target, version);
    if (seed !== undefined) return new Inputs(signature, { ...given, seed });
    return instructiveInputs(first, target, signature, given);
  }

  private track({ fn, stage }: Side, inputs: Inputs): Track {
    const { target } = this.origin;
    return { ...runView(fn, target, inputs), listing: listingOf(fn, new Map(), target), stage };
  }

  private play(earlier: Side | undefined, later: Side, inputs: Inputs, links: readonly Link[], scope: Scope): Playback {
    const [before, after] = [earlier && this.track(earlier, inputs), this.track(later, inputs)];
    const ids = (track: Track | undefined): number[] => track?.steps.map(({ instruction }) => instruction) ?? [];
    const trials = earlier && Trials.given(earlier.fn, this.origin.target, inputs);
    return {
      seed: inputs.choice.seed,
      before,
      after,
      moments: momentsOf(ids(before), ids(after), links, !before?.stop && !after.stop),
      verdict: trials?.judge(later.fn, scope),
      hasOverlappingCopy: false,
    };
  }
}
