// The source lines and variables of MIR, from its metadata or from the comments of a dump.
import type { MachineFunction } from '../mir/function.ts';
import type { Instruction } from '../mir/instruction.ts';
import type { DebugInfo, VariableMark } from '../mir/source-place.ts';
import { memoized } from '../target/decode.ts';
import { placeInMetadata, variableInMetadata } from './debug-metadata.ts';
import { COMPUTES, printedPlace } from './printed-place.ts';

const LOCATION = 'debug-location ';

/** `commentOf` gives what follows an instruction's `;` in a dump. */
export function debugInfoOf(fn: MachineFunction, commentOf: (id: number) => string | undefined): DebugInfo {
  const inMetadata = memoized(
    (attachment: string) => placeInMetadata(attachment.slice(LOCATION.length), fn.ir) ?? null,
  );
  const inComment = memoized((comment: string) => printedPlace(comment) ?? null);
  const placeOf: DebugInfo['placeOf'] = (instruction) => {
    const attachment = instruction.attachments?.find((each) => each.startsWith(LOCATION));
    if (attachment) return inMetadata(attachment) ?? undefined;
    const comment = commentOf(instruction.id);
    return (comment && inComment(comment)) || undefined;
  };
  const candidates = fn.mayHave('debug') ? fn.instructions : [];
  return { placeOf, variables: candidates.flatMap((instruction) => markOf(instruction, fn) ?? []) };
}

function markOf(instruction: Instruction, { ir }: MachineFunction): VariableMark | undefined {
  if (instruction.opcode !== 'DBG_VALUE') return undefined;
  const [operand, offset, variable, expression] = instruction.operands;
  if (operand?.kind !== 'register' || offset?.kind !== 'register' || variable?.kind !== 'opaque') return undefined;
  if (expression?.kind === 'opaque' && COMPUTES.test(expression.text)) return undefined;
  const name = /^!"(.+)"$/.exec(variable.text)?.[1] ?? variableInMetadata(variable.text, ir);
  return name ? { name, operand, point: instruction } : undefined;
}

/** The comments of a pasted dump that give source lines, by the line of the paste. */
export function dumpCommentsIn(text: string): Map<number, string> {
  const comments = new Map<number, string>();
  if (!/debug-location !\d+[^\n;]{0,2000};/.test(text)) return comments;
  text.split(/\r\n?|\n/).forEach((line, index) => {
    const start = line.includes('debug-location') ? line.lastIndexOf('; ') : -1;
    if (start >= 0) comments.set(index + 1, line.slice(start + 2).replace(/ \{$/, ''));
  });
  return comments;
}
