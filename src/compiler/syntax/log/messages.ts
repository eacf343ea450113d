// What the compiler says between dumps, and as it dies.
import type { Diagnostic } from '../diagnostics.ts';
import { countLines } from './sections.ts';

export interface Crash {
  readonly message: string;
  readonly line: number;
  /** The title of the pass that was running, and its function, if the log says. */
  readonly title: string | undefined;
  readonly functionName: string | undefined;
}

const FATAL =
  /^(?:LLVM ERROR: |fatal error: |\*\*\* Bad machine code|UNREACHABLE executed|.{0,400}: Assertion [`'].{0,999} failed|Assertion failed).*/m;
const DEATH = /^(?:PLEASE submit a bug report|Stack dump:|Segmentation fault)/m;
const RUNNING = /^\d+\.\s+Running pass ['"](.{1,200}?)['"] on (?:function ['"]@?"?(.*?)"?['"]|module)/gm;
const MESSAGE = /^(?:[^\s;#]{1,400}: )?(error|warning): (.*)/gm;
const LONGEST_MESSAGE = 500;

/** `text` starts on `line`. */
export function crashIn(text: string, line: number): Crash | undefined {
  const fatal = FATAL.exec(text);
  const found = fatal ?? DEATH.exec(text);
  if (!found) return undefined;
  const running = [...text.slice(found.index).matchAll(RUNNING)].at(-1);
  return {
    message: fatal?.[0].slice(0, LONGEST_MESSAGE) ?? 'The compiler crashed with no message.',
    line: line + countLines(text.slice(0, found.index)),
    title: running?.[1],
    functionName: running?.[2],
  };
}

export function messagesIn(text: string, line: number): Diagnostic[] {
  let counted = 0;
  return [...text.matchAll(MESSAGE)].map(({ 1: severity, 2: words, index }) => {
    line += countLines(text.slice(counted, index));
    counted = index;
    return atLine(line, severity as Diagnostic['severity'], `the compiler says: ${words.slice(0, LONGEST_MESSAGE)}`);
  });
}

export function atLine(line: number, severity: Diagnostic['severity'], message: string): Diagnostic {
  return { severity, message, span: { line, column: 1, endColumn: 1 } };
}
