import type { Span } from './instruction.ts';

/** A span as one small integer where it fits, which saves an object for each instruction that was read. */
export type PackedSpan = Span | number;

const LENGTH_BITS = 8;
const COLUMN_BITS = 4;
const LINE_BITS = 18;

export function packSpan(span: Span): PackedSpan {
  const { line, column } = span;
  const length = span.endColumn - column;
  if (line >> LINE_BITS || column >> COLUMN_BITS || length >> LENGTH_BITS) return span;
  return (((line << COLUMN_BITS) | column) << LENGTH_BITS) | length;
}

export function unpackSpan(packed: PackedSpan): Span {
  if (typeof packed !== 'number') return packed;
  const length = packed & ((1 << LENGTH_BITS) - 1);
  const column = (packed >> LENGTH_BITS) & ((1 << COLUMN_BITS) - 1);
  return { line: packed >> (LENGTH_BITS + COLUMN_BITS), column, endColumn: column + length };
}
