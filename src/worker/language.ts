// Hovers and completion. The glossary loads on first use, after the first diagrams.
import type { Completion } from '../compiler/language/completion.ts';
import type { Hover } from '../compiler/language/hover.ts';
import { isIrLine } from '../compiler/language/ir-text.ts';
import { createSubtarget, type TargetOptions } from '../compiler/target/subtarget.ts';

export async function hover(
  line: string,
  offset: number,
  target: TargetOptions,
  hasShortNames: boolean,
): Promise<Hover | undefined> {
  if (isIrLine(line)) return (await import('../compiler/language/ir-hover.ts')).irHoverAt(line, offset);
  const { hoverAt } = await import('../compiler/language/hover.ts');
  return hoverAt(line, offset, createSubtarget(target), hasShortNames);
}

export async function completion(lineStart: string, target: TargetOptions): Promise<Completion> {
  const { completionAt } = await import('../compiler/language/completion.ts');
  return completionAt(lineStart, createSubtarget(target));
}
