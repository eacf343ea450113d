import type { Block } from './block.ts';
import type { Instruction } from './instruction.ts';
import type { RegisterOperand } from './operands.ts';

/** A place in the program that was compiled. Lines and columns count from 1, and 0 is an unknown column. */
export interface SourcePlace {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

/**
 * The one place to show of a chain that leads from inlined code out through its callers: the first that is in the
 * same file as the last. A line of the user's own says more than one in a header. Line 0 stands for no line.
 */
export function ownPlace(chain: readonly SourcePlace[]): SourcePlace | undefined {
  return chain.find(({ file, line }) => line > 0 && file === chain.at(-1)!.file);
}

export function joinedPath(folder: string, name: string): string {
  return /^(?:\/|[A-Za-z]:)/.test(name) || /^\.?$/.test(folder) || !name
    ? name
    : `${folder}/${name.replace(/^\.\//, '')}`;
}

/** From just after `point`, the register holds a variable of the program, or a part of one. */
export interface VariableMark {
  readonly name: string;
  readonly operand: RegisterOperand;
  readonly point: Instruction | Block;
}

/** What ties a function's code to the program that it was compiled from. */
export interface DebugInfo {
  placeOf(instruction: Instruction): SourcePlace | undefined;
  readonly variables: readonly VariableMark[];
}
