import type { IrDefinition } from './tree.ts';

/** A definition's header, label or instruction, as it was written. */
export interface IrRow {
  readonly id: number;
  readonly text: string;
  readonly line: number;
}

/** `lines` are those of the whole text, in which `next` is the definition that follows. */
export function rowsOf({ span }: IrDefinition, lines: readonly string[], next?: IrDefinition): IrRow[] {
  const rows: IrRow[] = [];
  const last = next ? Math.max(span.line, next.span.line - 1) : lines.length;
  for (let line = span.line; line <= last; line++) {
    const text = lines[line - 1].trim();
    if (text === '}') break;
    if (text !== '' && !text.startsWith(';')) rows.push({ id: rows.length, text, line });
  }
  return rows;
}
