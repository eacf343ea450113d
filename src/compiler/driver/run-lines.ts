import type { Diagnostic } from '../syntax/diagnostics.ts';
import { sizeRefusal } from '../syntax/limits.ts';
import { withoutColours } from '../syntax/paste/lines.ts';
import { fileCheckIn } from './file-check.ts';
import type { FileCheckCall } from './file-check.ts';
import { parseFlags, UsageError } from './flags.ts';
import type { Flags } from './flags.ts';
import { renamedPassNote, usesRenamedPass } from './renamed-pass.ts';

/** A lit `RUN:` line that calls llc, or such a command in the text around a paste. */
export interface RunLine {
  readonly line: number;
  /** llc's flags, without the input, the output and redirections. */
  readonly args: readonly string[];
  readonly flags: Flags;
  /** Why the flags could not be read, in which case they are empty. */
  readonly problem?: string;
  readonly fileCheck?: FileCheckCall;
  /** Advice on a flag whose meaning has changed. */
  readonly note?: Diagnostic;
}

/** Both may come after the marks of a quotation or of a diff's added line. */
const RUN = /^[>+\s]{0,40}(?:#|;|\/\/){1,9}\s{0,40}RUN:(.*)$/;
const PROMPT =
  /^(?:[>+\s]{0,40}(?:\S{0,200}[$%>❯]\s+|\S{1,200}#\s+|0\.\s+Program arguments: )?|[^`#;]{0,400}`(?:\$ )?)(\S{0,200}\bllc(?:-\d+|\.exe)?\s[^`]*)/;
const WORD = /(?:'[^']*'|"[^"]*"|[^\s'"])+/g;
const LLC = /(^|[/\\])(llc(-\d+|\.exe)?|mirscope)$/;
const STAGE_LIMIT = /^--?(?:start|stop)-(?:before|after)=/;
const LONGEST_COMMAND = 10_000;

interface Command {
  readonly line: number;
  readonly isPrompt: boolean;
  text: string;
}

export function findRunLines(source: string): RunLine[] {
  if (!/RUN:|llc/.test(source) || sizeRefusal(source)) return [];
  const lines = withoutColours(source)
    .replace(/^\uFEFF/, '')
    .split(/\r\n?|\n/);
  const isLlvmIr = /\bdefine\s/.test(source) && !/\bbb\.\d/.test(source);
  return commandsIn(lines).flatMap(({ line, isPrompt, text }) => {
    const args = llcArgumentsIn(text);
    if (!args || (isPrompt && !args.some((word) => word.startsWith('-')))) return [];
    // Beside MIR, a command on LLVM IR says how the MIR was made: only its target still applies.
    const madeTheInput = isPrompt && !isLlvmIr && !args.some((word) => /\.mir$|^--?(?:run-pass|start-)/.test(word));
    const read = readRunLine(line, madeTheInput ? args.filter((word) => !STAGE_LIMIT.test(word)) : args);
    const fileCheck = fileCheckIn(text.match(WORD) ?? []);
    const runLine = fileCheck ? { ...read, fileCheck } : read;
    if (isPrompt && runLine.problem) return [];
    return usesRenamedPass(runLine.flags) ? { ...runLine, note: renamedPassNote(lines, line) } : runLine;
  });
}

/** With their continuation lines joined. */
function commandsIn(lines: readonly string[]): Command[] {
  const commands: Command[] = [];
  let open: Command | undefined;
  lines.forEach((written, index) => {
    if (written.length > LONGEST_COMMAND || !(open?.isPrompt || written.includes('RUN:') || written.includes('llc')))
      return;
    const text = written.trim();
    const run = RUN.exec(text)?.[1];
    const part = run ?? (open?.isPrompt ? text.replace(/^[>+\s]+/, '') : PROMPT.exec(text)?.[1]);
    if (part === undefined) return;
    if (!open) commands.push((open = { line: index + 1, isPrompt: run === undefined, text: '' }));
    open.text += ` ${part.replace(/\\$/, '')}`;
    if (!part.endsWith('\\') || open.text.length > LONGEST_COMMAND) open = undefined;
  });
  return commands;
}

/** The flags that a shell command gives to llc, if it calls llc. */
function llcArgumentsIn(command: string): string[] | undefined {
  const words = command.match(WORD) ?? [];
  const start = words.findIndex((word) => LLC.test(word));
  if (start < 0) return undefined;
  const args: string[] = [];
  for (let index = start + 1; index < words.length && !/^(\||&&|;)/.test(words[index]); index++) {
    const word = words[index];
    if (/^(\d?[<>]|--?o)$/.test(word)) index++;
    else if (!/^(\d?[<>]|%|--?o=|-$)/.test(word)) args.push(word.replace(/['"]/g, ''));
  }
  return args;
}

function readRunLine(line: number, args: readonly string[]): RunLine {
  try {
    return { line, args, flags: parseFlags(args) };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { line, args, flags: { unknown: [] }, problem: error.message };
  }
}
