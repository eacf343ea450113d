// What an instruction has besides its meaning. There are many instructions, so it is kept in one field.
import type { Span } from './instruction.ts';

export interface Annotations {
  readonly span: Span | undefined;
  readonly attachments: readonly string[] | undefined;
  readonly isBundledWithPrevious: boolean;
}

/** Nearly all have nothing, which is 0, or only a span that fits in one small integer. */
export type PackedAnnotations = Annotations | number;

export const NO_ANNOTATIONS = 0;

const LENGTH_BITS = 8;
const COLUMN_BITS = 4;
const LINE_BITS = 18;

export function packAnnotations(
  span: Span | undefined,
  attachments: readonly string[] | undefined,
  isBundledWithPrevious: boolean,
): PackedAnnotations {
  const packed = attachments || isBundledWithPrevious ? undefined : span ? packSpan(span) : NO_ANNOTATIONS;
  return packed ?? { span, attachments, isBundledWithPrevious };
}

export function spanIn(packed: PackedAnnotations): Span | undefined {
  if (typeof packed !== 'number') return packed.span;
  if (packed === NO_ANNOTATIONS) return undefined;
  const length = packed & ((1 << LENGTH_BITS) - 1);
  const column = (packed >> LENGTH_BITS) & ((1 << COLUMN_BITS) - 1);
  return { line: packed >> (LENGTH_BITS + COLUMN_BITS), column, endColumn: column + length };
}

function packSpan({ line, column, endColumn }: Span): number | undefined {
  const length = endColumn - column;
  if (line >> LINE_BITS || column >> COLUMN_BITS || length >> LENGTH_BITS) return undefined;
  return (((line << COLUMN_BITS) | column) << LENGTH_BITS) | length;
}
