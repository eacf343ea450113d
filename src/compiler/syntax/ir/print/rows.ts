import { HEADER_ID } from '../../../ir/definition.ts';
import type { IrDefinition } from '../../../ir/definition.ts';
import { IrInstruction } from '../../../ir/instruction.ts';
import type { Local } from '../../../ir/values.ts';
import type { IrRow } from '../rows.ts';
import { printHeader } from './globals.ts';
import { printInstruction } from './instructions.ts';

/** An entry block that has no name has no label. */
export function rowsOf(definition: IrDefinition): IrRow[] {
  const firstLine = definition.symbol.span?.line ?? 1;
  const row = ({ id, span }: Local, text: string): IrRow => ({ id, text, line: span?.line ?? firstLine, span });
  const rows = definition.blocks.flatMap((block, index) => [
    ...(index === 0 && block.isNumbered ? [] : [row(block, `${block.spelling.slice(1)}:`)]),
    ...block.instructions.map((each) => row(each, printInstruction(each))),
  ]);
  return [{ id: HEADER_ID, text: printHeader(definition), line: firstLine, span: definition.symbol.span }, ...rows];
}

/** Of an instruction, or else the function's first line. */
export function printRow(definition: IrDefinition, subject: object): string {
  return subject instanceof IrInstruction ? printInstruction(subject) : printHeader(definition);
}
