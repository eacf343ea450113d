// For a test of a pass that we do not run: its input, and then the code that its CHECK lines describe.
import type { MirCode } from '../../driver/code.ts';
import { INPUT } from '../../driver/stages.ts';
import type { MachineFunction } from '../../mir/function.ts';
import type { VirtualRegister } from '../../mir/registers.ts';
import { describedLines, undefinedNumbers } from '../../syntax/checks/described-code.ts';
import type { DescribedLine } from '../../syntax/checks/described-code.ts';
import type { Directive } from '../../syntax/checks/directives.ts';
import type { Diagnostic } from '../../syntax/diagnostics.ts';
import { SharedOperands } from '../../syntax/log/dump-operands.ts';
import { readMachineDump } from '../../syntax/log/machine-dump.ts';
import type { ReadDump } from '../../syntax/log/machine-dump.ts';
import type { Subtarget } from '../../target/subtarget.ts';
import { firstState } from '../ancestry.ts';
import type { Link } from '../data.ts';
import { inferLinks } from '../inference/infer.ts';
import { outlineOf } from '../inference/outline.ts';
import { once } from '../once.ts';
import type { Snapshot, Timeline } from '../timeline.ts';
import { tracedTimeline } from '../traced.ts';
import type { Setting } from '../traced.ts';

const KEY = 'checks';
const STRUCTURE = /^(?:bb\.\d|liveins:|successors:|\})/;

export interface LitTest {
  readonly directives: readonly Directive[];
  /** As the RUN line names them. */
  readonly passes: readonly string[];
  /** LLVM's script wrote the lines, so they leave nothing out. */
  readonly isGenerated: boolean;
}

/** Undefined if the lines spell out no instruction. */
export function expectedTimeline(
  input: MirCode,
  { directives, passes, isGenerated }: LitTest,
  setting: Setting,
): { timeline: Timeline; diagnostics: Diagnostic[] } | undefined {
  const { target } = setting;
  let lines = describedLines(directives);
  // A pass may leave nothing, but lines written by hand that name no instruction are about something else.
  if (lines.length === 0 || (!isGenerated && lines.every(({ text }) => STRUCTURE.test(text)))) return undefined;
  if (undefinedNumbers(lines).length > 0)
    lines = describedLines(
      directives,
      aliasesFor(undefinedNumbers(lines), input.fn, read(lines, input.fn, target).fn, target),
    );
  const { fn, assumptions: unknowns } = read(lines, input.fn, target);

  const [loose] = undefinedNumbers(lines);
  const numbers = new Set(lines.filter(({ text }) => !STRUCTURE.test(text)).map(({ number }) => number));
  const [, ...later] = directives.filter(({ span }) => numbers.has(span.line));
  const doubts: [line: number | undefined | false | '', message: string][] = [
    [
      !isGenerated && later.find(({ kind }) => kind === '' || kind === 'DAG')?.span.line,
      'These CHECK lines may leave instructions out, and the figures count only those that they spell out.',
    ],
    [lines.find(({ isVague }) => isVague)?.number, 'A pattern is shown as it is, and is taken to be no register.'],
    [
      loose && lines.find(({ text }) => text.includes(loose))?.number,
      `No CHECK line defines ${loose} by that number, so the figures leave it out.`,
    ],
    ...unknowns.map((message): [number, string] => [lines[0].number, message]),
  ];
  const diagnostics = doubts.flatMap(([line, message]): Diagnostic[] => {
    const span = directives.find((directive) => directive.span.line === line)?.span;
    return span ? [{ severity: 'warning', message, span, functionName: fn.name }] : [];
  });

  const start = tracedTimeline(input, [], setting);
  const prefixes = [...new Set(directives.map(({ prefix }) => prefix))].join(' and ');
  const links = once(() => linksBetween(input.fn, fn, target));
  const earlierNames = once(() => new Map(heirsOf(input.fn, fn, links()).map(([old, heir]) => [heir.name, old.name])));
  const snapshot: Snapshot = {
    ...firstState({ language: 'mir', fn }),
    key: KEY,
    traits: {
      label: passes.join(', '),
      purpose: `MIRscope does not run this. On the right is the code that the test's ${prefixes} lines describe.`,
      author: 'llc itself',
      language: 'mir',
    },
    passes,
    previous: start.snapshots[0],
    links,
    inEarlierNames: (text) => text.replace(/%\w+/g, (name) => earlierNames().get(name) ?? name),
    stop: () => undefined,
    isIdle: () => false,
    trace: () => undefined,
    text: () => `${lines.map(({ text }) => (text.startsWith('bb.') ? text : `  ${text}`)).join('\n')}\n`,
  };
  const timeline: Timeline = {
    ...start,
    snapshots: [...start.snapshots, snapshot],
    rankOf: (key) => Number(key !== INPUT.key),
    passFlags: () => undefined,
    assumptions: diagnostics.map(({ message }) => message),
  };
  return { timeline, diagnostics };
}

/** With the reader of dumps, which verifies nothing and shows what it does not know as it is. */
function read(described: readonly DescribedLine[], input: MachineFunction, target: Subtarget): ReadDump {
  // The lines of a function with one block often leave its label out.
  const lines = described[0].text.startsWith('bb.') ? described : [{ ...described[0], text: 'bb.0:' }, ...described];
  const text = ['', ...lines.map((line) => line.text.replace(/ ?\/\*.*?\*\//g, ''))].join('\n');
  const setting = {
    target,
    ir: input.ir,
    ldsBytes: input.info.ldsSize,
    firstSpillSlot: 0,
    shared: new SharedOperands(),
  };
  const dump = readMachineDump(
    { language: 'mir', functionName: input.name, text, line: 0, isCutShort: false },
    setting,
  );
  const { fn } = dump;
  for (const place of [...fn.blocks, ...fn.instructions])
    place.span &&= { ...place.span, line: (lines[place.span.line - 1] ?? lines[0]).number };
  [fn.info, fn.frame, fn.span] = [input.info, input.frame, input.span];
  return dump;
}

function linksBetween(before: MachineFunction, after: MachineFunction, target: Subtarget): Link[] {
  const [earlier, later] = [before, after].map((fn) => outlineOf(fn, target, { keepsNames: false }));
  return inferLinks(earlier, later);
}

/** A number that the lines use and never define is the input's, and goes where its definition has gone. */
function aliasesFor(
  numbers: readonly string[],
  input: MachineFunction,
  expected: MachineFunction,
  target: Subtarget,
): Map<string, string> {
  const heirs = heirsOf(input, expected, linksBetween(input, expected, target));
  const aliases = heirs.map(([old, heir]): [string, string] => [`%${old.llcNumber ?? old.id}`, heir.name]);
  return new Map(aliases.filter(([number]) => numbers.includes(number)));
}

/** The results of each instruction that is still there, as the input and the lines have them. */
function heirsOf(
  input: MachineFunction,
  expected: MachineFunction,
  links: readonly Link[],
): [VirtualRegister, VirtualRegister][] {
  const [earlier, later] = [input, expected].map(
    (fn) => new Map(fn.instructions.map(({ id, results }) => [id, results])),
  );
  return links
    .filter(({ kind }) => kind === 'same')
    .flatMap(({ before, after }) =>
      earlier.get(before!)!.flatMap((old, place): [VirtualRegister, VirtualRegister][] => {
        const heir = later.get(after!)![place];
        return old.isVirtual && heir?.isVirtual ? [[old, heir]] : [];
      }),
    );
}
