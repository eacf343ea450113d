import { HEADER_ID } from '../../../ir/definition.ts';
import type { IrDefinition } from '../../../ir/definition.ts';
import { printHeader } from './globals.ts';
import { printInstruction } from './instructions.ts';

/** A function's first line, a label or an instruction, with the names and numbers that the source has. */
export interface IrRow {
  readonly kind: 'header' | 'label' | 'instruction';
  readonly id: number;
  readonly text: string;
  /** Of the source. */
  readonly line: number | undefined;
}

export function rowsOf(definition: IrDefinition): IrRow[] {
  const rows: IrRow[] = [
    { kind: 'header', id: HEADER_ID, text: printHeader(definition), line: definition.symbol.span?.line },
  ];
  for (const block of definition.blocks) {
    rows.push({ kind: 'label', id: block.id, text: `${block.spelling.slice(1)}:`, line: block.span?.line });
    for (const each of block.instructions) {
      rows.push({ kind: 'instruction', id: each.id, text: printInstruction(each), line: each.span?.line });
    }
  }
  return rows;
}
