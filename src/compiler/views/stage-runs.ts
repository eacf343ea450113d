// Answers questions about running one function, at any of its stages.
import { isError, readSource } from '../driver/source.ts';
import type { Source } from '../driver/source.ts';
import type { MachineFunction } from '../mir/function.ts';
import { Trials } from '../run/check.ts';
import { Inputs } from '../run/inputs.ts';
import type { Callees } from '../run/inputs.ts';
import type { Scope } from '../run/results.ts';
import { Signature } from '../run/signature.ts';
import { printBody, printMir } from '../syntax/mir/print.ts';
import { calleesIn } from '../timeline/callees.ts';
import { checkVersions, runnableIn, runnableOf, scopeOf, stageVerdicts, VERSION_SCOPE } from '../timeline/checks.ts';
import type { Runnable } from '../timeline/checks.ts';
import { once } from '../timeline/once.ts';
import { isShown } from '../timeline/timeline.ts';
import type { Timeline } from '../timeline/timeline.ts';
import { copiesOf } from './copies.ts';
import { listingOf } from './listing.ts';
import { momentsOf } from './moments.ts';
import type { InputChoice, Playback, PlaybackRequest, Runs, Track, Verdict, VersionReport } from './run-types.ts';
import { inputViews, instructiveInputs, runView } from './runs.ts';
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
  private readonly findRunnable = once(() => [...runnableIn(this.timeline)]);
  private readonly findIsTooLong = once(() =>
    this.runnable.some(({ fn }) => fn.instructions.length > LONGEST_FUNCTION),
  );
  private readonly pending = once(() => stageVerdicts(this.runnable, this.timeline.target, { callees: this.callees }));
  /** The source is read again only if something is called. */
  private readonly findCallees = once(() => calleesIn(this.read(this.text)));
  private readonly callees: Callees = (name) => this.findCallees()(name);
  private readonly verdicts = new Map<StageId, Verdict>();

  /** `text` is the source, of which the timeline's function is a part. */
  constructor(
    private readonly timeline: Timeline,
    private readonly text: string,
  ) {}

  verdict(stage: StageId): Verdict | undefined {
    if (this.indexOf(stage) < 1) return undefined;
    if (this.isTooLong) return { kind: 'not modelled', reason: TOO_LONG };
    while (!this.verdicts.has(stage)) {
      const { value } = this.pending().next();
      if (!value) break;
      this.verdicts.set(value.snapshot.key, value.verdict);
    }
    return this.verdicts.get(stage);
  }

  playback(id: StageId, { inputs = {}, isInWrongOrder, version }: PlaybackRequest = {}): Playback | string {
    if (this.isTooLong) return `Not modelled: ${TOO_LONG}.`;
    if (version !== undefined) return this.versionPlayback(version, inputs);
    const index = this.indexOf(id);
    if (index < 0) return 'This stage gives no MIR that can be run. Pick another stage.';
    const { snapshot, fn: after } = this.runnable[index];
    const shown = this.runnable.slice(0, index).findLast((each) => isShown(each.snapshot));
    const earlier = shown && { fn: this.runnable[index - 1].fn, stage: shown.snapshot.key };
    const copies = copiesOf(snapshot).filter(dependsOnOrder);
    const fn = isInWrongOrder && copies.length > 0 ? withMovesReversed(after, copies) : after;
    const choice = this.choose(inputs);
    const played = this.play(earlier, { fn, stage: id }, choice, snapshot.links(), scopeOf(snapshot.traits));
    const steps =
      fn === after
        ? played.after.steps
        : markSpoilt(played.after.steps, this.track({ fn: after, stage: id }, choice).steps);
    return { ...played, after: { ...played.after, steps }, hasOverlappingCopy: copies.length > 0 };
  }

  compareVersion(text: string): VersionReport {
    const { fn, errors, refusal } = this.readVersion(text);
    if (!fn) return { errors, verdict: refusal, inputs: [] };
    const [original, { target }] = [this.runnable[0].fn, this.timeline];
    const verdict = checkVersions(original, fn, target, { callees: this.callees });
    if (verdict.kind !== 'different') return { errors, verdict, inputs: [] };
    return { errors, verdict, inputs: inputViews(original, target, this.choose(verdict.input, fn), verdict.lane) };
  }

  startingPoint(id: StageId): string {
    const { snapshots, module, target } = this.timeline;
    const stage = this.runnable[this.indexOf(id)] ?? this.runnable.at(id === snapshots[0]?.key ? 0 : -1);
    if (!stage) return '';
    const needsHeader = module !== undefined || /^(machineFunctionInfo|stack|fixedStack|constants):/m.test(this.text);
    if (needsHeader) return printMir([stage.fn], module, target, { numbering: 'number' });
    return printBody(stage.fn, 'number').replace(/^ {2}/gm, '');
  }

  get isTooLong(): boolean {
    return this.findIsTooLong();
  }

  private get runnable(): readonly Runnable[] {
    return this.findRunnable();
  }

  private indexOf(id: StageId): number {
    return this.runnable.findIndex(({ snapshot }) => snapshot.key === id);
  }

  private read(text: string): Source {
    const { triple, target } = this.timeline;
    const picks = { cpu: target.name, features: target.features };
    return readSource(text, { ...picks, triple, picks, unknown: [] });
  }

  private readVersion(text: string): { fn?: MachineFunction; errors: Diagnostic[]; refusal?: Verdict } {
    const refuse = (kind: 'not modelled' | 'inconclusive', reason: string) => ({
      errors: [],
      refusal: { kind, reason },
    });
    if (this.runnable.length === 0) return refuse('inconclusive', 'the source has no function that can be run');
    const { functions, diagnostics } = this.read(text);
    const errors = diagnostics.filter(isError);
    if (errors.length > 0) return { errors };
    const { name } = this.runnable[0].fn;
    const version = functions.length === 1 ? functions[0] : functions.find((each) => each.name === name);
    if (!version) return refuse('inconclusive', `this version has no function named ${name}`);
    const fn = runnableOf(version);
    if (!fn) return refuse('not modelled', version.notModelled ?? 'the text of this version');
    return this.isTooLong || fn.instructions.length > LONGEST_FUNCTION
      ? refuse('not modelled', TOO_LONG)
      : { fn, errors };
  }

  private versionPlayback(text: string, inputs: Partial<InputChoice>): Playback | string {
    const { fn } = this.readVersion(text);
    if (!fn) return 'Your version cannot be run. My version says why.';
    const [first] = this.runnable;
    return this.play(
      { fn: first.fn, stage: first.snapshot.key },
      { fn, stage: undefined },
      this.choose(inputs, fn),
      [],
      VERSION_SCOPE,
    );
  }

  private choose({ seed, ...given }: Partial<InputChoice>, version?: MachineFunction): Inputs {
    const [first, { target }] = [this.runnable[0].fn, this.timeline];
    const signature = new Signature(first, target, version);
    if (seed !== undefined) return new Inputs(signature, { ...given, seed }, this.callees);
    return instructiveInputs(first, target, signature, given, this.callees);
  }

  private track({ fn, stage }: Side, inputs: Inputs): Track {
    const { target } = this.timeline;
    return { ...runView(fn, target, inputs), listing: listingOf(fn, new Map(), target), stage };
  }

  private play(earlier: Side | undefined, later: Side, inputs: Inputs, links: readonly Link[], scope: Scope): Playback {
    const [before, after] = [earlier && this.track(earlier, inputs), this.track(later, inputs)];
    const ids = (track: Track | undefined): number[] => track?.steps.map(({ instruction }) => instruction) ?? [];
    const trials = earlier && Trials.given(earlier.fn, this.timeline.target, inputs);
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
