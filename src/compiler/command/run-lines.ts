import { parseFlags, UsageError } from './flags.ts';
import type { Flags } from './flags.ts';

/** A lit `RUN:` line that calls llc. */
export interface RunLine {
  readonly line: number;
  /** llc's flags, without the input, the output and redirections. */
  readonly args: readonly string[];
  readonly flags: Flags;
  /** Why the flags could not be read, in which case they are empty. */
  readonly problem?: string;
}

const RUN = /^[ \t]*(?:#|;|\/\/)+[ \t]*RUN:(.*)$/;
const WORD = /(?:'[^']*'|"[^"]*"|[^\s'"])+/g;
const LLC = /(^|\/)(llc(-\d+)?|mirscope)$/;

export function findRunLines(source: string): RunLine[] {
  if (!source.includes('RUN:')) return [];
  const runLines: RunLine[] = [];
  let pending: { line: number; command: string } | undefined;
  source.split(/\r\n?|\n/).forEach((text, index) => {
    const part = RUN.exec(text.trim())?.[1];
    if (part === undefined) return;
    pending = { line: pending?.line ?? index + 1, command: `${pending?.command ?? ''} ${part.replace(/\\$/, '')}` };
    if (part.endsWith('\\')) return;
    const args = llcArgumentsIn(pending.command);
    if (args) runLines.push(readRunLine(pending.line, args));
    pending = undefined;
  });
  return runLines;
}

/** The flags that a shell command gives to llc, if it calls llc. */
export function llcArgumentsIn(command: string): string[] | undefined {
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
