// A log as a list of functions, each of which opens as a timeline.
import type { Picks } from '../../driver/target-attributes.ts';
import type { Diagnostic } from '../../syntax/diagnostics.ts';
import { indexLog } from '../../syntax/log/log.ts';
import type { Log, LoggedFunction, Progress } from '../../syntax/log/log.ts';
import { atLine } from '../../syntax/log/messages.ts';
import { recogniseOtherTarget } from '../../syntax/paste/foreign.ts';
import { UnknownTarget } from '../../target/subtarget.ts';
import type { Timeline } from '../timeline.ts';
import { loggedTimeline } from './logged.ts';
import { isKernel } from './setting.ts';

export interface LogFunction {
  readonly name: string;
  readonly line: number;
  /** The log has its machine code, or the crash that came first. An inlined function has neither. */
  readonly isCompiled: boolean;
  readonly dumpCount: number;
  /** Or why it has none. */
  timeline(picks: Picks): Timeline | Diagnostic;
}

export interface OpenLog {
  /** The one that crashed comes first, then kernels, then other compiled functions. */
  readonly functions: readonly LogFunction[];
  readonly diagnostics: readonly Diagnostic[];
}

const SAMPLE = 20_000;

/** The page asks about one text again and again. */
let last: { readonly text: string; readonly opened: OpenLog } | undefined;

export function openLog(text: string, onProgress?: Progress): OpenLog {
  if (last?.text !== text) last = { text, opened: open(indexLog(text, onProgress)) };
  return last.opened;
}

function open(log: Log): OpenLog {
  // hipcc also compiles for the host.
  const ours = log.functions.filter((logged) => !otherTargetOf(logged));
  const [first] = log.functions;
  const refusals = first && ours.length === 0 ? [atLine(first.entries[0].line, 'error', otherTargetOf(first)!)] : [];
  const rankOf = (logged: LoggedFunction): number =>
    logged.crash ? 0 : logged.latest.language === 'ir' ? 3 : isKernel(logged) ? 1 : 2;
  return {
    functions: ours.sort((a, b) => rankOf(a) - rankOf(b)).map((logged) => functionOf(log, logged)),
    diagnostics: [...refusals, ...log.diagnostics],
  };
}

function otherTargetOf({ run: { triple }, latest }: LoggedFunction): string | undefined {
  if (triple === undefined) return recogniseOtherTarget(latest.text.slice(0, SAMPLE))?.message;
  return /^amdg/.test(triple) ? undefined : `this log is for ${triple}, and MIRscope models only AMD GPUs (amdgcn)`;
}

function functionOf(log: Log, logged: LoggedFunction): LogFunction {
  const { name, entries, latest, crash } = logged;
  const [{ line }] = entries;
  return {
    name,
    line,
    isCompiled: latest.language === 'mir' || crash !== undefined,
    dumpCount: entries.length,
    timeline(picks) {
      try {
        return loggedTimeline(log, logged, picks);
      } catch (error) {
        if (error instanceof UnknownTarget) return { ...atLine(line, 'error', error.message), functionName: name };
        throw error;
      }
    },
  };
}
