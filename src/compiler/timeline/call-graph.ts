// The timelines of a file's functions, each of which is charged for those that it calls.
import { needsBelow, NO_NEEDS, together, uncounted } from '../analysis/callee-needs.ts';
import type { CalleeNeeds, CallGraph } from '../analysis/callee-needs.ts';
import { calleeNameOf, isCall } from '../analysis/calls.ts';
import { isEntry } from '../analysis/entry.ts';
import { ownNeedsOf } from '../analysis/figures.ts';
import { mirOf } from '../driver/code.ts';
import type { Code } from '../driver/code.ts';
import type { StagePass } from '../driver/stages.ts';
import type { Source, SourceFunction } from '../driver/source.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { CalleeVectors } from '../rewrite/pass.ts';
import { quote } from '../syntax/diagnostics.ts';
import { once } from './once.ts';
import { lastReached, reached } from './timeline.ts';
import type { Timeline } from './timeline.ts';
import { tracedTimeline } from './traced.ts';

/** What llc sets aside for a callee that it cannot see, before code object version 5. */
const ASSUMED_STACK = 16_384;

/** Each function of a chain is compiled within its caller's allocation, which takes stack. */
const DEEPEST_KNOWN_CALLS = 50;

const callersIn = new WeakMap<Source, Map<Code, Code>>();

/** Snapshots are kept for as long as a function's text stays, but a caller's also depend on the rest of its file. */
function codeIn(source: Source, code: Code): Code {
  if (!mirOf(code)?.instructions.some(isCall)) return code;
  const callers = callersIn.get(source) ?? callersIn.set(source, new Map()).get(source)!;
  return callers.get(code) ?? callers.set(code, { ...code }).get(code)!;
}

function assumedStackOf({ ir }: MachineFunction, { target }: SourceFunction): number {
  const stated = ir.module?.flag('amdhsa_code_object_version');
  const version = stated ? Number(stated) / 100 : target.switches.codeObjectVersion;
  return version !== undefined && version < 5 && target.os !== 'amdpal' ? ASSUMED_STACK : 0;
}

const stackPhrase = (bytes: number): string => (bytes > 0 ? `${bytes} bytes of stack` : 'no stack');

export class FileTimelines {
  private readonly byName = once(
    () => new Map(this.source.functions.map((entry) => [entry.name.replaceAll('"', ''), entry])),
  );

  private readonly depths = new Map<SourceFunction, number>();
  private readonly finals = new Map<SourceFunction, ReturnType<CallGraph['callee']>>();

  /** `passesOf` gives the way of a function that another calls. */
  constructor(
    private readonly source: Source,
    private readonly passesOf: (code: Code) => readonly StagePass[],
  ) {}

  of(entry: SourceFunction, passes = this.passesOf(entry.code!)): Timeline {
    const timeline = tracedTimeline(codeIn(this.source, entry.code!), passes, {
      ...this.source,
      target: entry.target,
      calleeVectors: this.calleeVectors,
    });
    const callees = once(() => {
      const caller = firstMirOf(timeline);
      return caller && needsBelow(caller, entry.name, this.graphFor(assumedStackOf(caller, entry)));
    });
    return { ...timeline, callees };
  }

  readonly calleeVectors: CalleeVectors = (name) => {
    if (this.depthBelow(name, 0) === Infinity) return undefined;
    const entry = this.byName().get(name)!;
    const { own, fn } = this.finalOf(entry);
    const needs = fn && together(own, this.of(entry).callees!()!);
    // To expand a copy between AGPRs, gfx908 takes whichever VGPR is free.
    return needs?.isComplete && (needs.agpr === 0 || entry.target.has('gfx90a-insts')) ? needs : undefined;
  };

  /** The longest chain of calls from a function. Infinite if it may recur, or reach code that a linker chooses. */
  private depthBelow(name: string | undefined, above: number): number {
    const entry = name === undefined ? undefined : this.byName().get(name);
    if (!entry?.code || above > DEEPEST_KNOWN_CALLS) return Infinity;
    if (!this.depths.has(entry)) {
      this.depths.set(entry, Infinity);
      const fn = firstMirOf(this.of(entry));
      const isExact = fn && /^(?:external|internal|private)$/.test(fn.ir.symbol?.linkage ?? 'external');
      const below =
        isExact && fn.instructions.filter(isCall).map((call) => this.depthBelow(calleeNameOf(call), above + 1));
      if (below)
        this.depths.set(
          entry,
          below.reduce((most, depth) => Math.max(most, depth + 1), 0),
        );
    }
    return this.depths.get(entry)!;
  }

  private graphFor(stack: number): CallGraph {
    const assumption = `As in llc, a recursive call is given ${stackPhrase(stack)} of its own, though each level needs a frame.`;
    return {
      recursion: { ...NO_NEEDS, scratchBytes: stack, assumptions: [assumption] },
      callee: (name) => {
        const entry = name === undefined ? undefined : this.byName().get(name);
        return entry ? this.finalOf(entry) : { own: this.assumedFor(name, stack) };
      },
    };
  }

  private finalOf(entry: SourceFunction): ReturnType<CallGraph['callee']> {
    if (this.finals.has(entry)) return this.finals.get(entry)!;
    const last = entry.code && lastReached(this.of(entry));
    const fn = last && !last.stop() ? mirOf(last.code()) : undefined;
    const own = fn && ownNeedsOf(fn, entry.target);
    const final = own ? { own, fn } : { own: uncounted(`${quote(entry.name)}, which is not compiled to its end,`) };
    this.finals.set(entry, final);
    return final;
  }

  private readonly mostOfAnyCallable = once((): CalleeNeeds => {
    const callable = this.source.functions.filter((entry) => {
      const fn = entry.code && firstMirOf(this.of(entry));
      return !fn || !isEntry(fn);
    });
    return callable.map((entry) => this.finalOf(entry).own).reduce(together, NO_NEEDS);
  });

  private assumedFor(name: string | undefined, stack: number): CalleeNeeds {
    const most = this.mostOfAnyCallable();
    const subject = name === undefined ? 'a call through a pointer' : `${quote(name)}, which is not in this file,`;
    const assumption = `As in llc, ${subject} is taken to need ${stackPhrase(stack)}, and the most registers of any callable function here.`;
    return {
      ...most,
      usesVcc: true,
      usesFlatScratch: true,
      scratchBytes: stack,
      assumptions: [assumption, ...most.assumptions],
    };
  }
}

function firstMirOf(timeline: Timeline): MachineFunction | undefined {
  for (const snapshot of reached(timeline)) if (mirOf(snapshot.code())) return mirOf(snapshot.code());
  return undefined;
}
