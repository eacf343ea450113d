// The index of a log: its functions, and for each the passes that ran and where their dumps are.
import type { Diagnostic } from '../diagnostics.ts';
import { LIMITS, pastLimit } from '../limits.ts';
import { AssemblyOutput } from './assembly-output.ts';
import { firstLineOf, hasBlocks, hasProperty, irDumpsIn, isSameCode, machineDumpIn } from './dumps.ts';
import type { Dump } from './dumps.ts';
import { atLine, crashIn, messagesIn } from './messages.ts';
import type { Crash } from './messages.ts';
import { plainLog } from './plain-text.ts';
import { BANNER_START } from './recognise.ts';
import { countLines, sectionsOf } from './sections.ts';
import type { Banner, Section } from './sections.ts';

/** What one banner says of one function. */
export interface Entry {
  readonly banner: Banner;
  readonly line: number;
  /** The same object for as long as the code stays the same. Undefined where the log has only a loop or a region. */
  readonly dump: Dump | undefined;
}

/** What one run of the compiler wrote. A log may hold several, one for each GPU. */
export interface Run {
  readonly functions: Map<string, LoggedFunction>;
  readonly assembly: AssemblyOutput;
  triple?: string;
  hasMachineCode?: boolean;
}

export interface LoggedFunction {
  /** Unique in the log: a function that a later run compiles again is `name (2)`. */
  readonly name: string;
  readonly symbol: string;
  readonly run: Run;
  readonly entries: Entry[];
  /** Its last dump, and its last in each of two forms. */
  latest: Dump;
  latestIr?: Dump;
  latestSsa?: Dump;
  /** The last dump of a whole module that defines it. */
  module?: string;
  crash?: Crash;
}

export interface Log {
  readonly functions: readonly LoggedFunction[];
  readonly diagnostics: readonly Diagnostic[];
  /** It prints every pass, and not only chosen ones. */
  readonly isComplete: boolean;
  /** The compiler's command line, if the log quotes it. */
  readonly command: string | undefined;
}

/** Hears what share of the work is done, from 0 to 1. */
export type Progress = (share: number) => void;

/** Nobody names this many passes by hand. */
const PASSES_OF_WHOLE_PIPELINE = 30;
const TRIPLE = /^target triple = "([^"\n]+)"/m;
const MODULE_HEAD = 4000;
const COMMAND = /^.{0,400}?\b(?:llc|clang|hipcc)\b.{0,20000}?(?:-mcpu|-offload-arch|-target-cpu)[= ].*/m;
const END_OF_IR = /^[^]*(?:\n}|Printing <null> Function)\n|^\n/;
const LAST_INSTRUCTION = /\b(?:S_ENDPGM|S_SETPC|SI_RETURN|SI_TCRETURN)/;

export function indexLog(kept: string, onProgress?: Progress): Log {
  if (kept.length > LIMITS.log) {
    const refusal = atLine(1, 'error', pastLimit('many characters in a log', LIMITS.log));
    return { functions: [], diagnostics: [refusal], isComplete: false, command: undefined };
  }
  const text = plainLog(kept);
  const indexer = new Indexer();
  let last = '';
  for (const section of sectionsOf(text)) {
    indexer.add(section, section.end === text.length);
    onProgress?.(section.end / text.length);
    last = section.text;
  }
  const { functions, diagnostics, passes, omitsDumps } = indexer;
  describeBy(text.slice(0, text.lastIndexOf('\n', text.indexOf(BANNER_START)) + 1), functions);
  const stackDump = last.indexOf('Program arguments:');
  return {
    functions,
    diagnostics,
    isComplete: omitsDumps || passes.size >= PASSES_OF_WHOLE_PIPELINE,
    command: COMMAND.exec(stackDump < 0 ? text.slice(0, MODULE_HEAD) : firstLineOf(last.slice(stackDump)))?.[0],
  };
}

function newRun(): Run {
  return { functions: new Map(), assembly: new AssemblyOutput() };
}

/** A module in front of the first dump describes the functions of which the dumps have none. */
function describeBy(head: string, functions: readonly LoggedFunction[]): void {
  const triple = TRIPLE.exec(head)?.[1];
  if (triple === undefined) return;
  const definitions = new Map(irDumpsIn({ text: head, line: 1 }).map((dump) => [dump.functionName, dump]));
  for (const logged of functions.filter(({ module, symbol }) => !module && definitions.has(symbol))) {
    logged.module = head;
    logged.latestIr ??= definitions.get(logged.symbol);
    logged.run.triple ??= triple;
  }
}

class Indexer {
  readonly functions: LoggedFunction[] = [];
  readonly diagnostics: Diagnostic[] = [];
  readonly passes = new Set<string>();
  omitsDumps = false;
  private run = newRun();
  private firstPass: string | undefined;
  /** The function that was dumped last. */
  private current: LoggedFunction | undefined;
  private readonly nameCounts = new Map<string, number>();

  add(section: Section, isLast: boolean): void {
    const { banner, line } = section;
    this.passes.add(banner.pass);
    this.firstPass ??= banner.pass;
    this.omitsDumps ||= banner.isUnchanged;
    const machine = machineDumpIn(section);
    if (machine) this.addMachineCode(section, machine.dump, isLast);
    else if (banner.isUnchanged)
      for (const each of this.named(banner)) each.entries.push({ banner, line, dump: each.latest });
    else this.addIr(section, isLast);

    const rest = machine?.rest ?? (isLast || banner.isUnchanged ? section.text : textAfterIr(section));
    if (this.run.hasMachineCode && (machine ? !machine.dump.isCutShort : isLast)) {
      const between = rest.replace(machine ? /^.*\n\n?/ : END_OF_IR, '');
      this.run.assembly.add(between, () => line + countLines(section.text) - countLines(between));
    }
    if (!isLast && !/error|warning/.test(rest)) return;
    const restLine = line + countLines(section.text) - countLines(rest);
    for (const message of messagesIn(rest, restLine))
      if (this.diagnostics.length < LIMITS.errors) this.diagnostics.push(message);
    const crash = isLast ? crashIn(rest, restLine) : undefined;
    if (!crash) return;
    this.diagnostics.push(atLine(crash.line, 'error', crash.message));
    const victim = this.run.functions.get(crash.functionName ?? '') ?? this.current;
    if (victim) victim.crash = crash;
  }

  private addMachineCode(section: Section, dump: Dump, isLast: boolean): void {
    const { banner, line } = section;
    const isSsa = hasProperty(dump, 'IsSSA');
    const known = this.run.functions.get(dump.functionName);
    if (isLast && known && dump.isCutShort && !LAST_INSTRUCTION.test(dump.text.trimEnd().split('\n').at(-1)!))
      return this.setAsideCutDump(dump);
    // Before a selector has run, the function is empty.
    if (!hasBlocks(dump)) return void known?.entries.push({ banner, line, dump: known.latest });
    if (isSsa && known?.latest.language === 'mir' && !hasProperty(known.latest, 'IsSSA')) this.run = newRun();
    this.run.hasMachineCode = true;
    const logged = this.record(section, dump);
    if (isSsa) logged.latestSsa = dump;
  }

  private addIr(section: Section, isLast: boolean): void {
    const { banner, text, line } = section;
    const head = text.slice(0, MODULE_HEAD);
    const triple = TRIPLE.exec(head)?.[1];
    const isModule = triple !== undefined || /^(?:; ModuleID|source_filename) = /m.test(head);
    if (isModule && banner.pass === this.firstPass && this.run.hasMachineCode) this.run = newRun();
    this.run.triple ??= triple;
    const dumps = irDumpsIn(section);
    for (const dump of dumps) {
      const known = this.run.functions.get(dump.functionName);
      if (known?.latest.language === 'mir') continue;
      if (isLast && known && dump.isCutShort) return this.setAsideCutDump(dump);
      const logged = this.record(section, dump);
      logged.latestIr = dump;
      // The attributes come last, so a module that is cut short lacks them.
      if (isModule && !(isLast && logged.module)) logged.module = text;
    }
    if (dumps.length > 0 || isModule || !/^[ +-]? {2}\S/m.test(text)) return;
    const owner = this.run.functions.get(banner.functions?.[0] ?? '') ?? this.current;
    if (owner?.latest.language === 'ir') owner.entries.push({ banner, line, dump: undefined });
  }

  private named({ functions }: Banner): LoggedFunction[] {
    if (functions) return functions.flatMap((name) => this.run.functions.get(name) ?? []);
    return [...this.run.functions.values()].filter(({ latest }) => latest.language === 'ir');
  }

  private record({ banner, line }: Section, dump: Dump): LoggedFunction {
    const logged = this.run.functions.get(dump.functionName) ?? this.open(dump);
    if (!isSameCode(logged.latest, dump)) logged.latest = dump;
    logged.entries.push({ banner, line, dump: logged.latest });
    return (this.current = logged);
  }

  private open(first: Dump): LoggedFunction {
    const symbol = first.functionName;
    const count = (this.nameCounts.get(symbol) ?? 0) + 1;
    this.nameCounts.set(symbol, count);
    const name = count === 1 ? symbol : `${symbol} (${count})`;
    const logged: LoggedFunction = { name, symbol, run: this.run, entries: [], latest: first };
    this.run.functions.set(symbol, logged);
    this.functions.push(logged);
    return logged;
  }

  private setAsideCutDump({ line }: Dump): void {
    this.diagnostics.push(atLine(line, 'warning', 'the log ends inside this dump, which is set aside'));
  }
}

/** Messages follow the dump, and a search of all of it would cost more than the rest of the index. */
function textAfterIr({ text }: Section): string {
  return text.slice(text.indexOf('\n', text.length - MODULE_HEAD) + 1);
}
