// Asks the worker about a line of MIR. A question that fails has no answer, since these are only aids.
import type { Completion } from '../compiler/language/completion.ts';
import type { Hover } from '../compiler/language/hover.ts';
import { isAssemblyInstruction } from '../compiler/syntax/assembly/recognise.ts';
import type { TargetOptions } from '../compiler/target/subtarget.ts';
import { engine } from '../worker/engine.ts';
import { useStore } from './store.ts';

/** Beyond this, a line is no instruction that anyone reads. */
const LONGEST_LINE = 4000;

function currentTarget(): TargetOptions {
  const { cpu, features } = useStore.getState().latest?.result.settings ?? {};
  return { cpu, features };
}

export function askHover(
  line: string,
  offset: number,
  hasShortNames = false,
  cpu?: string,
): Promise<Hover | undefined> {
  const target = cpu ? { cpu } : currentTarget();
  return engine
    .ask((api) => api.hover(line.slice(0, LONGEST_LINE), offset, target, hasShortNames || isAssemblyInstruction(line)))
    .catch(() => undefined);
}

export async function askCompletion(lineStart: string): Promise<Completion | undefined> {
  if (lineStart.length > LONGEST_LINE || isAssemblyInstruction(lineStart)) return undefined;
  return engine.ask((api) => api.completion(lineStart, currentTarget())).catch(() => undefined);
}
