// `mirscope check`: runs functions, and compares their results.
import { parseKnownFlags, UsageError } from '../driver/flags.ts';
import { choicesOf, routeOf } from '../driver/plan.ts';
import { findRunLines } from '../driver/run-lines.ts';
import { DEFAULT_CPU, isError, readSource } from '../driver/source.ts';
import type { Source, SourceFunction } from '../driver/source.ts';
import { describeVerdict } from '../run/check.ts';
import type { TrialOptions, Verdict } from '../run/check.ts';
import { UnknownTarget, UnmodelledTarget } from '../target/subtarget.ts';
import { FileTimelines } from '../timeline/call-graph.ts';
import { calleesIn } from '../timeline/callees.ts';
import { checkVersions, runnableIn, runnableOf, stageVerdicts } from '../timeline/checks.ts';
import { lastReached } from '../timeline/timeline.ts';
import type { Snapshot } from '../timeline/timeline.ts';
import type { LlcResult } from './llc.ts';
import { Report } from './messages.ts';

export interface CheckedFile {
  readonly name: string;
  readonly text: string;
}

interface Finding {
  readonly subject: string;
  readonly verdict: Verdict | { readonly kind: 'error'; readonly reason: string };
}

const CAVEAT = 'This is testing, not proof: other inputs may give other results.';

/**
 * With one file, compares each stage of each function with the stage before. With two, compares the second's functions
 * with the first's. The status is 0 for the same results, 1 for a difference or an error, and 2 for not modelled.
 */
export function check(args: readonly string[], files: readonly CheckedFile[], options: TrialOptions = {}): LlcResult {
  try {
    const given = parseKnownFlags(args);
    const flags = { fallbackCpu: DEFAULT_CPU, ...findRunLines(files[0].text)[0]?.flags, ...given };
    const sources = files.map(({ text }) => readSource(text, { ...flags, picks: { cpu: given.cpu } }));
    const stderr = sources.map((source, index) => errorsIn(source, files[index])).join('');
    if (stderr) return { stdout: '', stderr, status: 1 };
    const [original, version] = sources;
    const trials = { ...options, callees: calleesIn(original) };
    const file = new FileTimelines(original, (code) => routeOf(code, flags, choicesOf(flags, code)).passes);
    const findings = original.functions.flatMap((entry) =>
      version
        ? compareVersions(entry, counterpartOf(entry, original, version), trials)
        : compareStages(entry, file, trials),
    );
    return summarize(findings);
  } catch (error) {
    if (!(error instanceof UsageError || error instanceof UnknownTarget)) throw error;
    return {
      stdout: '',
      stderr: `mirscope: error: ${error.message}\n`,
      status: error instanceof UnmodelledTarget ? 2 : 1,
    };
  }
}

function errorsIn({ diagnostics, functions }: Source, { name, text }: CheckedFile): string {
  const report = new Report(name, text);
  for (const { severity, message, span } of diagnostics.filter(isError)) report.add(severity, message, span);
  if (!report.text && functions.length === 0) report.add('error', `${name} has no function`);
  return report.text;
}

/** By name, or whatever the names when each file has one function. */
function counterpartOf({ name }: SourceFunction, original: Source, { functions }: Source): SourceFunction | undefined {
  return original.functions.length === 1 && functions.length === 1
    ? functions[0]
    : functions.find((each) => each.name === name);
}

const unread = ({ name, notModelled = 'its text' }: SourceFunction): Finding => ({
  subject: `'${name}'`,
  verdict: { kind: 'not modelled', reason: notModelled },
});

function compareStages(entry: SourceFunction, file: FileTimelines, options: TrialOptions): Finding[] {
  const { code, target } = entry;
  if (!code) return [unread(entry)];
  const timeline = file.of(entry);
  const subjectOf = ({ traits }: Snapshot): string => `'${entry.name}', ${traits.label}`;
  const findings = [...stageVerdicts([...runnableIn(timeline)], target, options)].map(
    ({ snapshot, verdict }): Finding => ({ subject: subjectOf(snapshot), verdict }),
  );
  const last = lastReached(timeline);
  const stop = last.stop();
  if (stop?.kind === 'not modelled')
    findings.push({ subject: subjectOf(last), verdict: { kind: 'not modelled', reason: stop.message } });
  else if (stop)
    findings.push({ subject: subjectOf(last), verdict: { kind: 'error', reason: `the stage fails. ${stop.message}` } });
  return findings.length > 0
    ? findings
    : [{ subject: `'${entry.name}'`, verdict: { kind: 'inconclusive', reason: 'it has no code' } }];
}

function compareVersions(
  original: SourceFunction,
  version: SourceFunction | undefined,
  options: TrialOptions,
): Finding {
  const subject = `'${original.name}'`;
  if (!version) return { subject, verdict: { kind: 'error', reason: 'the second file has no function of this name' } };
  const [first, second] = [runnableOf(original), runnableOf(version)];
  if (!first || !second) return unread(first ? version : original);
  return { subject, verdict: checkVersions(first, second, original.target, options) };
}

function summarize(findings: readonly Finding[]): LlcResult {
  const lines = findings.map(
    ({ subject, verdict }) => `${subject}: ${verdict.kind === 'error' ? verdict.reason : describeVerdict(verdict)}\n`,
  );
  const kinds = new Set(findings.map(({ verdict }) => verdict.kind));
  const fails = kinds.has('different') || kinds.has('error') || kinds.has('inconclusive');
  return { stdout: `${lines.join('')}${CAVEAT}\n`, stderr: '', status: fails ? 1 : kinds.has('not modelled') ? 2 : 0 };
}
