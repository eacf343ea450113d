// The timeline of one function of a log. No dump is read until a view asks for its code.
import type { Code } from '../../driver/code.ts';
import type { Picks } from '../../driver/target-attributes.ts';
import { irRowsOf } from '../../syntax/log/dumps.ts';
import type { Dump } from '../../syntax/log/dumps.ts';
import type { Log, LoggedFunction } from '../../syntax/log/log.ts';
import { readMachineDump } from '../../syntax/log/machine-dump.ts';
import { BANNER_START } from '../../syntax/log/recognise.ts';
import { stepsOf } from '../../syntax/log/steps.ts';
import type { Step } from '../../syntax/log/steps.ts';
import { firstState } from '../ancestry.ts';
import type { Link, Stop } from '../data.ts';
import { inferLinks } from '../inference/infer.ts';
import { irOutlineOf, outlineOf } from '../inference/outline.ts';
import type { Item } from '../inference/outline.ts';
import { once } from '../once.ts';
import type { Snapshot, State, Timeline } from '../timeline.ts';
import { calleesOf } from './callees.ts';
import { excerptOf } from './excerpt.ts';
import type { Excerpt } from './excerpt.ts';
import { finalAssemblyOf } from './final-assembly.ts';
import { purposeOf } from './purposes.ts';
import { settingOf } from './setting.ts';
import type { LoggedSetting } from './setting.ts';

export interface LoggedTimeline extends Timeline {
  excerpt(keys: readonly string[]): Excerpt;
}

/** A dump as it was read. Reading it again gives the same ids. */
interface Reading {
  readonly state: State;
  readonly comments?: ReadonlyMap<number, string>;
  readonly assumptions: readonly string[];
  outline(): readonly Item[];
}

/** Characters of the dumps that stay read. Code takes several times the room of its text. */
const KEPT_TEXT = 24 * 2 ** 20;

class Readings {
  private readonly recent = new Map<Dump, Reading>();
  private size = 0;

  constructor(private readonly setting: LoggedSetting) {}

  of(dump: Dump): Reading {
    const reading = this.recent.get(dump) ?? read(dump, this.setting);
    if (!this.recent.delete(dump)) this.size += dump.text.length;
    for (const [oldest] of this.recent) {
      if (this.size <= KEPT_TEXT || this.recent.size < 2) break;
      this.recent.delete(oldest);
      this.size -= oldest.text.length;
    }
    this.recent.set(dump, reading);
    return reading;
  }
}

function read(dump: Dump, setting: LoggedSetting): Reading {
  if (dump.language === 'ir') {
    const rows = irRowsOf(dump);
    return { state: firstState({ language: 'ir', rows }), assumptions: [], outline: once(() => irOutlineOf(rows)) };
  }
  const { fn, comments, assumptions } = readMachineDump(dump, setting);
  const outline = once(() => outlineOf(fn, setting.target, { keepsNames: true, locations: comments }));
  return { state: firstState({ language: 'mir', fn }), comments, assumptions, outline };
}

/** Throws `UnknownTarget`. */
export function loggedTimeline(log: Log, logged: LoggedFunction, picks: Picks): LoggedTimeline {
  const setting = settingOf(log, logged, picks);
  const readings = new Readings(setting);
  const snapshots: Snapshot[] = [];
  const banners = new Map<Snapshot, string>();
  const keyOf = keyMaker();
  let shown: { snapshot: Snapshot; dump: Dump } | undefined;
  for (const step of stepsOf(logged, log.isComplete)) {
    const snapshot = snapshotOf(step, keyOf(step), shown, readings);
    snapshots.push(snapshot);
    if (!step.crash) banners.set(snapshot, bannerText(step));
    if (step.dump !== shown?.dump) shown = { snapshot, dump: step.dump };
  }
  const final = shown && finalAssemblyOf(logged, shown.snapshot, setting);
  if (typeof final === 'object') snapshots.push(final);
  const callees = once(() => {
    const code: Code = readings.of(logged.latest).state.code();
    return code.language === 'mir' ? calleesOf(code.fn, logged, (each) => settingOf(log, each, picks)) : undefined;
  });
  const ranks = new Map(snapshots.map(({ key }, rank) => [key, rank]));
  return {
    target: setting.target,
    triple: setting.triple,
    module: undefined,
    snapshots,
    rankOf: (key) => ranks.get(key),
    passFlags: () => undefined,
    excerpt: (keys) => excerptOf(logged, setting, snapshots, (snapshot) => banners.get(snapshot), keys, callees()),
    assumptions: typeof final === 'string' ? [...setting.assumptions, final] : setting.assumptions,
    guessesGpu: !setting.knowsGpu,
    guessesBudget: !setting.knowsGpu || !setting.knowsAttributes,
    callees,
  };
}

function bannerText({ banner: { moment, title, pass } }: Step): string {
  return `# ${BANNER_START}${moment === 'before' ? 'Before' : 'After'} ${title === pass ? title : `${title} (${pass})`} ***:`;
}

/** `greedy`, then `greedy.2`. */
function keyMaker(): (step: Step) => string {
  const counts = new Map<string, number>();
  return ({ banner: { moment, pass } }) => {
    const name = `${moment === 'before' ? 'before-' : ''}${pass.replace(/[^\w-]+/g, '-')}`;
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count === 1 ? name : `${name}.${count}`;
  };
}

/** `earlier` is the last snapshot that changed something. */
function snapshotOf(
  step: Step,
  key: string,
  earlier: { snapshot: Snapshot; dump: Dump } | undefined,
  readings: Readings,
): Snapshot {
  const { banner, dump, crash } = step;
  const isIdle = dump === earlier?.dump;
  const own = (): State => readings.of(dump).state;
  const inferred = once((): Link[] =>
    earlier!.dump.language === dump.language
      ? inferLinks(readings.of(earlier!.dump).outline(), readings.of(dump).outline())
      : [],
  );
  const stop: Stop | undefined = crash && {
    kind: 'rejected',
    message: crash.message,
    line: crash.line,
    candidates: [],
  };
  return {
    key,
    traits: {
      label: labelOf(step, isIdle),
      purpose: sentencesOf(step, earlier !== undefined && !isIdle),
      author: 'llc itself',
      language: dump.language,
      hidesWhenIdle: earlier !== undefined,
    },
    passes: [...sharersOf(step, isIdle), banner].map(({ pass }) => pass),
    previous: earlier?.snapshot,
    code: () => own().code(),
    links: () => (!earlier || isIdle ? own().links() : inferred()),
    lines: () => own().lines(),
    stop: () => stop,
    isIdle: () => isIdle,
    trace: () => undefined,
    comments: () => readings.of(dump).comments,
    assumptions: () => readings.of(dump).assumptions,
    text: () =>
      dump.language === 'ir'
        ? `${dump.text}\n}\n`
        : `${dump.text}# End machine code for function ${dump.functionName}.\n`,
  };
}

/** The other passes whose work first shows in this step's dump. */
function sharersOf({ banner, includes }: Step, isIdle: boolean): Step['includes'] {
  return isIdle ? [] : includes.filter(({ pass }) => pass !== banner.pass);
}

function labelOf(step: Step, isIdle: boolean): string {
  const { banner } = step;
  if (banner.moment === 'before') return `Input of ${banner.title}`;
  return [...sharersOf(step, isIdle), banner].map(({ title }) => title).join(' + ');
}

function sentencesOf({ banner, includes, isExact }: Step, hasChanged: boolean): string {
  const purpose = banner.moment === 'before' ? 'The code as this pass found it.' : purposeOf(banner.pass);
  if (!hasChanged) return purpose;
  if (!isExact || banner.moment === 'before')
    return `${purpose} The log has only chosen passes, so what changed may be the work of others in between.`;
  if (includes.length === 0) return purpose;
  return `${purpose} The log has only loops or regions for ${includes.map(({ title }) => title).join(' and ')}, so their work shows here too.`;
}
