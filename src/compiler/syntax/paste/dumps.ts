// What `-print-before`, `-print-after`, `-debug` and the verifier write: nearly MIR, with a header of its own.
import { bodyLines, isCode } from './code.ts';
import { madeUp, overwritten } from './lines.ts';
import type { Line, Notes } from './lines.ts';

export const DUMP_START = /^[# ]*Machine code for function (.+?):(?: (.*))?$/;
export const DUMP_END = /^[# ]*End machine code/;
export const BANNER = /^[#; ]*(?:\*\*\* IR Dump )(Before|After) (.*?)(?: \*\*\*:?)?$|^# (Before|After) (.*)/;

const PROPERTIES = {
  tracksRegLiveness: 'TracksLiveness',
  legalized: 'Legalized',
  regBankSelected: 'RegBankSelected',
  selected: 'Selected',
  failedISel: 'FailedISel',
};

const FRAME_OBJECT = /^ *fi#(-?\d+): (?:id=(\d+) )?(?:size=(\d+)|variable sized), align=(\d+)(?:.*\[SP([-+]\d+)?\])?/;
const STACK_IDS: Readonly<Record<string, string>> = { 1: 'sgpr-spill' };

/** `after-legalizer`, from a banner. */
export function momentOf(banner: string): string {
  const [when, title] = BANNER.exec(banner)!.slice(1).filter(Boolean);
  const pass = /\(([\w-]+)\)$/.exec(title)?.[1] ?? title ?? '';
  return `${when} ${pass}`
    .toLowerCase()
    .match(/[a-z\d]+/g)!
    .join('-');
}

/** `lines` start at the line that DUMP_START matches. */
export function dumpDocument(lines: readonly Line[], name: string, notes: Notes): Line[] {
  const [start] = lines;
  const first = lines.findIndex(isCode);
  const preamble = lines.slice(1, first < 0 ? undefined : first).map(({ text }) => text);
  const body =
    first < 0 ? [] : bodyLines(withExplicitExits(lines.slice(first)), notes).flatMap((line) => readable(line, notes));
  const code = body.map(({ text }) => text).join('\n');
  const properties = DUMP_START.exec(start.text)![2]?.split(/, */) ?? [];
  const header = [
    '---',
    `name: '${name.replaceAll("'", "''")}'`,
    ...Object.entries(PROPERTIES).map(([key, word]) => `${key}: ${properties.includes(word)}`),
    ...(properties.includes('IsSSA') ? [] : ['isSSA: false']),
    ...liveInEntries(preamble, code),
    ...frameEntries(preamble, code),
    ...frameRegisterEntries(code),
    ...(code.includes('ADJCALLSTACK') ? ['frameInfo: { adjustsStack: true }'] : []),
    'body: |',
  ];
  return [...madeUp(start, header), ...body];
}

/** In a dump, a block that lists no successors has none. In MIR, it has those that its branches imply. */
function withExplicitExits(lines: readonly Line[]): Line[] {
  return lines.flatMap((line, index) => {
    if (!/^ *(?:\d+B +)?bb\.\d/.test(line.text)) return line;
    const listsSuccessors = lines.slice(index + 1, index + 3).some(({ text }) => /^ *successors:/.test(text));
    return listsSuccessors ? line : [line, ...madeUp(line, ['  successors:'])];
  });
}

function readable(line: Line, notes: Notes): Line[] {
  if (/^ *DBG_/.test(line.text) || line.text.includes('debug-location'))
    notes.add(line, 'debug information is set aside');
  if (/^ *DBG_/.test(line.text)) return [];
  if (line.text.includes('<regmask '))
    notes.add(line, "a dump cuts a call's register mask short, so csr_amdgpu is assumed");
  // A dump puts the brace of a bundle after the comment that gives its source line.
  if (line.text.endsWith(' {')) line = overwritten(line, /;.*(?= \{$)/);
  line = overwritten(line, /<regmask [^<>]*>/, 'csr_amdgpu');
  line = overwritten(line, /,? debug-location !\d+/);
  // MIR has no way to write a label with spaces in it.
  return [
    /^ *bb\.\d+\.[\w.$-]*(?:[^\w.$ :-]| [^(])/.test(line.text) ? overwritten(line, /(?<=bb\.\d+)\..*(?=:$)/) : line,
  ];
}

/** A virtual register that the code does not mention has no known class, so it is left out. */
function liveInEntries(preamble: readonly string[], code: string): string[] {
  const list = preamble.find((text) => text.includes('Function Live Ins:')) ?? '';
  const mentioned = new Set(code.match(/%\d+(?=:)/g));
  const entries = [...list.matchAll(/(\$\w+)(?: in (%\d+))?/g)].map(
    ([, physical, virtual]) =>
      `  - { reg: '${physical}'${mentioned.has(virtual) ? `, virtual-reg: '${virtual}'` : ''} }`,
  );
  return ['liveins:', ...entries];
}

function frameEntries(preamble: readonly string[], code: string): string[] {
  const names = new Map([...code.matchAll(/%stack\.(\d+)\.([\w.$-]+)/g)].map(([, id, name]) => [id, name]));
  const lowest = Number(/fi#(-\d+)/.exec(preamble.join())?.[1] ?? 0);
  const [fixed, free] = [['fixedStack:'], ['stack:']];
  for (const text of preamble) {
    const [, index, stackId, size, alignment, offset = '0'] = FRAME_OBJECT.exec(text) ?? [];
    if (index === undefined) continue;
    const isFixed = index.startsWith('-');
    const fields = [
      `id: ${isFixed ? Number(index) - lowest : index}`,
      names.has(index) && `name: '${names.get(index)}'`,
      size === undefined ? 'type: variable-sized' : `size: ${size}`,
      `alignment: ${alignment}, offset: ${Number(offset)}`,
      STACK_IDS[stackId] && `stack-id: ${STACK_IDS[stackId]}`,
    ];
    (isFixed ? fixed : free).push(`  - { ${fields.filter(Boolean).join(', ')} }`);
  }
  return [fixed, free].flatMap((list) => (list.length > 1 ? list : []));
}

/** A dump does not say which registers hold the stack, but the code reads them with no definition. */
function frameRegisterEntries(code: string): string[] {
  const descriptor =
    /(?:BUFFER_.{0,200}?|= COPY )(\$sgpr\d+(?:_sgpr\d+){3})(?:,.{0,400}addrspace 5\)|$)/m.exec(code)?.[1] ??
    /SI_(?:CALL|TCRETURN).{0,4000}?implicit (\$sgpr0_sgpr1_sgpr2_sgpr3)\b/.exec(code)?.[1];
  const usesFrame = /addrspace 5\)|%stack\.|ADJCALLSTACK|SI_CALL/.test(code);
  const entries = [
    descriptor && `  scratchRSrcReg: '${descriptor}'`,
    /\$sgpr32\b/.test(code) && "  stackPtrOffsetReg: '$sgpr32'",
    /\$sgpr33\b/.test(code) && "  frameOffsetReg: '$sgpr33'",
  ];
  return usesFrame ? ['machineFunctionInfo:', ...entries.filter((entry) => typeof entry === 'string')] : [];
}
