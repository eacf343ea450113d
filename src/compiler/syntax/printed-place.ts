import { ownPlace } from '../mir/source-place.ts';
import type { SourcePlace } from '../mir/source-place.ts';

/** With any of these, the register holds something from which the variable can be worked out, and not the variable. */
export const COMPUTES = /DW_OP_(?:plus|minus|mul|div|sh[lr]|and|x?or|deref|LLVM_arg)/;

const FRAME = /^(.+?):(\d+)(?::(\d+))?[ \]]*$/;
const LONGEST = 20_000;

/** Reads what llc prints in comments: `a.h:3:5 @[ b.hip:12:9 ]`. Null for a comment that says something else. */
export function printedPlace(comment: string): SourcePlace | undefined | null {
  if (comment.length > LONGEST) return null;
  const frames = comment.split(' @[ ').map((frame) => FRAME.exec(frame.trim()));
  if (frames.includes(null)) return null;
  return ownPlace(
    frames.map((found) => ({ file: found![1], line: Number(found![2]), column: Number(found![3] ?? 0) })),
  );
}
